"""The settings of beam search, of sampling and of a what-if."""

from typing import Literal

from pydantic import Field

from seqlens.settings import Settings

LengthNorm = Literal["none", "length", "gnmt"]

MAX_BEAM = 1000
MAX_STEPS = 1024
MAX_DRAWS = 10_000


class SearchSettings(Settings):
    """The beam width, the step limit and the length normalisation."""

    beam: int = Field(default=5, ge=1, le=MAX_BEAM)
    max_steps: int | None = Field(default=None, ge=1, le=MAX_STEPS)  # None: by source length
    length_norm: LengthNorm = "length"
    alpha: float = Field(default=1.0, ge=0, le=10)

    def divisor(self, length: int) -> float:
        """What the final ranking divides by (`gnmt`: Wu et al. 2016). `length` counts </s>."""
        base = {"none": 1, "length": length, "gnmt": (5 + length) / 6}[self.length_norm]
        return float(base**self.alpha)


class SamplingSettings(Settings):
    """The number of draws, how each step's distribution is reshaped, and the random seed."""

    count: int = Field(default=10, ge=1, le=MAX_DRAWS)
    temperature: float = Field(default=1.0, gt=0)
    top_k: int | None = Field(default=None, ge=1)
    top_p: float | None = Field(default=None, gt=0, le=1)
    seed: int = Field(default=0, ge=0)


class Steering(Settings):
    """A what-if: the output must begin with `prefix`, and steps may be made to look elsewhere."""

    prefix: tuple[int, ...] = ()  # target ids
    look_at: tuple[int, ...] = ()  # source positions that share the attention of the step after it
    moved: tuple[tuple[int, tuple[int, ...]], ...] = ()  # (step, positions) within the prefix

    @property
    def looks(self) -> dict[int, tuple[int, ...]]:
        """The source positions that each steered step is made to look at."""
        return dict(self.moved) | ({len(self.prefix): self.look_at} if self.look_at else {})

    def positions_at(self, step: int) -> tuple[int, ...]:
        """The source positions that `step` is made to look at; none if it is left alone."""
        return self.looks.get(step, ())
