"""The museum of bugs: see the symptoms, guess, and be shown the line and the mended model."""

import math

import streamlit as st

from seqlens.corpora.tasks import TASKS
from seqlens.figures.attention.alignment import attention_grid
from seqlens.figures.attention.heatmap import heatmap_data
from seqlens.figures.lab.losses import loss_chart
from seqlens.lab.faults import FAULTS
from seqlens.lab.museum.exhibits import BUGS, MENDED, Symptoms, lines_of, symptoms
from seqlens.search.trace import Trace
from ui.lab.state import LabState
from ui.server.caches import shared_cache
from ui.state import bound, current, offered
from ui.widgets.components import is_presenting, show_chart, show_matrix
from ui.widgets.messages import show_note, show_success, show_table

_TASK = TASKS["grammar"]
_symptoms = shared_cache(symptoms)


def show_museum() -> None:
    offered("suspect", FAULTS)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Exhibit", width="content")
        st.pagination(len(BUGS), max_visible_pages=len(BUGS), width=400, **bound("room"))
        st.selectbox(
            "Sentence",
            range(1, len(_TASK.examples) + 1),
            format_func=lambda number: _TASK.examples[number - 1],
            label_visibility="collapsed",
            **bound("sample"),
        )
    state = current(LabState)
    bug, sentence = list(BUGS)[state.room - 1], _TASK.examples[state.sample - 1]
    faulty = _symptoms(bug, sentence)
    mended = _symptoms(MENDED, sentence) if state.suspect else None
    # The mended model's heatmap comes beside the faulty one, and moves the symptoms below them.
    left, middle, right = st.columns([4, 5, 4], gap="medium")
    with left:
        _show_heatmap(faulty, "The faulty model's attention", "faulty")
    with right:
        _ask(bug, state.suspect)
    if mended:
        with middle:
            _show_heatmap(mended, "The mended model's attention", "mended")
    outputs, losses = st.columns(2, gap="medium") if mended else (middle, middle)
    with outputs:
        _show_outputs(sentence, faulty, mended)
    with losses:
        curves = {"faulty": faulty.losses} | ({"mended": mended.losses} if mended else {})
        show_chart(loss_chart(curves), "museum-loss", "The training loss")


def _show_heatmap(found: Symptoms, title: str, key: str) -> None:
    st.markdown(f"**{title}**")
    show_matrix(heatmap_data(attention_grid(found.trace), compact=True), key)


def _show_outputs(sentence: str, faulty: Symptoms, mended: Symptoms | None) -> None:
    right = _TASK.solve(sentence)
    rows = [
        ("The right French", right.target if right else "", ""),
        ("It writes", *_output(faulty.trace)),
        ("Asked again", *_output(faulty.again, faulty.trace)),
        ("With padding", *_output(faulty.padded, faulty.trace)),
        *([("Mended", *_output(mended.trace))] if mended else []),
    ]
    show_table(("Symptom", "Output", "Probability"), rows)


def _output(trace: Trace, first: Trace | None = None) -> tuple[str, str]:
    text = (trace.text or "(nothing)") + " …" * (not trace.best.finished)
    is_same = first is not None and first.text == trace.text
    return "the same" if is_same else text, f"{math.exp(trace.best.logprob):.1%}"


def _ask(bug: str, guess: str | None) -> None:
    st.selectbox(
        "**One line of this model is wrong. What does it do?**",
        list(FAULTS),
        None,
        format_func=lambda name: FAULTS[name].symptom,
        placeholder="Choose your guess",
        **bound("suspect"),
    )
    if not guess:
        return
    if guess == bug:
        # Presented, the clicker gives the answer, and the box may be too narrow to show it whole.
        show_success(f"{FAULTS[bug].symptom if is_presenting() else 'Right.'} {FAULTS[bug].cause}")
    else:
        show_note(f"Not this time. {FAULTS[bug].symptom} {FAULTS[bug].cause}")
    right, faulty = lines_of(bug)
    st.code(f"- {faulty}\n+ {right}", "diff", wrap_lines=True)
