"""A model that is only a table, so small that greedy, beam and exhaustive search fit on a page."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.prefix_model import PrefixModel
from seqlens.search.backtracking import build_trace
from seqlens.search.beam_search import beam_search
from seqlens.search.exhaustive_search import exhaustive_search
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.subwords import BOS, END, EOS, START, Encoding, Pieces

PIECES = ("<pad>", "<unk>", START, END, "▁good", "▁very")
GOOD, VERY = EOS + 1, EOS + 2
CHOICES = (EOS, GOOD, VERY)
STEPS = 3
FIRST_VERY = 0.4

_END_AT_ONCE = 0.04  # the probability of an empty output
_TARGET = Pieces(PIECES)
_SOURCE = Encoding((EOS,), (END,))
# After each prefix: the probabilities of </s>, "good" and "very".
_TABLE: dict[tuple[int, ...], tuple[float, float, float]] = {
    (GOOD,): (0.45, 0.30, 0.25),
    (VERY,): (0.03, 0.90, 0.07),
    (GOOD, GOOD): (0.70, 0.20, 0.10),
    (GOOD, VERY): (0.15, 0.80, 0.05),
    (VERY, GOOD): (0.90, 0.06, 0.04),
    (VERY, VERY): (0.05, 0.85, 0.10),
}


@dataclass(frozen=True)
class ToyModel:
    """A made-up table, which the real searches can search."""

    very: float = FIRST_VERY  # the probability of beginning with "very"

    def __post_init__(self) -> None:
        if not 0 < self.very < 1 - _END_AT_ONCE:
            most = 1 - _END_AT_ONCE
            raise SeqlensError(f"The probability of “very” must be between 0 and {most}.")

    def probabilities(self, prefix: tuple[int, ...]) -> tuple[float, float, float]:
        """The probability of each of `CHOICES` after `prefix`."""
        if not prefix:
            return _END_AT_ONCE, 1 - _END_AT_ONCE - self.very, self.very
        # The search also feeds the rows of finished hypotheses, and ignores the answer.
        return _TABLE.get(prefix, (1.0, 0.0, 0.0))

    def _logprobs(self, prefix: list[int]) -> Array:
        with np.errstate(divide="ignore"):
            return np.log((0.0,) * (BOS + 1) + self.probabilities(tuple(prefix)))

    def search(self, beam: int) -> Trace:
        model, settings = PrefixModel(self._logprobs), _settings(beam)
        [history] = beam_search(model, _TARGET, [_SOURCE.ids], [STEPS], beam, record=True)
        return build_trace("", _SOURCE, history, _TARGET, settings, record=True)

    def every_output(self) -> list[Hypothesis]:
        """Every output that ends, the likeliest first."""
        return exhaustive_search(PrefixModel(self._logprobs), _TARGET, _SOURCE.ids, _settings(1))


class ToySearches(NamedTuple):
    """What three searches make of one toy model."""

    model: ToyModel
    greedy: Trace
    wider: Trace
    best: Hypothesis  # by exhaustive search


def toy_searches(model: ToyModel, beam: int = 2) -> ToySearches:
    """Greedy, beam and exhaustive search on `model`."""
    return ToySearches(model, model.search(1), model.search(beam), model.every_output()[0])


def _settings(beam: int) -> SearchSettings:
    return SearchSettings(beam=beam, max_steps=STEPS, length_norm="none")
