"""The doctor's findings on the chosen model."""

from collections.abc import Callable

import streamlit as st

from seqlens.lab.doctor import Findings, check
from seqlens.lab.faults import FAULTS
from ui.server.models import get_translator
from ui.widgets.controls import model_picker
from ui.widgets.jobs import run_job
from ui.widgets.messages import show_success, show_table


def show_doctor() -> None:
    left, right = st.columns([1, 2], vertical_alignment="bottom")
    with left:
        translator = get_translator(model_picker())
    right.markdown("To bring a model of your own, start with `seqlens app -m py:FILE:NAME`.")

    def work(progress: Callable[[str, float], None]) -> Findings:
        progress("Probing the model", 0.0)
        return check(translator)

    findings = run_job("Probe the model", translator, work)
    if findings:
        st.html(findings._repr_html_())
    elif findings is not None:
        show_success("The probes found none of these faults.")
        rows = ((name, *fault) for name, fault in FAULTS.items())
        show_table(("Fault", "What goes wrong", "The usual cause"), rows)
