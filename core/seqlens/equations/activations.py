"""Recording and replacing what the equations compute on the way."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from seqlens.equations.basics import Array

See = Callable[[str, Array], Array]
# By name, a function from the value and the number of its turn to the value that is used instead.
# A recurrent network has a turn for each position, and a Transformer one for each layer.
Replacements = Mapping[str, Callable[[Array, int], Array]]


def unseen(name: str, value: Array) -> Array:
    return value


def within(part: str, see: See) -> See:
    """`see` for one part of a network, whose name comes before those of its activations."""
    return see if see is unseen else lambda name, value: see(f"{part}.{name}", value)


class Recorder:
    """A `See` that keeps every activation, after any replacement."""

    def __init__(self, replacements: Replacements) -> None:
        self._replacements = replacements
        self._turns: dict[str, list[Array]] = defaultdict(list)

    def __call__(self, name: str, value: Array) -> Array:
        if name in self._replacements:
            value = self._replacements[name](value, len(self._turns[name]))
        self._turns[name].append(value)
        return value

    def stacked(self, name: str) -> Array:
        """One activation, with its turns along a new first axis."""
        return np.stack(self._turns[name])

    def activations(self) -> dict[str, Array]:
        return {name: self.stacked(name) for name in self._turns}
