"""The records of the Beam search and Beam sizes pages."""

from typing import Annotated

from pydantic import Field

from seqlens.analysis.toy_model import FIRST_VERY
from ui.state import BelongsTo
from ui.state.common import PairState, RankingState, SearchState, SentenceState, Width
from ui.widgets.paper import PaperState

DEFAULT_WIDTHS = (1, 2, 5, 10)
MOST_WIDTHS = 5
MOST_EFFORT = 3  # times that the diagnosis can be given more time


class BeamSearchState(PairState, SearchState, PaperState):
    translation_field = "mine"
    subject_fields = ("text", "model")

    mine: str = ""  # the translation that the user expected
    effort: Annotated[int, BelongsTo("text", "model", "mine")] = Field(0, ge=0, le=MOST_EFFORT)
    toy_p: float = Field(FIRST_VERY, ge=0.05, le=0.9, title="toy probability")
    toy_k: int = Field(2, ge=2, le=4, title="toy beam width")


class BeamSizesState(SentenceState, RankingState):
    widths: tuple[Width, ...] = Field(DEFAULT_WIDTHS, max_length=MOST_WIDTHS)
