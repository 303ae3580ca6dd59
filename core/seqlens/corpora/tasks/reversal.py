"""Reversing a sequence of letters."""

import re
from random import Random
from string import ascii_lowercase

from seqlens.corpora.tasks.alignment import Alignment, assemble, spaced


def draw(random: Random, shortest: int, longest: int) -> str:
    return " ".join(random.choices(ascii_lowercase, k=random.randint(shortest, longest)))


def solve(source: str) -> Alignment | None:
    if not re.fullmatch("[a-z]( [a-z])*", source):
        return None
    positions = range(len(source) - 1, -1, -2)
    return assemble(source, spaced([(source[i], (i, i + 1)) for i in positions]))
