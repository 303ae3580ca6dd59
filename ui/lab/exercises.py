"""The exercises, with the results of the file that `seqlens app --lab` named."""

import os
from collections.abc import Callable
from inspect import getdoc
from pathlib import Path

import streamlit as st

from seqlens.figures.attention.heatmap import matrix_data
from seqlens.lab import feedback
from seqlens.lab.checking import check_file
from seqlens.lab.exercises import handout
from seqlens.lab.exercises.inputs import EXERCISES
from seqlens.lab.handouts import exercise_source
from seqlens.lab.results import Report, Reward
from seqlens.lab.reward import IN_NETWORK, SENTENCE
from seqlens.model.config import DEFAULT_MODEL
from seqlens.serving import LAB_FILE
from seqlens.text.cleaning import clean
from ui.lab.state import LabState
from ui.server.models import get_translator
from ui.state import bound, current, offered
from ui.widgets.components import show_matrix, show_view
from ui.widgets.jobs import run_job
from ui.widgets.messages import literal, show_error, show_note, show_success

_COMMANDS = "seqlens lab homework\nseqlens app --lab homework/lab.py"


def show_exercises() -> None:
    if file := os.environ.get(LAB_FILE):
        _show_checked(Path(file))
        return
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown(
            f"Write the {len(EXERCISES)} parts of a translation model in NumPy. These commands "
            "give you the file, and start the app so that this page checks it and runs your "
            "functions inside a real model:"
        )
        st.code(_COMMANDS, "sh")
        name = _exercise_picker({}, EXERCISES[0])
    with right:
        _show_specification(name)


def _show_checked(path: Path) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Check again", type="primary", help="After you have saved your file.")
        typed = st.text_input(
            "An English sentence for your functions to translate",
            placeholder=f"Your sentence, such as: {SENTENCE}",
            label_visibility="collapsed",
            **bound("english"),
        )
    if not (report := _checked(path, clean(typed) or SENTENCE)):
        return
    left, right = st.columns(2, gap="large")
    with left:
        _show_results(report, path.name)
    with right:
        _show_reward(report.reward)


def _checked(path: Path, sentence: str) -> Report | None:
    def work(progress: Callable[[str, float], None]) -> Report:
        progress(f"Checking {path.name}", 0.0)
        return check_file(path, sentence=sentence)

    get_translator(DEFAULT_MODEL).encode_source(sentence)  # refuses an overlong one
    content = path.read_bytes() if path.is_file() else None
    return run_job("Check the file", (content, sentence), work, is_quick=True)


def _show_results(report: Report, file: str) -> None:
    st.markdown(f"**{literal(file)}: {feedback.headline(report)}**")
    for problem in report.problems:
        show_error(problem)
    results = {result.name: result for result in report.results}
    urgency = {"passed": 2, "not begun": 1}
    first = min(results.values(), key=lambda result: urgency.get(result.status, 0))
    marks = {name: feedback.MARKS[result.status] for name, result in results.items()}
    result = results[_exercise_picker(marks, first.name)]
    if result.status == "passed":
        show_success(f"{result.name} passes on every input.")
    elif result.status == "not begun":
        show_note(result.message or f"{result.name} is not begun.")
    else:
        st.html(feedback.result_html(result))
    _show_specification(result.name)


def _show_specification(name: str) -> None:
    st.code(exercise_source(name).partition('"""')[0].strip(), "python", wrap_lines=True)
    for paragraph in (getdoc(getattr(handout, name)) or "").split("\n\n"):
        st.markdown(literal(" ".join(paragraph.replace("`", "").split())))


def _exercise_picker(marks: dict[str, str], usual: str) -> str:
    offered("exercise", EXERCISES)
    st.pills(
        "Exercise",
        EXERCISES,
        format_func=lambda name: literal(f"{marks.get(name, '')} {name}".strip()),
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **bound("exercise", usual),
    )
    return current(LabState).exercise or usual


def _show_reward(reward: Reward | None) -> None:
    if not reward:
        names = literal(", ".join(IN_NETWORK))
        st.markdown(f"Write any of {names} or beam\\_search, and it runs here inside en-fr.")
        return
    for problem in reward.problems:
        show_error(problem)
    if picture := reward.attention:
        st.markdown(literal(feedback.reward_sentence(reward)))
        data = matrix_data(picture.values, picture.columns, picture.rows)
        show_matrix(data | {"alt": picture.title}, "your-attention")
    if reward.searches:
        st.markdown(feedback.searches_sentence(reward))
        show_view("two_searches", feedback.searches_data(reward), "two-searches")
