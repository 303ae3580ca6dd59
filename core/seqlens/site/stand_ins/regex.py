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
# An escape, a class, the opening of a caseless group, a possessive star, a comment or a character.
_TOKEN = re.compile(rf"{_ESCAPE}|\[(?:\\.|[^\]])+\]|\(\?i:|\*\+|#[^\n]*|.", re.DOTALL)
_UNKNOWN_TO_JAVASCRIPT = {"(?i:": "(?:", "*+": "*"}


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
        source = "".join(_as_javascript(pattern, is_verbose=bool(flags & X)))
        self._expression = import_module("js").RegExp.new(source, options)

    def finditer(self, text: str) -> Iterator[Match]:
        wide = text.encode("utf-16-le")  # JavaScript counts an emoji as two
        place = 0
        while place <= len(text):
            self._expression.lastIndex = len(text[:place].encode("utf-16-le")) // 2
            if not (found := self._expression.exec(text)):
                return
            end = len(wide[: 2 * self._expression.lastIndex].decode("utf-16-le"))
            yield Match(end - len(found[0]), end)
            place = end + (not found[0])

    def sub(self, replacement: str, text: str) -> str:
        for start, end in reversed(list(self.finditer(text))):
            text = text[:start] + replacement + text[end:]
        return text


compile = Pattern


def _as_javascript(pattern: str, *, is_verbose: bool) -> Iterator[str]:
    """The pattern's tokens, each as JavaScript writes it."""
    caseless = [False]  # for each group that is open
    for token in _TOKEN.findall(pattern):
        if token.startswith("("):
            caseless.append(caseless[-1] or token == "(?i:")
        elif token == ")":
            caseless.pop()
        if token.startswith("[") or (caseless[-1] and token.isalpha()):
            yield _class(token if token.isalpha() else token[1:-1], caseless[-1])
        elif token.startswith("\\"):
            yield _escape(token)
        elif not (is_verbose and (token.isspace() or token.startswith("#"))):
            yield _UNKNOWN_TO_JAVASCRIPT.get(token, token)


def _class(members: str, is_caseless: bool) -> str:
    own = re.sub(_ESCAPE, lambda found: _escape(found[0]).strip("[]"), members)
    return f"[{own}{re.sub(_ESCAPE, '', members).swapcase() * is_caseless}]"


def _escape(token: str) -> str:
    """JavaScript refuses a backslash before a mark that needs none, so marks become numbers."""
    return _ESCAPES.get(token, token) if token[1].isalnum() else f"\\u{{{ord(token[1]):x}}}"
