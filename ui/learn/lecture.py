"""The lecture: its stops in order, and how one is laid out."""

import streamlit as st

from ui.learn import attention, decoding, networks
from ui.learn.evidence import reader
from ui.learn.state import LearnState
from ui.learn.stop import Exercise
from ui.navigation import PAGES, page_file
from ui.state import bound, current, edit, offered, query_of
from ui.widgets.controls import first_sentence, typed_sentences
from ui.widgets.messages import literal, show_note, show_success
from ui.widgets.presenting import controls
from ui.widgets.reading import show_changes

STOPS = (*networks.STOPS, *attention.STOPS, *decoding.STOPS)
_NAMES = [stop.name for stop in STOPS]
_SHOWN = "?"  # in place of a guess, when a presenter just shows the answer


def show_lecture() -> None:
    offered("stop", _NAMES)
    state = current(LearnState)
    number = _number()
    stop = STOPS[number]
    with controls("stops"):
        st.pills(
            "Stop",
            _NAMES,
            required=True,
            label_visibility="collapsed",
            wrap=True,
            **bound("stop", _NAMES[0]),
        )
    text, question = st.columns([6, 5], gap="medium")
    notes, figure = st.container(), st.container(key=f"learn-figure-{number + 1}")
    with text, st.container(gap="xsmall"):
        paper = f"[{stop.paper.name}]({stop.paper.address})"
        st.markdown(f"**{number + 1}. {stop.name}.** {stop.text} ({paper})")
        ways_on = controls("ways-on", horizontal=True, vertical_alignment="center", gap="xsmall")
    with ways_on:
        _show_ways_on(number)
    with notes:
        exercise = stop.exercise(_own_sentence(state.own) or stop.example)
    with ways_on:
        label, query = f"Open in {PAGES[exercise.page]}", query_of(**exercise.link)
        st.page_link(
            page_file(exercise.page),
            label=label,
            icon=":material/open_in_full:",
            query_params=query,
        )
    with question, st.container(gap="xsmall"):
        answered = _ask(exercise, _guess_field(number))
    with figure:
        exercise.figure(answered)


def step_on(move: int) -> None:
    """A clicker shows a stop's answer, and then the next stop."""
    number = _number()
    guess = _guess_field(number)
    is_answered = getattr(current(LearnState), guess) is not None
    if is_answered != (move > 0):
        edit(**{guess: None if is_answered else _SHOWN})
    else:
        edit(stop=_NAMES[max(0, min(len(STOPS) - 1, number + move))])


def _guess_field(number: int) -> str:
    return f"guess{number + 1}"


def _number() -> int:
    return _NAMES.index(current(LearnState).stop or _NAMES[0])


def _show_ways_on(number: int) -> None:
    if number + 1 < len(STOPS):
        st.button("Next", on_click=edit, kwargs={"stop": _NAMES[number + 1]}, type="primary")
    st.text_input(
        "Your own sentence",
        placeholder="Try it on an English sentence of your own",
        label_visibility="collapsed",
        **bound("own"),
    )


def _own_sentence(text: str) -> str:
    """As the models read it."""
    if not text.strip():
        return ""
    typed = first_sentence(typed_sentences(text))
    model = reader()
    read = model.read(typed)
    if read != typed:
        show_changes("Read as", typed, read)
    greedy = model.translate(read, beam=1)
    for note in model.notes(greedy):
        show_note(note)
    return read


def _ask(exercise: Exercise, field: str) -> bool:
    st.markdown(f"**Predict:** {literal(exercise.question)}")
    offered(field, (*exercise.choices, _SHOWN))
    guess = getattr(current(LearnState), field)
    if guess != _SHOWN:
        st.segmented_control(
            "Your prediction",
            exercise.choices,
            format_func=literal,
            label_visibility="collapsed",
            **bound(field),
        )
    if guess is None:
        return False
    choice, reason = exercise.answer()
    if guess in (choice, _SHOWN):
        show_success(f"{'Right' if guess == choice else choice}. {reason}")
    else:
        show_note(f"Not this time. {reason}")
    return True
