"""Models that are named py:FILE:NAME. Opening one runs its file, so only a command may name one."""

import json
import os
import sys
import sysconfig
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, cast

from seqlens.errors import SeqlensError

if TYPE_CHECKING:  # `seqlens app` imports this before it listens
    from seqlens.model.protocols import TranslationModel

PYTHON = "py:"
OFFERED = "SEQLENS_PYTHON_MODELS"  # `seqlens app -m` tells its pages of them in the environment
_LIBRARIES = (
    *(sysconfig.get_path(place) for place in ("stdlib", "purelib")),
    str(Path(__file__).parents[2]),
    "<frozen",
)


def is_python(name: object) -> bool:
    return isinstance(name, str) and name.startswith(PYTHON)


def offered() -> list[str]:
    return cast(list[str], json.loads(os.environ.get(OFFERED, "[]")))


def parse(name: str) -> tuple[Path, str]:
    file, _, variable = name.removeprefix(PYTHON).rpartition(":")
    if not file or not variable.isidentifier():
        raise SeqlensError(
            f"{name} must have the form py:FILE:NAME, as py:model.py:translator has."
        )
    return Path(file).expanduser(), variable


def open_python(name: str) -> "TranslationModel":
    """Open py:FILE:NAME. NAME is the result of `seqlens.wrap`, or a function that returns it."""
    path, variable = parse(name)
    if not path.is_file():
        raise SeqlensError(f"There is no file {path}.")
    try:
        with redirect_stdout(sys.stderr):  # only results go to standard output
            found = getattr(_run(path), variable, None)
            is_maker = callable(found) and not hasattr(found, "forward")
            found = found() if found is not None and is_maker else found
    except SeqlensError:
        raise
    except (Exception, SystemExit) as error:
        raise SeqlensError(f"{path} could not be run. {describe_failure(error)}") from error
    if found is None:
        raise SeqlensError(f"{path} defines no {variable}, or it returns nothing.")
    if not hasattr(found, "translate_all"):
        raise SeqlensError(
            f"{variable} in {path} gives a {type(found).__name__}. Give it to seqlens.wrap with "
            "its two vocabularies, and name what that returns."
        )
    return cast("TranslationModel", found.model)


def describe_failure(error: BaseException) -> str:
    """The error, with the last line of the user's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [(f.filename, f.lineno) for f in frames if not f.filename.startswith(_LIBRARIES)]
    text = str(error)
    if isinstance(error, SyntaxError):
        own, text = [(error.filename, error.lineno)] if error.filename else [], error.msg
    place = f"In {Path(own[-1][0]).name}, line {own[-1][1]}: " if own else ""
    return f"{place}{type(error).__name__}{': ' * bool(text)}{text[:300]}"


def _run(path: Path) -> ModuleType:
    """Run a file from its source, since cached bytecode can miss a quick edit."""
    module = sys.modules[f"seqlens_user_{path.stem}"] = ModuleType(f"seqlens_user_{path.stem}")
    module.__file__ = str(path.resolve())
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # for its imports of its neighbours
    exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
    return module
