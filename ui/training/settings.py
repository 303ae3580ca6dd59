"""Every choice of a run. An empty box leaves it to the preset, whose value it shows in grey."""

from typing import Any, get_args

import streamlit as st

from seqlens.architecture import ATTENTION_NAMES, AttentionKind, Cell, Family, RecurrentArchitecture
from seqlens.runs.presets import Varied
from seqlens.runs.wording import describe_budget
from seqlens.training.recipe import Budget, Optimizer, Precision, Recipe
from seqlens.training.schedules import Schedule, TeacherForcing
from ui.server.models import fine_tunable_models, model_labels
from ui.state import bound, offered
from ui.widgets.messages import literal
from ui.widgets.wording import setting_label

_PARAMETERS = {
    "constant": ["constant"],
    "cutoff": ["cutoff_epoch"],
    "linear": ["slope", "floor"],
    "exponential": ["base"],
}
_FORMULAS = (
    "ε is the chance of feeding the reference token, and p the share of training done. "
    "linear: max(floor, 1 − c·p). exponential: kᵖ. inverse-sigmoid: k / (k + exp(i / k)) at "
    "update i, with the k that gives ½ half-way."
)
_LEARNING = (
    *("seed", "learning_rate", "batch_tokens", "vocabulary", "dropout", "dropout_ramp"),
    *("subword_dropout", "weight_decay", "label_smoothing", "max_length", "validations"),
)
_COMPARED: dict[Varied, tuple[str, ...]] = {
    "schedule": get_args(Schedule),
    "attention": get_args(AttentionKind),
}
_FAMILIES: dict[Family, str] = {"recurrent": "Recurrent", "transformer": "Transformer"}
_OPTIMIZERS: dict[Optimizer, str] = {"adamw": "AdamW", "muon": "Muon"}
_PRECISION = (
    "bfloat16 makes the matrix products in 16 bits. That is faster on a processor with "
    "instructions for it, and much slower on one without."
)


def comparison_choices() -> tuple[Varied | None, list[str]]:
    """What differs between the runs that Start queues, and its values."""
    varied: Varied | None = st.segmented_control(
        "Queue the same run under each",
        list(_COMPARED),
        **bound("tr_compare"),
    )
    if varied is None:
        return None, []
    return varied, st.multiselect(
        "Compared",
        _COMPARED[varied],
        format_func=lambda name: ATTENTION_NAMES.get(name, name),
        label_visibility="collapsed",
        **bound(f"tr_{varied}s"),
    )


def parent_choice() -> str | None:
    """The listed model to start from. The value comes from the URL, so it is never a path."""
    names = fine_tunable_models()
    offered("tr_from", names, "model")
    return st.selectbox(
        "Start from",
        names,
        None,
        format_func=model_labels().__getitem__,
        placeholder="Start from random weights",
        help="A run can go on from a trained model, to adapt it to your pairs.",
        label_visibility="collapsed",
        **bound("tr_from"),
    )


def model_choices(preset: Recipe, varied: Varied | None) -> dict[str, Any]:
    usual = preset.architecture
    if preset.init_from:
        kept = f"The run keeps the network and vocabularies of {preset.init_from}"
        st.caption(literal(f"{kept}: {usual.describe()}."))
        return {}
    st.segmented_control(
        "Family",
        list(_FAMILIES),
        format_func=_FAMILIES.__getitem__,
        required=True,
        **bound("tr_family"),
    )
    if isinstance(usual, RecurrentArchitecture):
        return _recurrent_choices(usual, varied)
    return _numbers(["layers", "width", "heads", "feed_forward"], dict(usual))


def _recurrent_choices(usual: RecurrentArchitecture, varied: Varied | None) -> dict[str, Any]:
    left, right = st.columns(2)
    with left:
        cell = st.selectbox("Cell", get_args(Cell), **bound("tr_cell", usual.cell))
        layers = _number("layers", usual.layers)
        both = st.toggle("Both directions", **bound("tr_both", usual.bidirectional))
    with right:
        attention = st.selectbox(
            "Attention",
            get_args(AttentionKind),
            format_func=ATTENTION_NAMES.__getitem__,
            disabled=varied == "attention",
            **bound("tr_attention", usual.attention),
        )
        width = _number("width", usual.width)
        reverse = st.toggle("Reversed source", **bound("tr_reverse", usual.reverse_source))
    chosen = {"cell": cell, "attention": attention, "bidirectional": both}
    return chosen | {"reverse_source": reverse} | layers | width


def forcing_choices(compared: list[str]) -> dict[str, Any]:
    """The chosen schedule with its parameters, or the parameters of all `compared` schedules."""
    schedule = st.selectbox(
        "Schedule",
        get_args(Schedule),
        help=_FORMULAS,
        disabled=bool(compared),
        **bound("tr_schedule"),
    )
    choices, usual = {"schedule": schedule}, TeacherForcing()
    names = [name for each in compared or [schedule] for name in _PARAMETERS.get(each, ())]
    return choices | _numbers(names, dict(usual))


def learning_choices(preset: Recipe) -> dict[str, Any]:
    left, right = st.columns(2)
    usual = describe_budget(preset.budget)
    amount = left.number_input(
        "Budget", value=None, step=1.0, format="%.10g", placeholder=usual, **bound("tr_budget")
    )
    unit = right.selectbox("Counted in", list(Budget.model_fields), **bound("tr_unit"))
    budget = {} if amount is None else {"budget": {unit: amount}}
    names = [name for name in _LEARNING if name != "vocabulary" or not preset.init_from]
    numbers = _numbers(names, dict(preset))
    left, right = st.columns(2)
    optimizer = left.selectbox(
        "Optimiser", list(_OPTIMIZERS), format_func=_OPTIMIZERS.__getitem__, **bound("tr_optimizer")
    )
    precision = right.selectbox(
        "Precision", get_args(Precision), help=_PRECISION, **bound("tr_precision", preset.precision)
    )
    return budget | numbers | {"optimizer": optimizer, "precision": precision}


def _numbers(names: list[str], usual: dict[str, Any]) -> dict[str, Any]:
    choices: dict[str, Any] = {}
    columns = st.columns(2) if names else []
    for number, name in enumerate(names):
        with columns[number % 2]:
            choices |= _number(name, usual[name])
    return choices


def _number(name: str, usual: float | None) -> dict[str, float]:
    """A box for a number. It has no limits of its own, so that the recipe can say what is wrong."""
    kind: dict[str, Any] = {"step": 1} if isinstance(usual, int) else {"step": 0.1, "format": "%g"}
    placeholder = "half-way" if usual is None else f"{usual:g}"
    value = st.number_input(
        setting_label(name), value=None, placeholder=placeholder, **kind, **bound(f"tr_{name}")
    )
    return {} if value is None else {name: value}
