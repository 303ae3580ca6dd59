"""One stop of the tour, and how it is laid out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from ui.messages import show_note, show_success
from ui.navigation import PAGES, page_file
from ui.state import bound, edit, offered


class Answer(NamedTuple):
    """Computed from the models whenever it is shown, so that it always agrees with the figure."""

    choice: str
    reason: str


@dataclass(frozen=True)
class Stop:
    name: str
    text: str  # Markdown
    question: str
    choices: tuple[str, ...]
    answer: Callable[[], Answer]
    # Until the reader has answered, it shows a neighbouring case that gives nothing away.
    figure: Callable[[bool], None]
    page: str
    state: Callable[
        [], Mapping[str, str | list[str]]
    ]  # the full page's query, for the answered figure


def show_tour(stops: Sequence[Stop]) -> None:
    names = [stop.name for stop in stops]
    offered("stop", names)
    name = st.pills(
        "Stop",
        names,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **bound("stop", names[0]),
    )
    number = names.index(name or names[0])
    stop = stops[number]
    text, question = st.columns(2, gap="large")
    with text:
        st.markdown(f"**{number + 1}. {stop.name}.** {stop.text}")
        _show_ways_on(stop, names[number + 1 :])
    with question:
        answered = _ask(stop, f"guess{number + 1}")
    with st.container(key=f"learn-figure-{number + 1}"):
        stop.figure(answered)


def _show_ways_on(stop: Stop, later: Sequence[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if later:
            st.button(f"Next: {later[0]}", on_click=edit, kwargs={"stop": later[0]})
        st.page_link(
            page_file(stop.page),
            label=f"Open this on the {PAGES[stop.page]} page",
            icon=":material/open_in_full:",
            query_params=dict(stop.state()),
        )


def _ask(stop: Stop, key: str) -> bool:
    with st.container(gap="xsmall"):
        st.markdown(f"**Predict:** {stop.question}")
        offered(key, stop.choices)
        guess = st.segmented_control(
            "Your prediction", stop.choices, label_visibility="collapsed", **bound(key)
        )
        if guess is None:
            st.caption("Choose one, and the figure below changes to that case.")
            return False
        choice, reason = stop.answer()
        if guess == choice:
            show_success(f"Right. {reason}")
        else:
            show_note(f"Not this time. {reason}")
    return True
