"""The record of the Learn page."""

from typing import Annotated

from seqlens.architecture import AttentionKind
from ui.state import BelongsTo, ViewState

_Guess = Annotated[str | None, BelongsTo("own")]


class LearnState(ViewState):
    stop: str | None = None
    own: str = ""  # the reader's sentence; without one, each stop has its example
    score: AttentionKind = "general"
    # The prediction at each stop, by its number.
    guess1: _Guess = None
    guess2: _Guess = None
    guess3: _Guess = None
    guess4: _Guess = None
    guess5: _Guess = None
    guess6: _Guess = None
    guess7: _Guess = None
    guess8: _Guess = None
    guess9: _Guess = None
    guess10: _Guess = None
