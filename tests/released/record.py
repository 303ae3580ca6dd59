"""What a release promises, as JSON. Run on a released checkout, it rewrites the pinned files:

PYTHONPATH=RELEASE/core:RELEASE python tests/released/record.py
"""

import ast
import contextlib
import importlib
import inspect
import io
import json
import os
import pkgutil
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
    arguments, printed, stdin = command.split(), io.StringIO(), sys.stdin
    with Path("pairs.tsv").open() as sys.stdin, contextlib.redirect_stdout(printed):
        try:
            build((arguments[0],))(arguments, standalone_mode=False)
        finally:
            sys.stdin = stdin
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def parameters(function):
    """Names in order. "=" marks a default, and "*" one that is only a keyword."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # an exception's
        return ""
    return " ".join(
        "*" * (p.kind == p.KEYWORD_ONLY) + p.name + "=" * (p.default is not p.empty) for p in found
    )


def public_names():
    """By module: each function, class and method with its parameters, and each constant."""
    import seqlens

    modules = (m.name for m in pkgutil.walk_packages(seqlens.__path__, "seqlens."))
    return {m: dict(_names(importlib.import_module(m))) for m in modules if "._" not in m}


def _names(module):
    for name in _defined(module):
        value = getattr(module, name)
        is_code = inspect.isclass(value) or inspect.isroutine(value)
        yield name, parameters(value) if is_code else None
        for member, method in vars(value).items() if inspect.isclass(value) else ():
            if not member.startswith(("_", "model_")):
                yield f"{name}.{member}", parameters(method) if callable(method) else None


def _defined(module):
    names = list(getattr(module, "__all__", ()))
    for node in ast.parse(inspect.getsource(module)).body:
        targets = getattr(node, "targets", [node.target] if hasattr(node, "target") else [])
        names += [n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]
        names += [node.name] if hasattr(node, "name") else []
    return [name for name in names if not name.startswith("_")]


def url_parameters(route):
    """The fields of a page's record. (The release had a bound widget for each.)"""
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
        "names": public_names(),
        "commands": {command: output_of(command) for command in COMMANDS},
        "routes": {route: url_parameters(route) for route in PAGES},
    }
    for name, value in pinned.items():
        rows = (f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in value.items())
        (HERE / f"{name}.json").write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
