"""Gold word alignments, and the alignment error rate (Och and Ney 2003)."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from seqlens.errors import SeqlensError
from seqlens.metrics.attention import Rows
from seqlens.settings import Settings

Links = frozenset[tuple[int, int]]  # (source word, target word), counted from 0

_LINK = re.compile(r"([0-9]{1,6})([-?pP])([0-9]{1,6})(?:[-/]([SsPp]))?")


class Gold(NamedTuple):
    """The links of one pair. Every sure link is a possible one too."""

    sure: Links
    possible: Links
    note: str = ""  # what was guessed in reading its file


class AlignmentScores(Settings):
    """The scores of an alignment, from 0 to 1, over all the links of a test set."""

    aer: float
    precision: float
    recall: float
    sentences: int


def parse_links(line: str) -> Gold:
    """Read links such as "0-0 1-2 2?1".

    A "-" makes a sure link, and "?", "p" or a final "-P" makes a possible one.
    """
    sure, possible = set(), set()
    for word in line.split():
        if not (found := _LINK.fullmatch(word)):
            raise SeqlensError(f"“{word[:20]}” is not a link such as 0-1, 0?1 or 0p1.")
        possible.add(link := (int(found[1]), int(found[3])))
        sure.update([link] * (found[2] == "-" and found[4] not in ("P", "p")))
    return Gold(frozenset(sure), frozenset(possible))


def strongest_links(weights: Rows) -> Links:
    """Each target word with the source word that it looks at most."""
    return frozenset(
        (max(range(len(row)), key=row.__getitem__), t) for t, row in enumerate(weights)
    )


def alignment_scores(pairs: Iterable[tuple[Links, Gold]]) -> AlignmentScores:
    """AER = 1 − (|A ∩ S| + |A ∩ P|) / (|A| + |S|), for links A, sure ones S and possible ones P."""
    counts = [
        (len(a), len(gold.sure), len(a & gold.sure), len(a & gold.possible)) for a, gold in pairs
    ]
    found, wanted, sure, possible = (sum(count[i] for count in counts) for i in range(4))
    return AlignmentScores(
        aer=1 - (sure + possible) / max(1, found + wanted),
        precision=possible / max(1, found),
        recall=sure / max(1, wanted),
        sentences=len(counts),
    )
