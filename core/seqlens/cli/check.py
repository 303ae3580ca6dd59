"""`seqlens check`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import seqlens
from seqlens.cli.lines import printable
from seqlens.cli.messages import tell
from seqlens.cli.options import AsJson
from seqlens.model.wrapped.python_files import is_python
from seqlens.storage import write_bytes


def check(
    subject: Annotated[
        str, typer.Argument(help="lab.py or its notebook; or a model, such as py:FILE:NAME.")
    ],
    sentence: Annotated[
        str | None, typer.Option(help="English, for your exercises to translate inside en-fr.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check the exercises, or probe a model for faults. It exits with 1 if anything is wrong."""
    is_lab = not is_python(subject) and subject.lower().endswith((".py", ".ipynb"))
    is_sound = _exercises(Path(subject), sentence, as_json) if is_lab else _model(subject, as_json)
    raise typer.Exit(0 if is_sound else 1)


def _exercises(path: Path, sentence: str | None, as_json: bool) -> bool:
    from seqlens.lab.checking import check_file
    from seqlens.lab.feedback import feedback_page, report_lines
    from seqlens.lab.reward import SENTENCE

    if sentence is not None:
        seqlens.load().encode_source(sentence)  # refuses an empty or overlong one
    report = check_file(path, sentence=sentence or SENTENCE)
    print(report.model_dump_json() if as_json else printable("\n".join(report_lines(report))))
    page = path.with_name(f"{path.stem}-feedback.html")
    write_bytes(page, feedback_page(report, path.name).encode(errors="replace"))
    tell(f"\nFor the pictures, open {page}")
    return not report.problems and all(r.status in ("passed", "not begun") for r in report.results)


def _model(name: str, as_json: bool) -> bool:
    findings = seqlens.check(seqlens.load(name))
    if as_json:
        fields = (
            {"name": f.name, "symptom": f.symptom, "cause": f.cause}
            | {"evidence": [picture.model_dump() for picture in f.evidence]}
            for f in findings
        )
        print(json.dumps(list(fields), ensure_ascii=False))
    else:
        print(printable("\n\n".join(map(str, findings))) or "No fault was found.")
    return not findings
