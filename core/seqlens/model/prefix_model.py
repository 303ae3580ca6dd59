"""A function from a prefix to the next token's log-probabilities, as a model to search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqlens.equations.basics import Array
from seqlens.model.protocols import Ids, Prediction, step_through


class _Fed(NamedTuple):
    """Every token that each hypothesis has been fed."""

    rows: list[list[int]]

    def select(self, rows: Array, sentences: Array | None = None) -> "_Fed":
        return _Fed([self.rows[row] for row in rows])


@dataclass(frozen=True)
class PrefixModel:
    """A `StepModel` that ignores the source."""

    logprobs: Callable[[list[int]], ArrayLike]  # of the tokens written, without the start token

    has_attention = False
    teacher_force = step_through

    def begin(self, sources: Sequence[Ids]) -> _Fed:
        return _Fed([[] for _ in sources])

    def step(self, tokens: Array, state: _Fed, look_at: Ids = ()) -> Prediction:
        fed = [[*row, new] for row, new in zip(state.rows, tokens.ravel().tolist(), strict=True)]
        logprobs = np.array([self.logprobs(row[1:]) for row in fed])
        return Prediction(logprobs.reshape(*tokens.shape, -1), _Fed(fed), None)
