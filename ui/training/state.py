"""The record of the Train page. A setting that is None is left to the preset."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from seqlens.architecture import AttentionKind, Cell, Family
from seqlens.runs.library import MAX_NAME
from seqlens.runs.presets import Preset, Varied
from seqlens.training.recipe import DeviceName, Optimizer, Precision
from seqlens.training.schedules import Schedule
from ui.widgets.uploads import UploadState

Tab = Literal["Watch", "Pairs", "All runs"]
Source = Literal["Generated", "Catalogue", "Chatbot", "Your own"]

RUN_TAB, PAIRS_TAB, ALL_TAB = TABS = get_args(Tab)
DEFAULT_TASK = "grammar"

# The recipe has the true limits, and gives its reasons. These are what a browser can hold.
_Whole = Annotated[int, Field(ge=-(10**15), le=10**15)] | None
_Real = float | None


class TrainState(UploadState):
    tr_tab: Tab = RUN_TAB
    run: str | None = None
    as_typed: bool = False
    tr_text: str = ""
    tr_overlay: tuple[str, ...] = Field((), title="run")
    tr_show: str = Field("bleu", title="curve")
    tr_against: str = Field("update", title="axis")

    tr_data: Source = "Generated"
    tr_task: str = DEFAULT_TASK
    tr_corpus: str = "tatoeba-en-fr"
    tr_from: str | None = Field(None, title="model")
    tr_preset: Preset = "standard"
    tr_name: str = Field("", max_length=MAX_NAME)
    tr_device: DeviceName = "cpu"
    tr_optimizer: Optimizer = "adamw"
    tr_precision: Precision | None = None  # None: the preset's
    tr_compare: Varied | None = Field(None, title="comparison")
    tr_schedules: tuple[Schedule, ...] = ("always", "linear", "never")
    tr_attentions: tuple[AttentionKind, ...] = get_args(AttentionKind)

    tr_family: Family = "recurrent"
    tr_heads: _Whole = None
    tr_feed_forward: _Whole = None
    tr_cell: Cell | None = None
    tr_attention: AttentionKind | None = None
    tr_layers: _Whole = None
    tr_width: _Whole = None
    tr_both: bool | None = None
    tr_reverse: bool | None = None

    tr_schedule: Schedule = "always"
    tr_constant: _Real = None
    tr_cutoff_epoch: _Real = None
    tr_slope: _Real = None
    tr_floor: _Real = None
    tr_base: _Real = None

    tr_budget: _Real = None
    tr_unit: Literal["updates", "epochs", "minutes"] = "updates"
    tr_seed: _Whole = None
    tr_learning_rate: _Real = None
    tr_batch_tokens: _Whole = None
    tr_vocabulary: _Whole = None
    tr_dropout: _Real = None
    tr_dropout_ramp: _Real = None
    tr_subword_dropout: _Real = None
    tr_weight_decay: _Real = None
    tr_label_smoothing: _Real = None
    tr_max_length: _Whole = None
    tr_validations: _Whole = None
