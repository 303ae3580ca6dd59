"""The record of the Evaluate page."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from seqlens.evaluation.sentence_table import Order
from seqlens.evaluation.submissions import MAX_SUBMISSIONS
from seqlens.metrics.statistics import METRIC_NAMES, Metric
from ui.state import BelongsTo, also_named
from ui.state.common import ModelState, Position, SearchState, Width
from ui.uploads import UploadState

Source = Literal["Stored", "Samples", "Test split", "Upload"]

STORED, SAMPLES, TEST_SPLIT, UPLOAD = SOURCES = get_args(Source)
ITSELF, NOTHING = "the same model", "nothing else"  # no model's name has a space


class EvaluateState(ModelState, SearchState, UploadState):
    on: Source = Field(STORED, title="test set")
    testset: str | None = Field(None, title="corpus")
    rival: str = Field(ITSELF, title="second model")
    rival_beam: Width | None = Field(None, title="second beam width")
    outputs: tuple[str, ...] = Field((), max_length=MAX_SUBMISSIONS)  # other systems' uploads
    outputs_only: bool = False
    links: tuple[str, ...] = Field((), max_length=1)  # the upload of gold alignments
    aligned: Annotated[Position, BelongsTo("links", "files")] = Field(1, title="aligned pair")
    metric: Annotated[Metric, also_named(METRIC_NAMES)] = "bleu"
    sort: Order = Field("worst", title="order")
    rows: Annotated[Position, BelongsTo("sort", "on", "testset", "files", "model")] = Field(
        1, title="page"
    )
