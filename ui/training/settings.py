"""Every choice of a run. An empty box leaves it to the preset, whose value it shows in grey."""

from typing import Any, get_args

import streamlit as st

from seqlens.model.recurrent.architecture import AttentionKind, Cell
from seqlens.runs.presets import Varied
from seqlens.runs.wording import describe_budget
from seqlens.training.recipe import Budget, Recipe
from seqlens.training.schedules import Schedule, TeacherForcing
from ui.messages import literal
from ui.models import model_labels
from ui.training.parts import bound

_PARAMETERS = {
    "constant": {"constant": "ε"},
    "cutoff": {"cutoff_epoch": "Cut-off epoch"},
    "linear": {"slope": "Slope c", "floor": "Floor"},
    "exponential": {"base": "Base k"},
}
_FORMULAS = (
    "ε is the chance of feeding the reference token, and p the share of training done. "
    "linear: max(floor, 1 − c·p). exponential: kᵖ. inverse-sigmoid: k / (k + exp(i / k)) at "
    "update i, with the k that gives ½ half-way."
)
_LEARNING = {
    "seed": "Seed",
    "learning_rate": "Learning rate",
    "batch_tokens": "Tokens a batch",
    "vocabulary": "Vocabulary",
    "dropout": "Dropout",
    "dropout_ramp": "Dropout ramp, epochs",
    "subword_dropout": "Subword dropout",
    "weight_decay": "Weight decay",
    "label_smoothing": "Label smoothing",
    "max_length": "Longest sentence",
    "validations": "Snapshots",
}
_COMPARED: dict[Varied, tuple[tuple[str, ...], list[str]]] = {
    "schedule": (get_args(Schedule), ["always", "linear", "never"]),
    "attention": (get_args(AttentionKind), list(get_args(AttentionKind))),
}


def comparison_choices() -> tuple[Varied | None, list[str]]:
    """What differs between the runs that Start queues, and its values."""
    varied: Varied | None = st.segmented_control(
        "Queue the same run under each",
        list(_COMPARED),
        **bound("compare"),
    )
    if varied is None:
        return None, []
    options, default = _COMPARED[varied]
    return varied, st.multiselect(
        "Compared", options, default, label_visibility="collapsed", **bound(f"{varied}s")
    )


def parent_choice() -> str | None:
    """A listed model: the value comes from the URL, so it is never taken as a path."""
    names = [name for name, label in model_labels().items() if name == label]
    return st.selectbox(
        "Start from",
        names,
        None,
        placeholder="Start from random weights",
        help="A run can go on from a trained model, to adapt it to your pairs.",
        label_visibility="collapsed",
        **bound("from"),
    )


def model_choices(preset: Recipe, varied: Varied | None) -> dict[str, Any]:
    usual = preset.architecture
    if preset.init_from:
        kept = f"The run keeps the network and vocabularies of {preset.init_from}"
        st.caption(literal(f"{kept}: {usual.describe()}."))
        return {}
    left, right = st.columns(2)
    with left:
        cells = get_args(Cell)
        cell = st.selectbox("Cell", cells, cells.index(usual.cell), **bound("cell"))
        layers = _number("Layers", "layers", usual.layers)
        both = st.toggle("Both directions", usual.bidirectional, **bound("both"))
    with right:
        kinds = get_args(AttentionKind)
        attention = st.selectbox(
            "Attention",
            kinds,
            kinds.index(usual.attention),
            disabled=varied == "attention",
            **bound("attention"),
        )
        width = _number("Width", "width", usual.width)
        reverse = st.toggle("Reversed source", usual.reverse_source, **bound("reverse"))
    chosen = {"cell": cell, "attention": attention, "bidirectional": both}
    return chosen | {"reverse_source": reverse} | layers | width


def forcing_choices(compared: list[str]) -> dict[str, Any]:
    """`compared` are the schedules of a comparison, which each need their parameters."""
    schedule = st.selectbox(
        "Schedule", get_args(Schedule), help=_FORMULAS, disabled=bool(compared), **bound("schedule")
    )
    choices, usual = {"schedule": schedule}, TeacherForcing()
    labels = {k: v for name in compared or [schedule] for k, v in _PARAMETERS.get(name, {}).items()}
    return choices | _numbers(labels, dict(usual))


def learning_choices(preset: Recipe) -> dict[str, Any]:
    left, right = st.columns(2)
    usual = describe_budget(preset.budget)
    amount = left.number_input(
        "Budget", value=None, step=1.0, format="%.10g", placeholder=usual, **bound("budget")
    )
    unit = right.selectbox("Counted in", list(Budget.model_fields), **bound("unit"))
    budget = {} if amount is None else {"budget": {unit: amount}}
    labels = {k: v for k, v in _LEARNING.items() if k != "vocabulary" or not preset.init_from}
    return budget | _numbers(labels, dict(preset))


def _numbers(labels: dict[str, str], usual: dict[str, Any]) -> dict[str, Any]:
    choices: dict[str, Any] = {}
    columns = st.columns(2) if labels else []
    for number, (name, label) in enumerate(labels.items()):
        with columns[number % 2]:
            choices |= _number(label, name, usual[name])
    return choices


def _number(label: str, name: str, usual: float | None) -> dict[str, float]:
    """It has no limits of its own: it would keep its old value, where the recipe says why not."""
    kind: dict[str, Any] = {"step": 1} if isinstance(usual, int) else {"step": 0.1, "format": "%g"}
    placeholder = "half-way" if usual is None else f"{usual:g}"
    value = st.number_input(label, value=None, placeholder=placeholder, **kind, **bound(name))
    return {} if value is None else {name: value}
