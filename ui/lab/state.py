"""The record of the Lab page."""

from typing import Annotated, Literal

from pydantic import Field

from ui.state import BelongsTo
from ui.state.common import ModelState

Section = Literal["exercises", "doctor", "museum"]


class LabState(ModelState):
    section: Section = "exercises"
    exercise: str | None = None  # None: the first that fails
    english: str = Field("", max_length=300, title="sentence")
    room: int = Field(1, ge=1, le=8, title="exhibit")
    sample: int = Field(1, ge=1, le=3, title="sentence number")
    suspect: Annotated[str | None, BelongsTo("room")] = Field(None, title="guess")
