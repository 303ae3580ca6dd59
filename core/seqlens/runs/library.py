"""The user's runs, by name: listing, naming, renaming and deleting."""

import re
import shutil
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from filelock import FileLock

from seqlens.errors import SeqlensError
from seqlens.runs.locks import occupied
from seqlens.runs.run import Run
from seqlens.storage import runs_folder, shipped_folder
from seqlens.text.cleaning import clean

MAX_NAME = 60  # characters, which stay within a file name's 255 bytes
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]')
_RESERVED = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\..*)?", re.IGNORECASE)


def list_runs() -> list[Run]:
    """The user's runs: the newest first, and damaged ones last."""
    runs = filter(Run.exists, map(Run, sorted(runs_folder().glob("[!.]*"))))
    return sorted(runs, key=_created, reverse=True)


def list_library() -> list[Run]:
    """The runs, and then the models that came without theirs, for which `exists` is false."""
    models = (Run(config.parent) for config in sorted(runs_folder().glob("[!.]*/config.json")))
    return [*list_runs(), *(model for model in models if not model.exists())]


@contextmanager
def library_lock() -> Iterator[None]:
    """The lock to hold while naming or launching a run, so that two tabs cannot both."""
    runs_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(runs_folder() / ".library.lock"):
        yield


def checked_name(text: str) -> str:
    """A name that is a folder's name on every system."""
    name = clean(text)
    if not 0 < len(name) <= MAX_NAME:
        raise SeqlensError(f"A run's name needs 1 to {MAX_NAME} characters.")
    if _FORBIDDEN.search(name) or name.startswith(".") or name.endswith("."):
        raise SeqlensError(
            "A run's name cannot contain < > : \" / \\ | ? *, nor begin or end with a full stop."
        )
    if _RESERVED.fullmatch(name):
        raise SeqlensError(f"Windows keeps the name {name} for itself. Choose another.")
    return name


def free_name(wanted: str) -> str:
    """The valid, unused name that is closest to `wanted`."""
    stem = _FORBIDDEN.sub("-", clean(wanted))[: MAX_NAME - 5].strip(". ") or "run"
    stem = f"_{stem}" if _RESERVED.fullmatch(stem) else stem
    taken = _taken_names()
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if _folded(name) not in taken)


def rename_run(run: Run, text: str) -> Run:
    name = checked_name(text)
    with library_lock():
        _check_idle(run, "renamed")
        if _folded(name) in _taken_names() - {_folded(run.name)}:
            raise SeqlensError(f"There is already a run or model named {name}.")
        return Run(run.folder.rename(run.folder.with_name(name)))


def delete_run(run: Run) -> None:
    """Delete a run. Its folder is hidden first, so that half a run is never listed."""
    with library_lock():
        _check_idle(run, "deleted")
        hidden = run.folder.rename(run.folder.with_name(f".deleted-{uuid.uuid4().hex}"))
    if hidden.is_symlink():
        hidden.unlink()
    else:
        shutil.rmtree(hidden)


def _check_idle(run: Run, done: str) -> None:
    if not run.folder.is_dir():
        raise SeqlensError(f"The run {run.name} is no longer there.")
    if run.status().active:
        raise SeqlensError(f"Stop {run.name} first: a run at work cannot be {done}.")
    with occupied(run.folder):
        pass  # its worker has let go; Windows would not move a folder with a lock open


def _taken_names() -> set[str]:
    places = runs_folder(), shipped_folder()
    return {_folded(path.name) for place in places for path in place.glob("*")}


def _folded(name: str) -> str:
    """A name without its case, by which macOS and Windows do not tell names apart."""
    return unicodedata.normalize("NFC", name).casefold()


def _created(run: Run) -> float:
    with suppress(SeqlensError):
        return run.setup().created
    return 0.0
