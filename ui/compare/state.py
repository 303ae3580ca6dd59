"""The record of the Compare page."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from seqlens.evaluation.browsing import Measure
from seqlens.evaluation.side_by_side import MAX_SYSTEMS
from seqlens.figures.attention.alignment import Unit
from seqlens.figures.wall.wall import Marking
from ui.state import BelongsTo
from ui.state.common import Position, SearchState, Width
from ui.widgets.paper import PaperState
from ui.widgets.uploads import UploadState

Source = Literal["Sentences", "Samples", "Test split", "Upload", "Matrices"]
Order = Literal["file", "length"] | Measure

SOURCES = get_args(Source)
TYPED, MATRICES = SOURCES[0], SOURCES[-1]
USUAL_MODELS = ("en-fr", "en-fr-transformer", "study/always")


class CompareState(SearchState, UploadState, PaperState):
    on: Source = Field(TYPED, title="source of sentences")
    lines: str | None = None  # None: the first ready set
    models: tuple[str, ...] = Field(USUAL_MODELS, title="model", max_length=MAX_SYSTEMS)
    last_beam: Width | None = Field(None, title="last column's beam width")
    as_typed: bool = False
    unit: Unit = "word"
    mark: Marking = "models"

    testset: str | None = Field(None, title="corpus")
    find: str = ""
    sort: Order = Field("file", title="order")
    descending: bool = False
    rows: Annotated[
        Position, BelongsTo("on", "testset", "files", "find", "sort", "descending", "models")
    ] = Field(1, title="page")

    matrices: tuple[str, ...] = Field((), max_length=MAX_SYSTEMS)
