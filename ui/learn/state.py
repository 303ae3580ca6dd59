"""The record of the Learn page."""

from typing import Annotated

from seqlens.model.recurrent.architecture import AttentionKind
from ui.state import BelongsTo, ViewState, also_named

_Guess = Annotated[str | None, BelongsTo("own")]


class LearnState(ViewState):
    stop: Annotated[str | None, also_named({"Luong and Bahdanau": "Three scores"})] = None
    own: str = ""  # the reader's sentence; without one, each stop has its example
    score: AttentionKind = "general"
    # They are numbered as the stops were in the release, so that its links keep their guesses.
    guess0: _Guess = None
    guess1: _Guess = None
    guess2: _Guess = None
    guess3: _Guess = None
    guess4: _Guess = None
    guess5: _Guess = None
    guess6: _Guess = None
    guess7: _Guess = None
    guess8: _Guess = None
    guess9: _Guess = None
