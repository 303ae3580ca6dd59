"""The record of the Network page."""

from typing import Annotated

from pydantic import Field

from seqlens.analysis.ablation import HeadCode
from ui.state import BelongsTo
from ui.state.common import PairState

FIRST_NETWORK = "study/always"


class NetworkState(PairState):
    translation_field = "reference"
    subject_fields = ("text",)

    # Not the other pages' model: the switches move among the study's, which differ in one part.
    net: Annotated[str | None, BelongsTo("model")] = Field(None, title="model")
    forced: bool = False
    reference: str = ""
    beside: bool = False  # a Transformer is drawn beside a recurrent model
    off: Annotated[tuple[HeadCode, ...], BelongsTo("model", "net")] = Field((), title="head")
