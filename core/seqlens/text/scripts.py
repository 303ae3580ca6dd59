"""Which writing system a text is in."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

_NAMES = {"CJK": "Chinese", "HIRAGANA": "Japanese", "KATAKANA": "Japanese"}


def main_script(characters: Iterable[str]) -> str | None:
    """The script of most letters, such as "Latin" or "Hangul"; None without letters."""
    names = (unicodedata.name(c, "UNKNOWN").split()[0] for c in characters if c.isalpha())
    scripts = Counter(_NAMES.get(name, name.title()) for name in names)
    return scripts.most_common(1)[0][0] if scripts else None
