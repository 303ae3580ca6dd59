"""The record of the BLEU page."""

from typing import Annotated

from pydantic import Field

from seqlens.figures.bleu.worksheet import STAGES
from seqlens.metrics.worksheet import BleuSettings, Smoothing, Tokenizer, read_weights
from seqlens.metrics.worksheet_cases import FIRST_CASE
from ui.state import BelongsTo
from ui.state.common import Position, SearchState, SentenceState

_NAMES = ("1 Position", "2 Words", "3 N-grams", "4 Clipping", "5 Brevity", "6 Score", "Corpus")
STAGE_LABELS = {**dict(zip(STAGES, _NAMES, strict=True)), "all": "All"}
BOXES = {"cand": "Candidate", "ref": "Reference"} | {f"ref{n}": f"Reference {n}" for n in (2, 3, 4)}


class BleuState(SentenceState, SearchState):
    cand: str = FIRST_CASE.candidates
    ref: str = FIRST_CASE.references[0]
    ref2: str = ""
    ref3: str = ""
    ref4: str = ""
    stage: str = FIRST_CASE.stage
    line: Position = 1
    lowercase: bool = False
    tokenizer: Tokenizer = "auto"
    smooth: Smoothing = Field("auto", title="smoothing")
    weights: str = Field("", max_length=80)
    cand2: str | None = None  # a second candidate, for the same references
    taken: Annotated[bool, BelongsTo("cand", "text", "model")] = False  # from the model
    supplied: Annotated[bool, BelongsTo(*list(BOXES)[1:])] = False  # the reference came with it

    @property
    def texts(self) -> list[str]:
        """The candidate, then each reference."""
        return [getattr(self, name) for name in BOXES]

    @property
    def scoring(self) -> BleuSettings:
        return BleuSettings(
            lowercase=self.lowercase,
            tokenizer=self.tokenizer,
            smoothing=self.smooth,
            weights=read_weights(self.weights),
        )
