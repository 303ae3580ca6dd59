"""What the model's training text holds of a sentence: its words, and the pairs nearest to it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.figures.attention.explanation import rare_words
from seqlens.model.registry import find_model
from seqlens.model.trained import TrainedModel, word_counts
from seqlens.runs.training_text import TrainingText, training_text
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.text.word_counts import RARE
from ui.server.permissions import may_change
from ui.widgets.files import download_all
from ui.widgets.jobs import run_job
from ui.widgets.messages import literal, show_error, show_note, show_table

_TARGETS = 2  # shown for each source


def show_evidence(translator: Translator, trace: Trace) -> None:
    st.subheader("What it saw in training", anchor=False)
    if not isinstance(translator.model, TrainedModel):
        st.markdown("The training text of an outside model is not known here.")
        return
    st.markdown(_rarity(translator, trace))
    try:
        text = training_text(find_model(translator.name), translator.model.data)
        if text and _is_searchable(text):
            _show_nearest(text, trace.source)
    except SeqlensError as error:
        show_error(error)


def _rarity(translator: Translator, trace: Trace) -> str:
    if not (counts := word_counts(translator.model)):
        return "This model was stored without counts of its words."
    if not (rare := rare_words(trace.source.split(), counts)):
        return f"Every word of this sentence occurs at least {RARE} times in its training corpora."
    times = {0: "⚠ never", 1: "◔ once"}
    listed = (f"**{literal(w)}** {times.get(n, f'◔ {n} times')}" for w, n in rare.items())
    return f"Rare in its training corpora: {'; '.join(listed)}."


def _is_searchable(text: TrainingText) -> bool:
    """Whether the training text can be searched. It builds the index, or says why it cannot."""
    if text.is_private and not may_change():
        st.caption("Its training pairs are a private file, which visitors cannot search.")
        return False
    if text.index.path.exists():
        return True
    if missing := [file for file in text.files if not file.find()]:
        names = literal(" and ".join(text.names))
        st.caption(f"To find the nearest training pairs, this computer needs all of {names}.")
        if may_change() and st.button("Download the corpus"):
            download_all(missing, st.empty())
            st.rerun()
        return False
    run_job("Index the corpus", text.index.path, partial(_index, text))
    return text.index.path.exists()


def _index(text: TrainingText, progress: Callable[[str, float], None]) -> None:
    progress("Reading the corpus, for the first time only", 0.0)
    text.index.build(text.read(), partial(progress, "Indexing the corpus"))


def _show_nearest(text: TrainingText, sentence: str) -> None:
    found, names = text.index.nearest(sentence), " and ".join(text.names)
    if any(neighbour.is_same for neighbour in found):
        show_note("It was trained on this very sentence, so it may be reciting.")
    else:
        st.markdown(f"This sentence is not among the training pairs of {literal(names)}.")
    if found:
        rows = [(source, " / ".join(targets[:_TARGETS])) for source, targets, _ in found]
        show_table(("Nearest source", "Its translation"), rows)
    if text.unavailable:
        st.caption(f"It also learnt from {literal(', '.join(text.unavailable))}: not searched.")
