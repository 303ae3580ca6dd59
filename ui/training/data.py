"""Choosing the pairs to train on: a generated task, a catalogue corpus or the user's files."""

from functools import partial
from typing import get_args

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlens.corpora.catalogue import CATALOGUE, CHATBOT, is_present
from seqlens.corpora.tasks import TASKS
from seqlens.errors import SeqlensError
from seqlens.model.config import TrainingData
from seqlens.runs.training_corpus import TrainingCorpus, read_training_corpus
from ui.server.permissions import may_change
from ui.state import bound, offered
from ui.training.parts import try_change
from ui.training.state import DEFAULT_TASK, PAIRS_TAB, Source
from ui.training.uploads import uploaded_corpus
from ui.widgets.corpus_jobs import read_in_pool
from ui.widgets.files import download_all
from ui.widgets.messages import literal, show_error, show_note, show_table

_SHOWN_PAIRS = 12


def choose_corpus(preview: DeltaGenerator) -> TrainingCorpus | None:
    """The pairs that the user picks. The pairs themselves, and corrections, go in `preview`."""
    source = st.segmented_control(
        "Data",
        get_args(Source),
        required=True,
        width="stretch",
        label_visibility="collapsed",
        **bound("tr_data", also=lambda _: {"tr_tab": PAIRS_TAB}),
    )
    if source == "Your own":
        corpus = uploaded_corpus(preview)
    elif source == "Chatbot":
        corpus = _chatbot(preview)
    else:
        corpus = _task() if source == "Generated" else _catalogue_corpus(preview)
    if corpus:
        with preview:
            _show_corpus(corpus)
    return corpus


@st.cache_resource(max_entries=len(TASKS), show_spinner=False)
def task_pairs(name: str) -> TrainingCorpus:
    return read_training_corpus([name])


def _task() -> TrainingCorpus:
    names = sorted(TASKS, key=lambda name: name != DEFAULT_TASK)
    offered("tr_task", names)
    name = st.selectbox("Task", names, label_visibility="collapsed", **bound("tr_task"))
    st.caption(f"{TASKS[name].title}. {TASKS[name].description}")
    return task_pairs(name)


def _catalogue_corpus(preview: DeltaGenerator) -> TrainingCorpus | None:
    names = [name for name, entry in CATALOGUE.items() if entry.trainable]
    offered("tr_corpus", names)
    name = st.selectbox("Corpus", names, label_visibility="collapsed", **bound("tr_corpus"))
    return _named_corpus(name, preview)


def _chatbot(preview: DeltaGenerator) -> TrainingCorpus | None:
    st.caption("The same network answers as well as translates: Korean questions and replies.")
    return _named_corpus(CHATBOT, preview)


def _named_corpus(name: str, preview: DeltaGenerator) -> TrainingCorpus | None:
    entry = CATALOGUE[name]
    st.caption(literal(f"{entry.size:,} pairs. {entry.credit}."))
    offer = st.empty()
    if not is_present(name):
        places = "\n".join(str(file.destination) for file in entry.files) if may_change() else ""
        by_hand = f" Download it, or put its files here yourself:\n{places}" if places else ""
        with preview:
            show_note(f"{name} is not on this machine yet.{by_hand}")
    else:
        try:
            return read_in_pool(("pairs", name), partial(read_training_corpus, [name]))
        except SeqlensError as error:
            with preview:
                show_error(error)
    if offer.button("Download", icon=":material/download:", disabled=not may_change()):
        try_change(partial(download_all, entry.files, offer))
        st.rerun()
    return None


def _show_corpus(corpus: TrainingCorpus) -> None:
    splits = corpus.splits
    train, validation, test = map(len, (splits.train, splits.validation, splits.test))
    dropped = ", ".join(f"{reason}: {count:,}" for reason, count in corpus.dropped.items())
    st.markdown(
        f"**{train + validation + test:,} pairs**: {train:,} to train on, {validation:,} to "
        f"validate and {test:,} kept for testing."
    )
    if corpus.copy is not None:
        st.text(f"Dropped, by reason: {dropped}." if dropped else "Nothing was dropped.")
    elif entry := CATALOGUE.get(corpus.origin.name):
        st.text(f"Dropped as repeated or empty: {entry.size - train - validation - test:,}.")
    if not validation:
        show_note("There are too few pairs to hold any out, so scores will be of training pairs.")
    # A user checks the top of their own file; the top of a sorted corpus says little about it.
    step = 1 if corpus.copy is not None else max(1, train // _SHOWN_PAIRS)
    sides = zip(
        ("Source", "Target"),
        TrainingData(languages=splits.languages).language_names,
        splits.languages,
        strict=True,
    )
    header = [f"{side} ({name})" if code else side for side, name, code in sides]
    show_table(header, splits.train[: step * _SHOWN_PAIRS : step])
