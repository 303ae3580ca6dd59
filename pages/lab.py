"""Homework: the exercises, a doctor for one's own model, and a museum of bugs."""

import streamlit as st

from ui.lab.doctor import show_doctor
from ui.lab.exercises import show_exercises
from ui.lab.museum import show_museum
from ui.lab.state import LabState
from ui.lab.stepping import step_on
from ui.navigation import begin_page
from ui.state import bound
from ui.widgets.presenting import controls

SECTIONS = {
    "exercises": ("Exercises", show_exercises),
    "doctor": ("Check a model", show_doctor),
    "museum": ("Museum of bugs", show_museum),
}

state = begin_page(
    "Lab",
    "Write the parts of a model yourself and see them run, find out what is wrong with a model of "
    "your own, or learn to tell eight classic bugs by their symptoms.",
    LabState,
    step_on,
)
with controls("section"):
    st.segmented_control(
        "Section",
        list(SECTIONS),
        format_func=lambda name: SECTIONS[name][0],
        required=True,
        label_visibility="collapsed",
        **bound("section"),
    )
SECTIONS[state.section][1]()
