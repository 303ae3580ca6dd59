"""The record of the Translate page."""

from typing import Annotated, Literal

from pydantic import Field

from seqlens.figures.attention.alignment import Unit
from ui.state import BelongsTo, ViewState
from ui.state.common import Position, SearchState, SentenceState

MAX_WHAT_IFS = 24
_OF_ONE_TRANSLATION = BelongsTo("text", "model", "as_typed", "whole", "sentence")
_NUMBERS = r"([0-9]{1,6}(\.[0-9]{1,6})*)"
_WRITTEN = rf"^(look-[0-9]{{1,4}}-{_NUMBERS}|write-[0-9]{{1,4}}-[0-9]{{1,6}})$"
_RELEASED = rf"^[0-9a-f]{{1,8}}-{_NUMBERS}?-{_NUMBERS}?$"

WhatIfCode = Annotated[str, Field(max_length=4000, pattern=f"{_WRITTEN}|{_RELEASED}")]


class WhatIfState(ViewState):
    prefix: Annotated[str, _OF_ONE_TRANSLATION] = ""
    exact: Annotated[bool, _OF_ONE_TRANSLATION] = False  # the prefix is the whole translation
    whatif: Annotated[tuple[WhatIfCode, ...], _OF_ONE_TRANSLATION] = Field(
        (), title="what-if", max_length=MAX_WHAT_IFS
    )


class TranslateState(SentenceState, SearchState, WhatIfState):
    sentence: Annotated[Position, BelongsTo("text")] = 1
    view: Literal["heatmap", "lines"] = "heatmap"
    unit: Unit = "word"
