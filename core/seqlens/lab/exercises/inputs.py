"""Seeded inputs for each exercise. The first are the smallest, so a failure is easy to read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqlens.equations.basics import Array, log_softmax
from seqlens.lab.exercises.references import GivenAttention, GivenCell, cell_weights

TRIALS = 40
END = 0


@dataclass(frozen=True)
class RandomModel:
    """A made-up language model: each prefix has its own fixed distribution."""

    seed: int
    size: int

    def __call__(self, prefix: list[int]) -> Array:
        draw = np.random.default_rng([self.seed, len(prefix), *map(int, prefix)])
        return log_softmax(1.5 * draw.normal(size=self.size))

    def __repr__(self) -> str:
        return f"a made-up model of {self.size} tokens"


class _Draw:
    def __init__(self, trial: int) -> None:
        self.trial, self.rng = trial, np.random.default_rng(trial)
        # Square matrices come first, so that a transposed one gives a result that can be named.
        self.H = 2 + trial % 3
        self.D, self.S = self.H + (trial > 5), 3 + trial % 4

    def numbers(self, *shape: int) -> Array:
        return self.rng.normal(size=shape).round(1)

    def whole(self, least: int, most: int) -> int:
        return int(self.rng.integers(least, most + 1))

    def weights(self, gates: int) -> tuple[Array, ...]:
        rows = gates * self.H
        return self.numbers(rows, self.D), self.numbers(rows, self.H), self.numbers(rows)

    def x_and_h(self) -> tuple[Array, Array]:
        return self.numbers(self.D), self.numbers(self.H)

    def cell(self) -> GivenCell:
        return GivenCell(cell_weights(*self.weights(4)))

    def query(self) -> tuple[Array, Array]:
        return self.numbers(self.H), self.numbers(self.S, self.H)

    def squares(self, count: int) -> list[Array]:
        return [self.numbers(self.H, self.H) for _ in range(count)]

    def attention(self) -> tuple[Array, ...]:
        scores = self.numbers(self.S) + 1000 * (self.trial % 10 == 9)
        padding = np.arange(self.S) >= self.S - self.trial % 3
        return scores, self.numbers(self.S, self.H), padding

    def model(self) -> RandomModel:
        return RandomModel(self.trial, 4 + self.trial % 3)

    def tokens(self) -> list[int]:
        return [*(self.whole(1, 3) for _ in range(self.S - 1)), END]

    def lengths(self) -> tuple[int, list[int]]:
        own = self.whole(3, 8)
        if self.trial % 10 == 9:
            return own, [own + 1, own - 1]  # a tie
        return own, [self.whole(2, 10) for _ in range(1 + self.trial % 4)]

    def words(self) -> list[str]:
        return [("the", "cat", "sat")[self.whole(0, 2)] for _ in range(self.whole(1, 7))]


_ARGUMENTS: dict[str, Callable[[_Draw], tuple[Any, ...]]] = {
    "rnn_cell": lambda d: (*d.x_and_h(), *d.weights(1)),
    "gru_cell": lambda d: (*d.x_and_h(), *d.weights(3), d.numbers(3 * d.H)),
    "lstm_cell": lambda d: (*d.x_and_h(), d.numbers(d.H), *d.weights(4)),
    "encoder": lambda d: (d.numbers(d.S, d.D), d.cell(), (np.zeros(d.H), np.zeros(d.H))),
    "dot_scores": lambda d: d.query(),
    "general_scores": lambda d: (*d.query(), *d.squares(1)),
    "additive_scores": lambda d: (*d.query(), *d.squares(2), d.numbers(d.H)),
    "attention": lambda d: d.attention(),
    "decoder_step": lambda d: (
        d.numbers(d.D),
        (d.numbers(d.H), d.numbers(d.H)),
        d.cell(),
        GivenAttention(d.numbers(d.S, d.H)),
    ),
    "teacher_forced_loss": lambda d: (d.model(), d.tokens()),
    "greedy_search": lambda d: (d.model(), END, d.whole(2, 6)),
    "beam_search": lambda d: (d.model(), END, 2 + d.trial % 2, 2 + d.trial % 5),
    "normalised_score": lambda d: (-d.whole(1, 200) / 10, d.whole(2, 20), (1, 0.6, 0)[d.trial % 3]),
    "clipped_precision": lambda d: (
        d.words(),
        [d.words() for _ in range(1 + d.trial % 3)],
        1 + d.trial // 4 % 3,
    ),
    "brevity_penalty": lambda d: d.lengths(),
    "self_attention": lambda d: (d.numbers(d.S, d.D), *(d.numbers(d.D, d.H) for _ in range(3))),
}
EXERCISES = tuple(_ARGUMENTS)


def arguments(exercise: str, trial: int) -> tuple[Any, ...]:
    """The arguments of one trial. They are made afresh, since a function may change them."""
    return _ARGUMENTS[exercise](_Draw(trial))
