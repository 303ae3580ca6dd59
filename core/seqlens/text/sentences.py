"""Splitting typed text into sentences."""

import re
from itertools import pairwise

from seqlens.text.cleaning import clean

_INNER_MARK = re.compile(r"[.!?…]\W* |[。！？].")
_AFTER_MARK = re.compile(r"(?<=[.!?] )(?<!\.[\w.]\. )(?<!etc\. )[^\W\d_]")


def split_sentences(text: str) -> list[str]:
    """The cleaned sentences of `text`. A line break always ends one."""
    return [
        line[start:stop].strip()
        for line in filter(None, map(clean, text.split("\n")))
        for start, stop in pairwise([*sentence_starts(line), len(line)])
    ]


def sentence_starts(line: str) -> list[int]:
    """Where each sentence of a cleaned line begins."""
    if not _INNER_MARK.search(line):
        return [0]
    from yasbd import BoundaryDetector  # its rules take a fifth of a second to compile

    # It ends no sentence before a small letter, but people type without capitals. With a
    # capital that begins no known word, it judges by the abbreviation alone.
    capitalised = _AFTER_MARK.sub(lambda found: "X" if found[0].islower() else found[0], line)
    ends = BoundaryDetector(lang="en").detect(capitalised)
    return sorted({0, *(end + (line[end] == " ") for end in ends if end < len(line))})
