"""The lecture's text: the shipped files, with a teacher's changes laid over them."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqlens.errors import SeqlensError, errors_at

LANGUAGES = {"en": "English", "ko": "한국어"}
SHIPPED = Path(__file__).with_name("text")
LECTURE_FOLDER = "SEQLENS_LECTURE"  # the variable that tells the app of a teacher's folder

Table = dict[str, Any]

# {name} stands for a value, and {count|word|words} for the form that goes with a number.
_BLANK = re.compile(r"\{(\w+)(?:\|([^{}|]*)\|([^{}|]*))?\}")
OF_THE_EXAMPLE = ("reference", "meaning", "word")
_OF_ANY_SLIDE = dict.fromkeys(("title", "text", "paper", "address", "example", *OF_THE_EXAMPLE), "")
_PARTS = {"order": list, "words": dict, "slides": dict}
_MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class Script:
    """The text in one language."""

    words: Table  # of the deck itself
    slides: dict[str, Table]  # by name, in order. "like" names the shipped slide that it draws


def fill(template: str, **values: object) -> str:
    """The text with its blanks filled in. Braces within a value stay as they are."""

    def filled(blank: re.Match[str]) -> str:
        name, one, several = blank.groups()
        return str(values[name]) if one is None else one if values[name] == 1 else several

    return _BLANK.sub(filled, template)


def read_script(lang: str, folder: Path | None = None) -> Script:
    """The shipped text, but for whatever the file of that language in `folder` changes."""
    if lang not in LANGUAGES:
        raise SeqlensError(f"The lecture is in {' and '.join(LANGUAGES)}, and not in {lang[:20]}.")
    if folder and not any((folder / f"{each}.toml").is_file() for each in LANGUAGES):
        raise SeqlensError(f"{folder} holds no lecture: it has neither en.toml nor ko.toml.")
    shipped, path = _read(SHIPPED / f"{lang}.toml"), (folder or SHIPPED) / f"{lang}.toml"
    own = _read(path) if folder and path.is_file() else {}
    with errors_at(str(path)):
        return _merge(shipped, own)


def copy_script(folder: Path) -> None:
    """Give a teacher the shipped text to edit."""
    folder.mkdir(parents=True, exist_ok=True)
    for file in SHIPPED.glob("*.toml"):
        (folder / file.name).write_bytes(file.read_bytes())


def _read(path: Path) -> Table:
    if path.stat().st_size > _MAX_BYTES:
        raise SeqlensError(f"{path} is larger than {_MAX_BYTES:,} bytes.")
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise SeqlensError(f"{path} is not in UTF-8. Save it again with that encoding.") from None
    except (OSError, ValueError) as error:
        raise SeqlensError(f"{path} cannot be read as TOML: {error}.") from None


def _merge(shipped: Table, own: Table) -> Script:
    for key, value in own.items():
        if type(value) is not _PARTS.get(key):
            raise SeqlensError(f"“{key}” is not the list order, [words] or a [slides.NAME] table.")
    tables = {name: Table() for name in shipped["slides"]} | own.get("slides", {})
    order = own.get("order", list(tables))
    if not order:
        raise SeqlensError("order names no slide.")
    for name in order:
        if not isinstance(name, str) or not isinstance(tables.get(name), dict):
            raise SeqlensError(f"There is no table for the slide “{name}”.")
    words = _changed(shipped["words"], own.get("words", {}), "[words]")
    return Script(words, {name: _slide(name, tables[name], shipped["slides"]) for name in order})


def _slide(name: str, own: Table, shipped: dict[str, Table]) -> Table:
    own = dict(own)
    like = own.pop("like", name if name in shipped else "")
    if like != "" and like not in list(shipped):
        raise SeqlensError(f"“{name}” is to be like “{like}”, but no shipped slide has that name.")
    base = _OF_ANY_SLIDE | shipped.get(like, {}) | ({} if like == name else {"title": name})
    if own.get("example", base["example"]) != base["example"]:
        # What went with the old example would be wrong for the new, even in a copied file.
        own |= {key: "" for key in OF_THE_EXAMPLE if own.get(key, base[key]) == base[key]}
    slide = _changed(base, own, f"“{name}”")
    if like and not slide["example"].strip():
        raise SeqlensError(f"“{name}” needs an example sentence.")
    if slide["paper"] and not slide["address"].startswith(("https://", "http://")):
        raise SeqlensError(f"The address of the paper of “{name}” must begin with https://.")
    return slide | {"like": like}


def _changed(base: Table, own: Table, place: str) -> Table:
    for key, value in own.items():
        if key not in base:
            raise SeqlensError(f"{place} has no text named {key}. It has {', '.join(base)}.")
        if isinstance(old := base[key], list):
            if not isinstance(value, list) or [*map(type, value)] != [str] * len(old):
                raise SeqlensError(f"{key} of {place} must be a list of {len(old)} texts.")
        elif not isinstance(value, str):
            raise SeqlensError(f"{key} of {place} must be a text in quotation marks.")
        elif key not in _OF_ANY_SLIDE and (unknown := _blanks(value) - _blanks(old)):
            raise SeqlensError(f"{key} of {place} has nothing to put in {{{min(unknown)}}}.")
    return base | own


def _blanks(template: str) -> set[str]:
    return {blank[1] for blank in _BLANK.finditer(template)}
