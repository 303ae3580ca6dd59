"""What a comparison is made of: the shipped study's settings, and any runs of the user's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.figures.study.series import Series, own_series, study_series
from seqlens.model.registry import Listing, list_models
from seqlens.model.trained import TrainedModel, as_trained
from seqlens.search.translator import Translator
from seqlens.study.measurements import MeasuredRun, Part, Study, differences, load_study, results_of
from seqlens.study.user_runs import measure_user_run, user_run
from seqlens.training import store
from ui.server.models import get_translator
from ui.server.permissions import may_change
from ui.state import bound, offered
from ui.study.state import BASE
from ui.widgets.jobs import run_job
from ui.widgets.messages import show_error, show_note
from ui.widgets.presenting import controls
from ui.widgets.wording import setting_label

BARELY_TRAINED = 5  # BLEU


class Entry(NamedTuple):
    """One line of each chart, and the model behind it."""

    series: Series
    model: str  # its listed name
    speed: float | None  # target tokens a second
    own: bool = False

    @property
    def translator(self) -> Translator:
        """The model, reading as typed: the page has tidied the sentence once for all models."""
        return get_translator(self.model).verbatim

    @property
    def run(self) -> MeasuredRun:
        return self.series.runs[0]


@cache
def shipped_study() -> Study:
    return load_study()


def study_entries(labels: Mapping[str, str]) -> list[Entry]:
    """The settings that `labels` names, as far as the study has them."""
    study = shipped_study()
    runs = study.runs()
    return [
        Entry(study_series(label, runs[name]), f"study/{name}", study.speeds.get(name))
        for name, label in labels.items()
        if name in runs
    ]


def mean_bleu(setting: str) -> float:
    """Test BLEU, over the setting's seeds."""
    return fmean(results.bleu.value for results in results_of(shipped_study().runs()[setting]))


def note_weak_model(name: str) -> None:
    """Warn if a study model barely trains, since its nonsense looks like a fault of the page."""
    setting = name.removeprefix("study/")
    if (
        name != setting
        and setting in shipped_study().runs()
        and mean_bleu(setting) < BARELY_TRAINED
    ):
        show_note(
            f"This model barely trains: its test BLEU is {mean_bleu(setting):.1f}, so expect "
            "nonsense."
        )


def series_in(part: Part, entries: Iterable[Entry]) -> list[Series]:
    """The entries' runs on one of the study's corpora. A run on neither joins the main one."""
    runs = shipped_study().runs(part)
    second = {run.corpus for run in shipped_study().bottleneck}
    found = []
    for entry in entries:
        if entry.own and (entry.run.corpus in second) == (part == "bottleneck"):
            found.append(entry.series)
        elif not entry.own and entry.run.setting in runs:
            found.append(entry.series._replace(runs=runs[entry.run.setting]))
    return found


def pick_settings(
    title: str, labels: Mapping[str, str], key: str, usual: Sequence[str] = ()
) -> list[Entry]:
    offered(key, labels)
    chosen = st.pills(
        title,
        list(labels),
        selection_mode="multi",
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        wrap=True,
        **bound(key, list(usual)),
    )
    return study_entries({name: label for name, label in labels.items() if name in chosen})


def pick_entries(
    title: str, labels: Mapping[str, str], key: str, usual: Sequence[str] = ()
) -> list[Entry]:
    """The chosen settings, then the user's chosen runs, each with a note on how it differs."""
    listings = {listing.name: listing for listing in list_models() if _has_log(listing)}
    offered("guests", listings, "run")
    with controls(key, horizontal=True, vertical_alignment="center"):
        entries = pick_settings(title, labels, key, usual)
        names = _pick_guests(list(listings)) if listings else []
    with st.container():
        for number, name in enumerate(names):
            try:
                entries.append(_user_entry(listings[name], number))
            except SeqlensError as error:
                show_error(error)
        if not entries:
            show_note("Choose at least one to compare.")
    return entries


def _pick_guests(names: list[str]) -> list[str]:
    return st.multiselect(
        "Your own runs",
        names,
        placeholder="Add your own runs",
        label_visibility="collapsed",
        width=250,
        **bound("guests"),
    )


def _has_log(listing: Listing) -> bool:
    return listing.kind == "trained" and (listing.folder / store.METRICS).is_file()


def _user_entry(listing: Listing, number: int) -> Entry:
    model = as_trained(get_translator(listing.name).model)
    run = user_run(listing.folder, model)
    with st.container(gap="xsmall"):
        show_note(_how_it_differs(listing.name, run, model.data.languages[0]))
        if run.results is None and may_change():
            run = _tested(listing, model)
    last = store.load_measurements(listing.folder)[-1]
    speed = last.tokens / last.seconds if last.seconds else None
    return Entry(own_series(listing.name, run, number), listing.name, speed, own=True)


def _how_it_differs(name: str, run: MeasuredRun, reads: str) -> str:
    study = shipped_study()
    bases = (*study.runs()[BASE], *study.runs("bottleneck").get(BASE, ()))
    base = next((base for base in bases if base.corpus == run.corpus), bases[0])
    changes = [
        f"{setting_label(setting).lower()} {own}" + f" (not {usual})" * (usual is not None)
        for setting, (own, usual) in differences(run.recipe, base.recipe).items()
        if setting not in ("seed", "validations")
    ]
    sentences = [
        f"{name} differs from the study's base in {', '.join(changes)}."
        if changes
        else f"{name} has the settings of the study's base."
    ]
    if (done := run.curves["fraction"][-1] or 0) < 1:
        sentences.append(f"Its log ends at {done:.0%} of its training.")
    if run.corpus != base.corpus or reads == "fr":  # a swapped corpus keeps its name
        sentences.append("It learned from other text, so its scores and losses are not comparable.")
    return " ".join(sentences)


def _tested(listing: Listing, model: TrainedModel) -> MeasuredRun:
    """The run, with its results once the owner has asked for them."""

    def work(progress: Callable[[str, float], None]) -> None:
        progress(f"Testing {listing.name}", 0)
        measure_user_run(listing.folder)

    try:
        ask = "The study's tests, on its own test split, add it to the tables. About a minute."
        run_job(f"Test {listing.name}", (listing.folder, model.fingerprint), work, ask=ask)
    except SeqlensError as error:  # its curves can still be shown
        show_error(error)
    return user_run(listing.folder, model)
