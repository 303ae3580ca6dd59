"""Running long work in the shared pool, with a progress bar and a Cancel button.

Streamlit ends a script at its next call once the user clicks, leaves or closes the tab. So each
redrawing of the bar is also the point at which a page stops waiting.
"""

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import wait
from functools import partial
from typing import TYPE_CHECKING, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlens.search.translator import Translator
from ui.server.caches import recall, remembered
from ui.server.pool import POOL, Job
from ui.server.turns import PAGE_TURNS
from ui.widgets.messages import literal

if TYPE_CHECKING:  # Translate would otherwise wait for sacrebleu
    from seqlens.evaluation.systems import Progress

T = TypeVar("T")

QUICK = 1.5e11  # parameters × tokens run through them: a few seconds
_UNSEEN, _REDRAW = 0.5, 0.25  # seconds before the bar appears, and between its redrawings


def run_job(
    name: str,
    key: Hashable,
    work: Callable[["Progress"], T],
    *,
    is_quick: bool = False,
    ask: str = "",
) -> T | None:
    """The result of `work`, which `name` and `key` identify among all visitors. None is not kept.

    Once it is cancelled, a button called `name` stands in its place, and the result is None. With
    `ask`, which says what it costs, that button comes first. `work` must not call Streamlit.
    """
    key, state, place = (name, key), f"_job {name}", st.empty()
    if (result := recall(key)) is not None:
        return cast(T, result)
    asked_key, action = st.session_state.get(state, (None, None))
    action = action if asked_key == key else None if ask else "run"
    if action != "run":
        with place.container(horizontal=True, vertical_alignment="center"):
            start = partial(_set_action, state, key, "run")
            st.button(literal(name), key=f"start-{name}", on_click=start, type="primary")
            st.caption(f"{'Cancelled. ' * (action == 'cancel')}{ask}")
        return None
    with POOL.wanting(key, partial(remembered, key, work), is_quick=is_quick) as job:
        PAGE_TURNS.step_aside()
        if not wait([job.outcome], _UNSEEN).done:
            _show_until_done(job, place, name, partial(_set_action, state, key, "cancel"))
    return cast(T, job.outcome.result())


def search_work(translator: Translator, beam: int, sentences: Iterable[str]) -> int:
    """An estimate of a search's work, to compare with `QUICK`. A character counts as a token."""
    return translator.model.parameter_count * beam * sum(map(len, sentences))


def _show_until_done(
    job: Job, place: DeltaGenerator, name: str, cancel: Callable[[], None]
) -> None:
    with place.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", key=f"cancel-{name}", on_click=cancel)
        bar = st.empty()
    while not job.outcome.done():
        label, done = job.progress or (_waiting_label(POOL.ahead_of(job)), 0.0)
        bar.progress(min(1.0, done), literal(label))
        wait([job.outcome], _REDRAW)
    place.empty()


def _waiting_label(ahead: int) -> str:
    tasks = f"{ahead:,} other task{'s' * (ahead > 1)}"
    return f"The server is busy. Waiting behind {tasks}" if ahead else "Starting"


def _set_action(state: str, key: Hashable, action: str) -> None:
    st.session_state[state] = key, action
