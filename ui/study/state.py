"""The records of the Teacher forcing and Architectures pages."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from seqlens.analysis.probes import Loss
from seqlens.metrics.statistics import METRIC_NAMES, Metric
from seqlens.study.measurements import Part
from seqlens.training.schedules import Schedule
from ui.state import also_named
from ui.state.common import PairState

Eased = Literal[Schedule, "gentle"]  # the study's settings of ε

BASE: Schedule = "always"  # the setting that every other one changes
PARTS: dict[Part, str] = {"main": "Translation", "bottleneck": "Reversing letters"}
MAX_WORD = 40  # characters

# What released links call the settings.
_Setting = Annotated[
    str,
    also_named(
        {"no-attention": "no attention", BASE: "general", "gru": "GRU", "plain-rnn": "plain RNN"},
        {"reversed": "reversed source", "plain-rnn-slow": "plain RNN at a low rate"},
        {"no-attention": "LSTM", BASE: "LSTM with attention"},
    ),
]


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
    models: tuple[_Setting, ...] | None = Field(None, title="model")  # None: the section's usual
    probed: tuple[_Setting, ...] = Field(
        ("plain-rnn", "plain-rnn-attention", "no-attention", BASE), title="model"
    )
    quality: Annotated[Metric, also_named(METRIC_NAMES)] = Field("bleu", title="score")
    untrained: bool = False
    loss: Loss = "sentence"
    over: Annotated[Part, also_named(PARTS)] = Field("main", title="corpus")
