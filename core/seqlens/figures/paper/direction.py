"""The order of words in Hebrew and Arabic. Within one text, matplotlib orders the letters."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

RIGHT_TO_LEFT_MARK = "\u200f"

_IS_LEFTWARD = {"L": False, "R": True, "AL": True}


def runs_leftward(words: Iterable[str]) -> bool:
    """Whether most of the words, apart from tokens such as </s>, are in a right-to-left script."""
    found = [_direction(word) for word in words if not word.startswith("<")]
    return any(found) and found.count(True) >= found.count(False)


def directions(words: Sequence[str], leftward: bool) -> list[bool]:
    """Whether each word runs leftward, in a paragraph that does or does not.

    As in Unicode's algorithm, a number follows the word before it, and punctuation the words
    on both sides of it if they agree, or else the paragraph.
    """
    found: list[bool | None] = []
    last = leftward
    for word in words:
        own = _direction(word)
        last = last if own is None else own
        found.append(last if any(map(str.isdigit, word)) else own)
    before, after = _forward_filled(found, leftward), _forward_filled(found[::-1], leftward)[::-1]
    return [a if a == b else leftward for a, b in zip(before, after, strict=True)]


def visual_order(line: Sequence[bool], leftward: bool) -> list[int]:
    """The places of a line's words from left to right, given each word's direction."""
    runs = [
        list(places)[:: -1 if is_leftward else 1]
        for is_leftward, places in groupby(range(len(line)), line.__getitem__)
    ]
    return [place for run in runs[:: -1 if leftward else 1] for place in run]


def _direction(word: str) -> bool | None:
    kinds = map(unicodedata.bidirectional, word)
    return next((_IS_LEFTWARD[kind] for kind in kinds if kind in _IS_LEFTWARD), None)


def _forward_filled(found: Iterable[bool | None], last: bool) -> list[bool]:
    return [last := last if own is None else own for own in found]
