"""The part of the `regex` library that yasbd's sentence rules use, on the browser's own RegExp.

The rules need Unicode properties and look-behinds of any length. JavaScript has both, and `re`
has neither.
"""

import re
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

X = re.VERBOSE
_WORD = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}"
_BOUNDARY = f"(?:(?<=[{_WORD}])(?![{_WORD}])|(?<![{_WORD}])(?=[{_WORD}]))"
# In JavaScript, \w, \d and \b know only ASCII.
_ESCAPES = {r"\w": f"[{_WORD}]", r"\d": r"\p{Nd}", r"\b": _BOUNDARY, r"\p{LU}": r"\p{Lu}"}
_ESCAPE = r"\\p\{\w+\}|\\."
# An escape, a class, a possessive star, or what a verbose pattern ignores.
_TOKEN = re.compile(rf"{_ESCAPE}|\[(?:\\.|[^\]])+\]|\*\+|\s+|#[^\n]*", re.DOTALL)


class Match(NamedTuple):
    """Where a pattern matched, in characters."""

    first: int
    after: int

    def start(self) -> int:
        return self.first

    def end(self) -> int:
        return self.after


class Pattern:
    """A compiled pattern."""

    def __init__(self, pattern: str, flags: int = 0) -> None:
        options = "gu" + "m" * bool(flags & re.MULTILINE)
        source = as_javascript(pattern, is_verbose=bool(flags & X))
        self._expression = import_module("js").RegExp.new(source, options)

    def finditer(self, text: str) -> Iterator[Match]:
        wide = text.encode("utf-16-le")  # JavaScript counts an emoji as two
        place = 0
        while place <= len(text):
            self._expression.lastIndex = len(text[:place].encode("utf-16-le")) // 2
            if not (found := self._expression.exec(text)):
                return
            start = len(wide[: 2 * found.index].decode("utf-16-le"))
            yield Match(start, start + len(found[0]))
            place = start + max(1, len(found[0]))

    def sub(self, replacement: str, text: str) -> str:
        for start, end in reversed(list(self.finditer(text))):
            text = text[:start] + replacement + text[end:]
        return text


compile = Pattern


def as_javascript(pattern: str, *, is_verbose: bool) -> str:
    def translated(found: re.Match[str]) -> str:
        token = found[0]
        if token.startswith("["):
            return re.sub(_ESCAPE, lambda inner: _escape(inner[0]).strip("[]"), token)
        if token.startswith("\\"):
            return _escape(token)
        return "*" if token == "*+" else token * (not is_verbose)

    return _TOKEN.sub(translated, pattern)


def _escape(token: str) -> str:
    """JavaScript refuses a backslash before a mark that needs none, so marks become numbers."""
    return _ESCAPES.get(token, token) if token[1].isalnum() else f"\\u{{{ord(token[1]):x}}}"
