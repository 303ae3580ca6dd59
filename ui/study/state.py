"""The records of the Teacher forcing and Architectures pages."""

from typing import Literal, get_args

from pydantic import Field

from seqlens.analysis.probes import Loss
from seqlens.metrics.statistics import Metric
from seqlens.study.measurements import Part
from seqlens.training.schedules import Schedule
from ui.state.common import PairState

Eased = Literal[Schedule, "gentle"]  # the study's settings of ε

BASE: Schedule = "always"  # the setting that every other one changes
PARTS: dict[Part, str] = {"main": "Translation", "bottleneck": "Reversing letters"}
MAX_WORD = 40  # characters


class StudyState(PairState):
    translation_field = "french"
    subject_fields = ("text", "english")

    english: str | None = None  # the sentence, while `text` is for a model of another language
    french: str = ""
    guests: tuple[str, ...] = Field((), title="run")


class ForcingState(StudyState):
    section: Literal["mechanism", "schedules", "scores", "exposure", "claims"] | None = None
    epsilon: float = Field(0.5, ge=0, le=1, title="ε")
    trained: Eased = Field(BASE, title="schedule")
    coins: int = Field(2, ge=0, le=9999, title="coin flips")
    schedules: tuple[Eased, ...] = Field(get_args(Eased), title="schedule")
    slip: int = Field(2, ge=1, le=99, title="word number")
    wrong: str = Field("chien", max_length=MAX_WORD, title="wrong word")


class ArchitecturesState(StudyState):
    section: Literal["heatmaps", "bottleneck", "gradients", "scores", "claims"] | None = None
    models: tuple[str, ...] | None = Field(None, title="model")  # None: the section's usual
    probed: tuple[str, ...] = Field(
        ("plain-rnn", "plain-rnn-attention", "no-attention", BASE), title="model"
    )
    quality: Metric = Field("bleu", title="score")
    untrained: bool = False
    loss: Loss = "sentence"
    over: Part = Field("main", title="corpus")
