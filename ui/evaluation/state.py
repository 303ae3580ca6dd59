"""The record of the Evaluate page."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field

from seqlens.corpora.tasks import TASKS
from seqlens.evaluation.sentence_table import Order
from seqlens.evaluation.submissions import MAX_SUBMISSIONS
from seqlens.evaluation.testsets import EvaluationSet, sample_set
from seqlens.metrics.statistics import Metric
from ui.state import BelongsTo
from ui.state.common import ModelState, Position, SearchState, Width
from ui.widgets.controls import training_data
from ui.widgets.uploads import UploadState

Source = Literal["Stored", "Samples", "Test split", "Upload"]

STORED, SAMPLES, TEST_SPLIT, UPLOAD = SOURCES = get_args(Source)
ITSELF, NOTHING = "the same model", "nothing else"  # no model's name has a space
_OF_A_TEST_SET = ("outputs", "links")


def samples_for(model: str) -> EvaluationSet | None:
    trained_on = training_data(model)
    return None if trained_on.corpus in TASKS else sample_set(trained_on.languages)


class EvaluateState(ModelState, SearchState, UploadState):
    on: Source = Field(STORED, title="test set")
    testset: str | None = Field(None, title="corpus")
    rival: str = Field(ITSELF, title="second model")
    rival_beam: Width | None = Field(None, title="second beam width")
    outputs: tuple[str, ...] = Field((), max_length=MAX_SUBMISSIONS)  # other systems' uploads
    outputs_only: bool = False
    links: tuple[str, ...] = Field((), max_length=1)  # the upload of gold alignments
    set_aside: tuple[str, ...] = ()  # other test sets' outputs and links, as "FIELD ID TEST-SET"
    aligned: Annotated[Position, BelongsTo("links", "files")] = Field(1, title="aligned pair")
    metric: Metric = "bleu"
    sort: Order = Field("worst", title="order")
    rows: Annotated[Position, BelongsTo("sort", "on", "testset", "files", "model")] = Field(
        1, title="page"
    )

    @property
    def test_set_name(self) -> str:
        """What identifies the test set. Correcting how a file is read keeps it the same one."""
        if self.on == UPLOAD:
            return "".join(self.files[:1])
        if self.on != TEST_SPLIT and (samples := samples_for(self.model)):
            return "-".join(("samples", *samples.languages))
        return self.testset or training_data(self.model).corpus

    def edited(self, **changes: Any) -> Self:
        """The record with `changes`. Outputs and links go and return with their test set."""
        view = super().edited(**changes)
        has_files = self.outputs or self.links or self.set_aside
        if not has_files or (left := self.test_set_name) == (chosen := view.test_set_name):
            return view
        aside = [entry.split(" ", 2) for entry in view.set_aside if entry.count(" ") >= 2]
        aside += [[field, i, left] for field in _OF_A_TEST_SET for i in getattr(self, field)]
        back = {
            field: tuple(i for kind, i, name in aside if (kind, name) == (field, chosen))
            for field in _OF_A_TEST_SET
        }
        rest = tuple(" ".join(entry) for entry in aside if entry[2] != chosen)
        return view.model_copy(update={**back, "set_aside": rest})
