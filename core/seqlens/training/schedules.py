"""How the teacher-forcing probability ε and the learning rate change over a run."""

import math
from typing import Literal, NamedTuple

from pydantic import Field

from seqlens.settings import Settings

Schedule = Literal[
    "always", "never", "constant", "cutoff", "linear", "exponential", "inverse-sigmoid"
]

_WARM_UP = 0.04
_FALL = 0.6


class Position(NamedTuple):
    """How far a run has come."""

    update: int  # updates done
    epoch: float  # epochs done
    fraction: float  # of the budget


class TeacherForcing(Settings):
    """The probability ε of feeding the reference token (the last three: Bengio et al. 2015)."""

    schedule: Schedule = "always"
    constant: float = Field(default=0.5, ge=0, le=1)
    cutoff_epoch: float | None = Field(default=None, ge=0)  # None: half-way through the run
    slope: float = Field(default=1.0, ge=0)  # linear: c
    floor: float = Field(default=0.1, ge=0, le=1)  # linear
    base: float = Field(default=0.1, gt=0, lt=1)  # exponential: k

    def epsilon(self, at: Position) -> float:
        match self.schedule:
            case "always":
                return 1.0
            case "never":
                return 0.0
            case "constant":
                return self.constant
            case "cutoff" if self.cutoff_epoch is None:
                return float(at.fraction < 0.5)
            case "cutoff":
                return float(at.epoch < (self.cutoff_epoch or 0))
            case "linear":
                return max(self.floor, 1 - self.slope * at.fraction)
            case "exponential":
                return float(self.base**at.fraction)
            case "inverse-sigmoid":
                return _inverse_sigmoid(at)


def _inverse_sigmoid(at: Position) -> float:
    """k / (k + exp(i / k)), with the k that gives ½ half-way through the run."""
    if at.update == 0 or at.fraction == 0:
        return 1.0  # a run with a budget in minutes does not know its length yet
    half = at.update / at.fraction / 2
    k = half + 1
    for _ in range(30):  # Newton's method on k ln k = half
        k = (k + half) / (1 + math.log(k))
    return k / (k + math.exp(at.update / k))


def learning_rate_factor(fraction: float) -> float:
    """The share of the peak learning rate: a short warm-up, a plateau, then a fall to nothing."""
    return max(0.0, min(0.02 + fraction / _WARM_UP, 1.0, (1 - fraction) / _FALL))
