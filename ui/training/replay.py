"""Attention coming into focus: sample sentences at each snapshot of a run."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st
import torch

from seqlens.analysis.task_solution import solve_task
from seqlens.architecture import Family
from seqlens.corpora.tasks import TASKS
from seqlens.figures.training.replay import learnt_alignment, replay_unit, task_alignment
from seqlens.model.checkpoint import read_training_data
from seqlens.model.folders import read_config
from seqlens.model.loaders import load_model
from seqlens.runs.creation import complete_recipe
from seqlens.runs.run import Run
from seqlens.search.translator import Translator
from seqlens.text.cleaning import clean
from seqlens.training.preparation import prepare
from seqlens.training.recipe import Recipe
from seqlens.training.store import Measurement, snapshot_path
from ui.server.caches import shared_cache
from ui.state.session import visit_number
from ui.training.data import task_pairs
from ui.widgets.components import show_view
from ui.widgets.legends import pieces_legend
from ui.widgets.reading import show_reading

_HOW_TO_READ = (
    "Each row is a word of the greedy translation, and its colour shows where the model looked "
    "while writing it. A model can be right while looking one word aside, as each encoder state "
    "also knows its neighbours."
)

Pictures = list[tuple[dict[str, Any], dict[str, Any] | None]]  # learnt and true, by sentence


def show_replay(run: Run, measurements: Sequence[Measurement], typed: str = "") -> None:
    """Show the attention at each snapshot, on the typed sentence and the run's own examples."""
    task = run.setup().origin.task
    examples = read_training_data(run.folder).examples
    read = _read(run, clean(typed))
    sentences = tuple(dict.fromkeys(filter(None, (read, *examples))))
    paths = [snapshot_path(run.folder, measurement.update) for measurement in measurements]
    snapshots = [_snapshot(run.folder, path, _version(path), sentences, task) for path in paths]
    captions = [
        f"Update {m.update:,}: BLEU {m.bleu:.1f}, {m.exact:.1f}% exact, ε {m.epsilon:.2f}"
        for m in measurements
    ]
    if sentences:
        _show(run.name, sentences, snapshots, captions, read_config(run.folder)[0].family)


def _read(run: Run, typed: str) -> str:
    if not typed:
        return ""
    return show_reading(Translator(load_model(run.folder)), typed).read(typed)


def show_untrained(task: str, recipe: Recipe | None = None) -> None:
    """Show the attention of the model that a run of `recipe` begins with."""
    recipe = recipe or complete_recipe({}, task_pairs(task))
    pictures, family = _untrained(task, recipe), recipe.architecture.family
    _show("", TASKS[task].examples, [pictures], ["Update 0: random weights"], family)


def _show(
    name: str,
    sentences: Sequence[str],
    snapshots: Sequence[Pictures],
    captions: list[str],
    family: Family,
) -> None:
    samples = [
        {"source": source, "snapshots": [s[i][0] for s in snapshots], "truth": snapshots[0][i][1]}
        for i, source in enumerate(sentences)
    ]
    data = {"run": name, "samples": samples, "captions": captions, "visit": visit_number()}
    show_view("training_replay", data, "training-replay")
    drawn = [learnt for pictures in snapshots for learnt, _ in pictures if learnt["weights"]]
    if drawn:
        labels = [label for picture in drawn for label in (*picture["source"], *picture["target"])]
        st.caption(_legend(labels, family))


def _legend(labels: Sequence[str], family: Family) -> str:
    """How to read the pictures, with only those marks that are drawn."""
    sentences = [_HOW_TO_READ, pieces_legend(labels)]
    if any("⚠" in label for label in labels):
        sentences.append("⚠ marks characters that the model never saw.")
    if family == "transformer":
        sentences.append("A Transformer's attention is the mean of all its layers and heads.")
    return " ".join(filter(None, sentences))


@shared_cache
def _snapshot(
    folder: Path, weights: Path, version: int, sentences: tuple[str, ...], task: str | None
) -> Pictures:
    """One snapshot's pictures. They are cached, but the model is not: a run has a dozen."""
    return _pictures(Translator(load_model(folder, weights), as_typed=True), sentences, task)


@st.cache_resource(max_entries=16, show_spinner=False, hash_funcs={Recipe: repr})
def _untrained(task: str, recipe: Recipe) -> Pictures:
    with torch.random.fork_rng(devices=[]):
        model, _ = prepare(recipe, task_pairs(task).splits, task)
    return _pictures(Translator(model), TASKS[task].examples, task)


def _pictures(translator: Translator, sentences: Sequence[str], task: str | None) -> Pictures:
    unit = replay_unit(task)
    pictures: Pictures = []
    for sentence in sentences:
        learnt = learnt_alignment(translator.translate(sentence, beam=1), unit)
        solution = solve_task(translator, task, sentence) if task else None
        pictures.append((learnt, task_alignment(solution, unit) if solution else None))
    return pictures


def _version(path: Path) -> int:
    """A file's time of writing, for a cache's key: a deleted run's name may be given to another."""
    return path.stat().st_mtime_ns if path.exists() else 0
