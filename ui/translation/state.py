"""The record of the Translate page."""

from typing import Annotated, Literal

from pydantic import Field

from seqlens.analysis.ablation import HeadCode
from seqlens.analysis.attribution import Method
from seqlens.figures.attention.alignment import Unit
from seqlens.model.protocols import Kind
from ui.state import BelongsTo, ViewState
from ui.state.common import Position, SearchState, SentenceState
from ui.widgets.paper import PaperState

MAX_WHAT_IFS = 24
_OF_ONE_TRANSLATION = BelongsTo("text", "model", "as_typed", "whole", "sentence")
_NUMBERS = r"([0-9]{1,6}(\.[0-9]{1,6})*)"
_WRITTEN = rf"^(look-[0-9]{{1,4}}-{_NUMBERS}|write-[0-9]{{1,4}}-[0-9]{{1,6}})$"

WhatIfCode = Annotated[str, Field(max_length=4000, pattern=_WRITTEN)]


class WhatIfState(ViewState):
    prefix: Annotated[str, _OF_ONE_TRANSLATION] = ""
    exact: Annotated[bool, _OF_ONE_TRANSLATION] = False  # the prefix is the whole translation
    whatif: Annotated[tuple[WhatIfCode, ...], _OF_ONE_TRANSLATION] = Field(
        (), title="what-if", max_length=MAX_WHAT_IFS
    )


View = Literal["heatmap", "lines", "heads", "explain"]

_OF_ONE_OUTPUT = BelongsTo(*_OF_ONE_TRANSLATION.owners, "prefix", "exact", "whatif", "beam")


class TranslateState(SentenceState, SearchState, WhatIfState, PaperState):
    sentence: Annotated[Position, BelongsTo("text")] = 1
    view: View = "heatmap"
    unit: Unit = "word"

    attention: Kind = "cross"
    layer: Annotated[Position | None, BelongsTo("model")] = None
    head: Annotated[Position, BelongsTo("model")] = 1
    off: Annotated[tuple[HeadCode, ...], BelongsTo("model")] = Field((), title="head")
    query: Annotated[Position | None, _OF_ONE_OUTPUT, BelongsTo("attention")] = None

    method: Method = "occlusion"
    why: Annotated[Position | None, _OF_ONE_OUTPUT] = Field(None, title="step")
    rival: Annotated[Annotated[int, Field(ge=0)] | None, _OF_ONE_OUTPUT, BelongsTo("why")] = Field(
        None, title="other token"
    )
