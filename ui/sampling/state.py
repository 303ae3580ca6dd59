"""The record of the Sampling page."""

from typing import Annotated, Literal

from pydantic import Field

from seqlens.search.settings import SamplingSettings
from ui.state import BelongsTo
from ui.state.common import SentenceState

MAX_PAGE_DRAWS = 200
MAX_SEED = 10**9


class SamplingState(SentenceState):
    section: Literal["draws", "risk", "temperature"] = "draws"
    draws: int = Field(50, ge=1, le=MAX_PAGE_DRAWS, title="number of draws")
    temperature: float = Field(0.8, ge=0.01, le=10)
    top_k: Annotated[int, Field(ge=1, le=10**6)] | None = Field(None, title="top-k")
    top_p: Annotated[float, Field(gt=0, le=1)] | None = Field(None, title="top-p")
    seed: int = Field(0, ge=0, le=MAX_SEED)
    # The step in view, as the target ids before it with dots between. None: the widest fork.
    after: Annotated[str | None, BelongsTo("text", "model", "as_typed")] = Field(
        None, pattern=r"^([0-9]{1,7}(\.[0-9]{1,7}){0,1023})?$", title="the step after"
    )
    all_draws: bool = Field(False, title="all draws")

    @property
    def settings(self) -> SamplingSettings:
        shape = self.model_dump(include={"temperature", "top_k", "top_p", "seed"})
        return SamplingSettings(count=self.draws, **shape)

    @property
    def prefix(self) -> list[int] | None:
        return None if self.after is None else [int(i) for i in self.after.split(".") if i]
