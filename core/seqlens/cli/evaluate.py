"""`seqlens evaluate`."""

import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seqlens.cli.corpus_options import CorpusArgument, Download, fetch_if_asked, with_reading_flags
from seqlens.cli.messages import progress_bar, tell
from seqlens.cli.options import (
    Alpha,
    AsJson,
    AsTyped,
    Beams,
    Int8,
    MaxSteps,
    Models,
    Normalisation,
    Part,
    check_destination,
)
from seqlens.corpora.readers import ReadOptions
from seqlens.errors import SeqlensError
from seqlens.evaluation.testsets import EvaluationSet, open_set, sample_set
from seqlens.model.config import DEFAULT_MODEL
from seqlens.search.settings import SearchSettings
from seqlens.storage import write_bytes

if TYPE_CHECKING:
    from seqlens.evaluation.systems import System

Hypotheses = Annotated[
    list[Path] | None,
    typer.Option(help="Another system's translations, one a line. Repeatable. It needs no model."),
]
Alignments = Annotated[
    Path | None, typer.Option(help="Gold links such as 0-0 1?2, for the alignment error rate.")
]
Sweep = Annotated[bool, typer.Option("--sweep", help="Also try beam widths from 1 to 50.")]
Table = Annotated[Path | None, typer.Option("--csv", help="Write every sentence to this file.")]
Save = Annotated[bool, typer.Option("--save", help="Store the numbers with the first model.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Translate again, even if cached.")]


@with_reading_flags
def evaluate(
    spec: CorpusArgument,
    options: ReadOptions,
    models: Models = None,
    beams: Beams = None,
    max_steps: MaxSteps = None,
    length_norm: Normalisation = "length",
    alpha: Alpha = 1.0,
    split: Part = None,
    with_sweep: Sweep = False,
    table: Table = None,
    save: Save = False,
    fresh: Fresh = False,
    as_json: AsJson = False,
    download: Download = False,
    as_typed: AsTyped = False,
    hypotheses: Hypotheses = None,
    alignments: Alignments = None,
    int8: Int8 = False,
) -> None:
    """Score systems on a corpus, or on `samples`: a few dozen model-written pairs."""
    settings = SearchSettings(max_steps=max_steps, length_norm=length_norm, alpha=alpha)
    searches = [settings.replace(beam=beam) for beam in beams or [settings.beam]]
    files = hypotheses or []
    models = models or [DEFAULT_MODEL] * (not files)
    needs = {"--beam": beams, "--sweep": with_sweep, "--save": save, "--alignments": alignments}
    _check_needs(bool(models), spec, needs)
    if table:
        check_destination(table, [*spec, *files, *filter(None, [alignments])])
    fetch_if_asked(spec, download)
    data = None if spec == ["samples"] else open_set(spec, options, split)
    if data is None and (split not in (None, "all") or options != ReadOptions()):
        raise SeqlensError("The samples follow the model, and take no --split or reading options.")

    from seqlens.cli.report_text import report_lines
    from seqlens.evaluation import scoring, sweep
    from seqlens.evaluation.alignments import read_gold
    from seqlens.evaluation.report import save_report
    from seqlens.evaluation.submissions import read_submissions
    from seqlens.runs.overlap import trained_rows

    destination = _report_folder(models[0]) if save else None
    systems = _systems(models, searches, as_typed, int8, save) if models else []
    data = data or _samples(systems[0])
    outputs = read_submissions(files, data, options.encoding)
    golds = read_gold(alignments, data) if alignments else []
    warnings = scoring.mismatches(systems, data)
    tell(*warnings)  # before the wait, not after it
    trained = trained_rows(models, data)
    with progress_bar() as progress:
        result = scoring.evaluate(
            systems, data, progress, fresh=fresh, submissions=outputs, golds=golds, trained=trained
        )
        report = result.report.replace(command=shlex.join(["seqlens", *sys.argv[1:]]))
        if with_sweep:
            curves = sweep.sweep(systems, data.unseen(trained), progress, fresh=fresh)
            report = report.replace(sweep=curves)
    tell(*report.notes[len(warnings) :])
    lines = [json.dumps(report.to_dict(), ensure_ascii=False)] if as_json else report_lines(report)
    print("\n".join(lines))
    if table:
        from seqlens.figures.evaluation.report import sentences_csv

        write_bytes(table, sentences_csv(report, result.table).encode())
    if destination:
        save_report(report, destination)


def _report_folder(model: str) -> Path:
    """The folder that --save writes to. A shipped model's must be given as a folder."""
    from seqlens.model.registry import find_model, list_models

    folder = find_model(model)
    if folder.is_file():
        raise SeqlensError(f"{model} has no folder to save a report in. Use --json > FILE.")
    if any(m.name == model and m.kind in ("shipped", "study") for m in list_models()):
        raise SeqlensError(
            f"--save would replace the report that {model} is shipped with. Keep yours with "
            f"--json > FILE, or name the model by its folder: -m {shlex.quote(str(folder))}"
        )
    return folder


def _check_needs(has_model: bool, spec: Sequence[str], flags: Mapping[str, object]) -> None:
    wanted = [flag for flag, given in flags.items() if given] + ["samples"] * (spec == ["samples"])
    if wanted and not has_model:
        raise SeqlensError(f"{wanted[0]} needs a model. Name one with --model.")


def _systems(
    models: Sequence[str],
    searches: Sequence[SearchSettings],
    as_typed: bool,
    int8: bool,
    save: bool,
) -> list["System"]:
    from seqlens.evaluation.systems import System
    from seqlens.search.translator import load

    count = max(len(models), len(searches))
    if count > 2:
        raise SeqlensError(f"Two systems can be compared at most, not {count}.")
    translators = [load(name, as_typed=as_typed, int8=int8) for name in models]
    if save and Path(models[0]).is_dir():  # a stored report moves with its folder
        translators[0] = replace(translators[0], name=Path(models[0]).resolve().name)
    return [System(translators[end], searches[end]) for end in (0, -1)[:count]]


def _samples(system: "System") -> EvaluationSet:
    if data := sample_set(system.translator.model.data.languages):
        return data
    raise SeqlensError(
        f"There are no samples in the languages of {system.translator.name}: "
        "only English with French or Korean."
    )
