"""Splitting typed text into sentences."""

import re

from seqlens.text.cleaning import clean

# Closing punctuation with its quotes, then a space. French sets a space before "»".
_BOUNDARY = re.compile(r"""[.!?…]+(?: ?»|["”’)])*+ |[。！？]+[」』”]* ?""")
_TITLES = "mr|mrs|ms|dr|prof|st|mt|jr|sr|vs|mme|mlle|mm|e\\.g|i\\.e"
_ABBREVIATION = re.compile(rf"(?:^|[ (])(?:(?i:{_TITLES})|[A-HJ-Z]|(?:[A-Z]\.)+[A-Z])\. $")


def split_sentences(text: str) -> list[str]:
    """The cleaned sentences of `text`. A line break always ends one."""
    return [sentence for line in text.split("\n") for sentence in _split_line(clean(line))]


def ends_in_abbreviation(text: str, end: int) -> bool:
    """Whether `text[:end]` ends like "Dr. ", so that its dot ends no sentence."""
    return bool(_ABBREVIATION.search(text, max(0, end - 16), end))


def _split_line(line: str) -> list[str]:
    sentences, start = [], 0
    for boundary in _BOUNDARY.finditer(line):
        end = boundary.end()
        following = line[end : end + 1]
        carries_on = following.islower() or following in ("!", "?", ".", "»")
        if not carries_on and not ends_in_abbreviation(line, end):
            sentences.append(line[start:end].strip())
            start = end
    return [*sentences, line[start:]] if start < len(line) else sentences
