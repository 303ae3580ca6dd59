"""Which writing system a text is in."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

_NAMES = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese"}
# Korean has spaces, but joins its endings to the words.
_UNSPACED = {
    *("Hangul", "Chinese", "Japanese", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"),
    *("Javanese", "Balinese", "Tai", "Yi"),
}


def main_script(characters: Iterable[str]) -> str | None:
    """The script of most letters, such as "Latin" or "Hangul"; None without letters."""
    scripts = Counter(_script(c) for c in characters if c.isalpha())
    return scripts.most_common(1)[0][0] if scripts else None


def counts_by_character(text: str) -> bool:
    """Whether most of the text is in a script whose spaces do not mark single words.

    A run of other letters counts once, so that a few long Latin names do not outweigh it.
    """
    runs = groupby(text, lambda c: _script(c) in _UNSPACED if c.isalpha() else None)
    sizes = [(unspaced, len(list(run))) for unspaced, run in runs if unspaced is not None]
    return sum(size if unspaced else -1 for unspaced, size in sizes) > 0


def _script(letter: str) -> str:
    name = unicodedata.name(letter, "UNKNOWN").removeprefix("HALFWIDTH ").split()[0]
    return _NAMES.get(name, name.title())
