"""The numbers of a vector, as the network's drawing shows them."""

from collections.abc import Sequence

from seqlens.equations.basics import Array

SHOWN = 16  # numbers of each vector


def rounded(numbers: Sequence[float] | Array) -> list[float]:
    """The numbers with three more digits than the screen shows."""
    return [round(float(number), 6) for number in numbers]


def shown(vector: Sequence[float] | Array) -> list[float]:
    return rounded(vector[:SHOWN])
