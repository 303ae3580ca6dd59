"""Planning runs from the chosen pairs and settings, and the Start button."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

import streamlit as st
import torch

from seqlens.errors import SeqlensError
from seqlens.figures.training.curves import schedule_chart
from seqlens.runs.estimate import TimeEstimate, estimate
from seqlens.runs.library import MAX_NAME, checked_name, list_runs
from seqlens.runs.presets import Preset, preset_choices, variants
from seqlens.runs.queue import spare_threads
from seqlens.runs.room import check_memory, gigabytes, memory_needed
from seqlens.runs.starting import start_runs
from seqlens.runs.training_corpus import TrainingCorpus, check_trainable
from seqlens.runs.wording import describe_budget, rough_duration
from seqlens.training.fine_tuning import check_parent
from seqlens.training.recipe import DeviceName, Recipe, merged
from ui.server.permissions import LOCKED, may_change
from ui.state import bound, current, edit, offered
from ui.training import settings
from ui.training.parts import try_change
from ui.training.state import ALL_TAB, RUN_TAB, TrainState
from ui.widgets.components import show_chart
from ui.widgets.messages import literal, show_error, show_note

_START, _TIMES = "_train_start", "_train_times"
_PRESETS: tuple[Preset, ...] = get_args(Preset)


@dataclass
class Plan:
    corpus: TrainingCorpus
    recipes: dict[str, Recipe]  # by the name that each run should get
    device: DeviceName


class Planner:
    """The settings and the Start button. `finish` adds the times, after the page's main picture."""

    def __init__(self, corpus: TrainingCorpus | None) -> None:
        self.plan: Plan | None = None
        self.corpus = corpus
        if corpus:
            self._choose(corpus)
        else:
            _start_button(None)

    def finish(self) -> None:
        if not (self.corpus and may_change()):
            return
        with suppress(SeqlensError):  # such as a sample in which every pair is too long
            if self.plan:
                self._show_plan(self.plan)
            self._show_presets(self.corpus)

    def _choose(self, corpus: TrainingCorpus) -> None:
        self.parent = settings.parent_choice()
        preset = st.segmented_control(
            "Preset",
            _PRESETS,
            required=True,
            format_func=str.capitalize,
            width="stretch",
            label_visibility="collapsed",
            **bound("tr_preset"),
        )
        self.preset_times = st.empty()
        self.preset_times.html(_times_row(st.session_state.get(_TIMES, ())))
        start, self.summary = st.container(), st.empty()
        try:
            self.plan = self._settings(corpus, self._preset(preset, corpus))
            self.summary.caption(_summary(self.plan))
            largest = max(self.plan.recipes.values(), key=lambda r: memory_needed(r, corpus))
            self.memory = gigabytes(memory_needed(largest, corpus))
            if self.plan.device == "cpu" and (warning := check_memory(largest, corpus)):
                with start:
                    show_note(warning)
        except SeqlensError as error:
            self.plan = None
            with self.summary:
                show_error(error)
        with start:
            _start_button(self.plan)

    def _preset(self, preset: Preset, corpus: TrainingCorpus) -> dict[str, Any]:
        return preset_choices(preset, corpus, self.parent, current(TrainState).tr_family)

    def _settings(self, corpus: TrainingCorpus, preset: dict[str, Any]) -> Plan:
        usual = Recipe(**preset)
        model = st.expander("Model")
        self.forcing = st.expander("Teacher forcing", key="tr_forcing", on_change="rerun")
        with st.expander("Budget and learning"):
            choices = settings.learning_choices(usual)
            device = _device_picker()
            name = st.text_input(
                "Name", max_chars=MAX_NAME, placeholder=_stem(corpus), **bound("tr_name")
            )
        with st.expander("Compare"):
            varied, values = settings.comparison_choices()
        with model:
            choices["architecture"] = settings.model_choices(usual, varied)
        with self.forcing:
            choices["teacher_forcing"] = settings.forcing_choices(values * (varied == "schedule"))
        recipe = Recipe(**merged(preset, choices))
        _check_trainable(recipe.max_length, recipe.vocabulary, corpus)
        if recipe.init_from:
            if varied == "attention":
                raise SeqlensError("A run that starts from a trained model keeps its attention.")
            check_parent(recipe, corpus.splits)
        if varied == "attention" and recipe.architecture.family == "transformer":
            raise SeqlensError(
                "A Transformer has one kind of attention. Compare schedules instead."
            )
        stem = checked_name(name) if name.strip() else _stem(corpus)
        if varied is None:
            return Plan(corpus, {stem: recipe}, device)
        if not values:
            raise SeqlensError(f"Under Compare, choose at least one {varied}.")
        recipes = {f"{stem[:36]}-{v}": r for v, r in variants(recipe, varied, values).items()}
        return Plan(corpus, recipes, device)

    def _show_plan(self, plan: Plan) -> None:
        estimates = [_estimate(recipe, plan.corpus) for recipe in plan.recipes.values()]
        time = rough_duration(sum(e.seconds for e in estimates))
        self.summary.caption(
            f"{_summary(plan)} It takes {time} on this machine's CPU, and about {self.memory}."
        )
        if self.forcing.open:
            schedules = dict.fromkeys(recipe.teacher_forcing for recipe in plan.recipes.values())
            with self.forcing:
                chart = schedule_chart(list(schedules), estimates[0].updates, estimates[0].epochs)
                show_chart(chart, "schedule", "The teacher-forcing probability over the run")

    def _show_presets(self, corpus: TrainingCorpus) -> None:
        recipes = (Recipe(**self._preset(preset, corpus)) for preset in _PRESETS)
        times = [rough_duration(_estimate(recipe, corpus).seconds) for recipe in recipes]
        st.session_state[_TIMES] = times  # so that they do not flicker at the next rerun
        self.preset_times.html(_times_row(times))


def _start_button(plan: Plan | None) -> None:
    """Show Start. Its callback only notes the click, as it knows only the last rerun's settings."""
    count = len(plan.recipes) if plan else 1
    st.button(
        "Start" if count == 1 else f"Start {count} runs",
        key="tr_start",
        type="primary",
        icon=":material/play_arrow:",
        width="stretch",
        disabled=not (plan and may_change()),
        on_click=partial(st.session_state.update, {_START: True}),
    )
    if not may_change():
        show_note(LOCKED)
    if st.session_state.pop(_START, False) and plan:
        try_change(partial(_start, plan))
        st.rerun()


def _start(plan: Plan) -> None:
    before = set(list_runs())
    runs = start_runs(plan.recipes, plan.corpus, plan.device)
    names = tuple(run.name for run in runs)
    compared = names if len(names) > 1 else ()
    edit(run=names[0], tr_tab=ALL_TAB if compared else RUN_TAB, tr_overlay=compared)
    # A second click on the same name is a double click. Under another name, it needs an answer.
    named = zip(plan.recipes, runs, strict=True)
    same = [run.name for name, run in named if run in before and not run.name.startswith(name)]
    if same:
        raise SeqlensError(
            f"{', '.join(same)} is already training on these pairs with these settings, and would "
            "give the same model. Change a setting, such as the seed, to start another."
        )


def _device_picker() -> DeviceName:
    present: dict[DeviceName, bool] = {
        "cpu": True,
        "cuda": torch.cuda.is_available(),
        "mps": torch.mps.is_available(),
    }
    names = [name for name in present if present[name]]
    offered("tr_device", names)
    return st.selectbox("Device", names, **bound("tr_device")) if len(names) > 1 else "cpu"


@st.cache_resource(
    max_entries=16, show_spinner=False, hash_funcs={TrainingCorpus: lambda m: repr(m.origin)}
)
def _check_trainable(max_length: int, vocabulary: int, corpus: TrainingCorpus) -> None:
    usual = Recipe(**preset_choices("standard", corpus))
    check_trainable(usual.replace(max_length=max_length, vocabulary=vocabulary), corpus.splits)


def _estimate(recipe: Recipe, corpus: TrainingCorpus) -> TimeEstimate:
    return estimate(recipe, corpus.splits, spare_threads())


def _stem(corpus: TrainingCorpus) -> str:
    return corpus.origin.name.partition(".")[0] or "run"


def _summary(plan: Plan) -> str:
    first, *others = plan.recipes.values()
    what = f"{len(plan.recipes)} runs" if others else first.architecture.describe()
    what += literal(f", from {first.init_from}") if first.init_from else ""
    return f"{what[0].upper()}{what[1:]}; {describe_budget(first.budget)}{' each' * bool(others)}."


def _times_row(times: Sequence[str]) -> str:
    cells = "".join(f"<span>{time}</span>" for time in times or ["&nbsp;"])
    return f'<div class="seqlens-times">{cells}</div>'
