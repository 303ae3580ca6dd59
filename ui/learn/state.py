"""The record of the Learn page."""

from typing import Annotated, Literal

from pydantic import Field

from ui.state import BelongsTo, ViewState


class LearnState(ViewState):
    stop: str | None = Field(None, title="slide")
    lang: Literal["en", "ko"] = Field("en", title="language")
    own: str = ""  # the reader's sentence; without one, each slide has its example
    # A choice's number, or "?" where the answer was just shown.
    guess: Annotated[str | None, BelongsTo("stop", "lang", "own")] = Field(None, pattern="^[1-9?]$")
