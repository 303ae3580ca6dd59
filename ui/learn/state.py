"""The record of the Learn page."""

from ui.translation.state import WhatIfState


class LearnState(WhatIfState):
    stop: str | None = None
    guess1: str | None = None
    guess2: str | None = None
    guess3: str | None = None
    guess4: str | None = None
    guess5: str | None = None
    guess6: str | None = None
    guess7: str | None = None
    guess8: str | None = None
    guess9: str | None = None
