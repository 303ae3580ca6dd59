"""Long work with a progress bar and a Cancel button, its result shared between sessions.

The work runs in the page's own script. Streamlit ends a script at its next call once the user
clicks or leaves, so each report of progress is also the point at which cancelling stops it.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import streamlit as st

from seqlens.corpora.tasks import TASKS
from seqlens.evaluation.report import Curve
from seqlens.evaluation.scoring import Evaluation, evaluate, mismatches
from seqlens.evaluation.sweep import MAX_SENTENCES, WIDTHS, sweep
from seqlens.evaluation.systems import Progress, System, fingerprint
from seqlens.evaluation.testsets import EvaluationSet
from ui.messages import literal, show_note

T = TypeVar("T")

_QUICK = 100  # sentences that are scored without asking


def evaluation_of(systems: Sequence[System], data: EvaluationSet) -> Evaluation | None:
    count = len(data.examples)
    result = _job(
        "Evaluate",
        f"{count:,} sentences.",
        (*_identity(systems, data), *(system.settings.beam for system in systems)),
        lambda progress: evaluate(systems, data, progress),
        at_once=count <= _QUICK or (data.split == "test" and data.name in TASKS),
    )
    for note in [] if result else mismatches(systems, data):  # before the wait, not after it
        show_note(note)
    return result


def sweep_of(systems: Sequence[System], data: EvaluationSet) -> list[Curve] | None:
    count = min(MAX_SENTENCES, len(data.examples))
    return _job(
        "Run the sweep",
        f"It translates {count:,} sentences at {len(WIDTHS)} widths from 1 to {WIDTHS[-1]}: "
        f"about {sum(WIDTHS) // 5} times the work of beam 5.",
        _identity(systems, data),
        lambda progress: sweep(systems, data, progress),
    )


def _identity(systems: Sequence[System], data: EvaluationSet) -> tuple[Hashable, ...]:
    """All that a result depends on, but for the widths."""
    models = [(s.translator.name, fingerprint(s.translator.model)) for s in systems]
    search = systems[0].settings.model_dump_json(exclude={"beam"})
    return (*models, search, data.fingerprint, data.name, data.languages, *data.dropped.items())


def _job(
    name: str, cost: str, key: Hashable, work: Callable[[Progress], T], *, at_once: bool = False
) -> T | None:
    shelf, state, place = _shelf(repr((name, key))), f"_job {name}", st.empty()
    asked_key, wish = st.session_state.get(state, (None, None))
    wish = wish if asked_key == key else "run" if at_once else None
    if not shelf and wish == "run":
        with place.container(horizontal=True, vertical_alignment="center"):
            st.button("Cancel", key=name, on_click=_wish, args=(state, key, "cancel"))
            bar = st.progress(0.0, "Starting")
        try:
            shelf.append(work(lambda label, done: _report(bar, label, done)))
        finally:
            place.empty()
    elif not shelf:
        with place.container(horizontal=True, vertical_alignment="center"):
            st.button(name, type="primary", on_click=_wish, args=(state, key, "run"))
            st.caption(f"{'Cancelled. ' * (wish == 'cancel')}{cost}")
    return shelf[0] if shelf else None


def _wish(state: str, key: Hashable, wish: str) -> None:
    st.session_state[state] = key, wish


def _report(bar: Any, label: str, done: float) -> None:
    bar.progress(min(1.0, done), literal(label))


@st.cache_resource(max_entries=12, ttl="1h", show_spinner=False)
def _shelf(key: str) -> list[Any]:
    """Empty until the result is put on it. One that has expired is remade from the disk cache."""
    return []
