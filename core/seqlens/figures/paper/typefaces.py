"""The fonts of a figure: two that are always there, and installed ones for other letters."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry, FontProperties, fontManager
from matplotlib.ft2font import FT2Font

from seqlens.errors import SeqlensError

_HANGUL_FONT = Path(__file__).parent / "fonts" / "NanumGothicCoding.ttf"


def first_families(wanted: str | None) -> list[str]:
    if wanted and wanted not in font_manager.get_font_names():
        _installed()  # it may be newer than matplotlib's list
        if wanted not in font_manager.get_font_names():
            raise SeqlensError(f"No font named {wanted} is installed.")
    return [*filter(None, [wanted]), "DejaVu Sans", _hangul_family()]


def has_letter(families: Iterable[str], letter: str) -> bool:
    return any(ord(letter) in _codes(family) for family in families)


@lru_cache(4096)
def installed_family(letter: str) -> str | None:
    """An installed font family that has the letter, or None."""
    entry = next((entry for entry in _installed() if ord(letter) in _entry_codes(entry)), None)
    return _own_family(entry) if entry else None


def is_truetype(family: str) -> bool:
    """Whether a font's outlines are TrueType. Most Chinese and Japanese fonts' are PostScript."""
    profile = _font(family).get_sfnt_table("maxp")
    return bool(profile and profile["version"][0] == 1)


def _font(family: str) -> FT2Font:
    return font_manager.get_font(font_manager.findfont(FontProperties(family=[family])))


@cache
def _codes(family: str) -> frozenset[int]:
    return frozenset(_font(family).get_charmap())


@lru_cache(8)
def _entry_codes(entry: FontEntry) -> frozenset[int]:
    return frozenset(FT2Font(entry.fname, face_index=entry.index).get_charmap())


@cache
def _installed() -> list[FontEntry]:
    """A face of each family, with plain sans-serif ones first."""
    paths = set(font_manager.findSystemFonts())
    # matplotlib's own list is made once, and so misses the fonts that were installed since.
    for path in sorted(paths - {entry.fname for entry in fontManager.ttflist}):
        with suppress(OSError, RuntimeError):  # a bitmap font, such as one of coloured emoji
            fontManager.addfont(path)
    faces: dict[str, FontEntry] = {}
    for entry in sorted(fontManager.ttflist, key=_preference):
        if entry.fname in paths and "lastresort" not in entry.name.lower().replace(" ", ""):
            faces.setdefault(entry.name, entry)
    return list(faces.values())


def _preference(entry: FontEntry) -> tuple[object, ...]:
    """A sort key that puts plain fonts first, and Simplified Chinese among CJK ones."""
    weight, name = font_manager.weight_dict.get(str(entry.weight), entry.weight), entry.name
    looks = entry.style != "normal", abs(int(weight) - 400), "Sans" not in name, "Mono" in name
    return *looks, not name.endswith(" SC"), name, entry.fname


@cache
def _hangul_family() -> str:
    return _own_family(FontEntry(fname=str(_HANGUL_FONT), name="Hangul", size="scalable"))


@cache
def _own_family(entry: FontEntry) -> str:
    """Register one face as a family of its own, for regular and bold text alike."""
    name = f"seqlens {entry.name}"
    fontManager.ttflist += [replace(entry, name=name, weight=weight) for weight in (400, 700)]
    return name
