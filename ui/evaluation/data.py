"""Choosing what to score on: stored numbers, the samples, a test split or an upload."""

from functools import partial

import streamlit as st

from seqlens.corpora.catalogue import CATALOGUE, is_present
from seqlens.corpora.tasks import TASKS
from seqlens.errors import SeqlensError
from seqlens.evaluation.report import Report, stored_report
from seqlens.evaluation.testsets import EvaluationSet, open_set
from seqlens.model.registry import find_model
from seqlens.runs.run import Run
from seqlens.runs.training_corpus import held_out_set
from seqlens.search.translator import Translator
from ui.evaluation.state import SOURCES, TEST_SPLIT, UPLOAD, samples_for
from ui.evaluation.uploads import uploaded_set
from ui.server.permissions import LOCKED, may_change
from ui.state import bound, offered
from ui.widgets.controls import training_data
from ui.widgets.corpus_jobs import read_in_pool
from ui.widgets.files import download_all
from ui.widgets.messages import show_error, show_note

_CORPORA = (*CATALOGUE, *TASKS)


def source_picker() -> str:
    source = st.segmented_control(
        "Score on", SOURCES, required=True, label_visibility="collapsed", **bound("on")
    )
    return str(source)


def measurements(translator: Translator) -> Report | None:
    """A model's stored report. If it has none, a note says so."""
    try:
        if report := stored_report(find_model(translator.name), translator.model.fingerprint):
            return report
        show_note(f"{translator.name} has no stored measurements.")
    except SeqlensError as error:
        show_error(error)
    return None


def chosen_set(source: str, model: str) -> EvaluationSet | None:
    """The sentences to score; None, under a message or a prompt, while there are none."""
    if source == UPLOAD:
        return uploaded_set()
    trained_on, samples = training_data(model), samples_for(model)
    if source != TEST_SPLIT and samples:
        return samples
    if source == TEST_SPLIT or trained_on.corpus in _CORPORA:
        return _test_split(trained_on.corpus, _run_with_own_pairs(model))
    show_note("There are no samples in this model's languages. Choose Upload, and add a test file.")
    return None


def _run_with_own_pairs(model: str) -> Run | None:
    """The run of a model that was trained on a user's file, which visitors may not read."""
    run = Run(find_model(model)) if model and may_change() else None
    return run if run and run.exists() and run.setup().origin.sha256 else None


def _test_split(own: str, run: Run | None) -> EvaluationSet | None:
    offered("testset", _CORPORA)
    picked = st.selectbox(
        "Corpus",
        _CORPORA,
        None,
        placeholder=f"The model's own: {own}" if run or own in _CORPORA else "Choose a corpus",
        label_visibility="collapsed",
        width=320,
        **bound("testset"),
    )
    if run and not picked:
        return read_in_pool(run.setup().origin, partial(held_out_set, run))
    name = picked or own
    if name not in _CORPORA:
        show_note("Choose a corpus, or choose Upload and add a test file of your own.")
        return None
    if name in TASKS or is_present(name):
        try:
            return read_in_pool(name, partial(open_set, [name]))
        except SeqlensError as error:
            show_error(error)
    _offer_download(name)
    return None


def _offer_download(name: str) -> None:
    entry = CATALOGUE[name]
    if not may_change():
        show_note(f"{name} is not on this server. {LOCKED}")
        return
    places = "\n".join(str(file.destination) for file in entry.files)
    show_note(f"{name} needs a download ({entry.credit}). Or put its files here:\n{places}")
    if st.button("Download", type="primary"):
        download_all(entry.files, st.empty())
        st.rerun()
