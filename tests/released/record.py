"""What a release promises, as JSON. Run on a released checkout, it rewrites the pinned files:

PYTHONPATH=RELEASE/core:RELEASE python tests/released/record.py
"""

import contextlib
import io
import json
import os
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAIRS = "The cat sees Paul.\tLe chat voit Paul.\nAnna likes the dog.\tAnna aime le chien.\n"
FILES = {
    "pairs.tsv": PAIRS,
    "mine.txt": "the cat sat on a mat\nit rains\n",
    "theirs.txt": "the cat sat on the mat\nit is raining\n",
}
COMMANDS = (
    "translate -m pets -k 2 --max-steps 3 --json Anna",
    "translate -m pets -k 2 --max-steps 2 --trace",
    "score -m pets --json",
    "corpus pairs.tsv --pairs",
    "bleu mine.txt theirs.txt --json",
    "evaluate pairs.tsv -m pets -k 1 -k 2 --max-steps 4 --json",
)


def unpack(name, folder):
    with zipfile.ZipFile(HERE / name) as archive:
        archive.extractall(folder)


def output_of(command):
    """The JSON lines of a command, run in the current folder."""
    from seqlens.cli import build

    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")
    if not Path("pets").exists():
        unpack("run-1.zip", ".")
        Path("pets/run.json").unlink()  # a model alone, so that no pair is left out as trained on
    arguments, printed, stdin = command.split(), io.StringIO(), sys.stdin
    with Path("pairs.tsv").open() as sys.stdin, contextlib.redirect_stdout(printed):
        try:
            build((arguments[0],))(arguments, standalone_mode=False)
        finally:
            sys.stdin = stdin
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def url_parameters(route):
    """The fields of a page's record."""
    from streamlit.testing.v1 import AppTest

    from seqlens.storage import app_folder

    page = AppTest.from_file(str(app_folder() / "app.py"), default_timeout=180)
    page = page.switch_page(f"pages/{route}.py").run()
    assert not page.exception
    return sorted(page.session_state["_views"].page.model_fields)


def main():
    from ui.navigation import PAGES

    os.chdir(tempfile.mkdtemp())
    os.environ["SEQLENS_HOME"] = str(Path.cwd())
    pinned = {
        "commands": {command: output_of(command) for command in COMMANDS},
        "routes": {route: url_parameters(route) for route in PAGES},
    }
    for name, value in pinned.items():
        rows = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in value.items())
        (HERE / f"{name}.json").write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
