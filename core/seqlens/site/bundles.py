"""Which of seqlens's files go to the browser. Each is named by its path under site-packages."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from seqlens.lecture.script import LANGUAGES, SHIPPED
from seqlens.model.checkpoint import CONFIG, TIDYING
from seqlens.site.browser import OWN_LECTURE, OWN_MODELS
from seqlens.storage import shipped_folder

Files = Iterator[tuple[str, bytes]]

_PACKAGE = Path(__file__).parents[1]
_WHOLE_WORDS = "corpora/phrasebook/train.tsv"  # tells a word from a word's beginning
_APP = "seqlens/_app"  # as in a wheel


def package(own_lecture: Path | None) -> Files:
    """The code, the lecture's text, and the words by which a sentence's language is told."""
    code = (p for p in _PACKAGE.rglob("*.py") if not p.is_relative_to(_PACKAGE / "_app"))
    yield from _read([*code, *_texts(SHIPPED), _PACKAGE / _WHOLE_WORDS], _PACKAGE, "seqlens")
    if own_lecture:
        yield from _read(_texts(own_lecture), own_lecture, f"{_APP}/{OWN_LECTURE}")
    small = (
        path for name in (CONFIG, f"{TIDYING}*") for path in shipped_folder().glob(f"*/{name}")
    )
    yield from _read(small, shipped_folder(), f"{_APP}/checkpoints")


def model(name: str, folder: Path) -> Files:
    place = "checkpoints" if folder == shipped_folder() / name else OWN_MODELS
    return _read(filter(Path.is_file, folder.glob("[!.]*")), folder, f"{_APP}/{place}/{name}")


def shipped_files(names: Iterable[str]) -> Files:
    paths = (shipped_folder() / name for name in names)
    return _read(paths, shipped_folder(), f"{_APP}/checkpoints")


def _texts(folder: Path) -> list[Path]:
    return [path for lang in LANGUAGES for path in folder.glob(f"{lang}.toml")]


def _read(paths: Iterable[Path], root: Path, place: str) -> Files:
    return ((f"{place}/{path.relative_to(root).as_posix()}", path.read_bytes()) for path in paths)
