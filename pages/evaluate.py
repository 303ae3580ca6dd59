"""One or two systems on a whole test set."""

import streamlit as st

from ui.controls import model_picker
from ui.evaluation import data, jobs, views
from ui.evaluation.state import STORED, EvaluateState
from ui.evaluation.systems import system_controls
from ui.models import get_translator
from ui.navigation import begin_page
from ui.presenting import controls

begin_page(
    "Evaluate",
    "One sentence proves nothing, so score a whole test set. See whether a difference is more "
    "than chance, where long sentences fail, and how soon a wider beam stops paying.",
    EvaluateState,
)
bar, notes = controls("systems", horizontal=True, vertical_alignment="center"), st.container()
with bar:
    source = data.source_picker()
    with st.container(width=200):
        name = model_picker()
translator = get_translator(name)
with notes:
    stored = data.measurements(translator) if source == STORED else None
with bar:
    systems = [] if stored else system_controls(translator)
    st.space("stretch")
    metric = views.metric_picker()
with notes:
    test_set = None if stored else data.chosen_set(source, translator.model.data, name)
    result = jobs.evaluation_of(systems, test_set) if test_set else None
if not (report := result.report if result else stored):
    st.stop()

views.show_scores(report, stored=not result)
left, right = st.columns(2, gap="medium")
effects = st.container()
with left:
    views.show_lengths(report, metric)
if result:
    views.show_sentences(result, metric, systems)
else:
    views.offer_sentences(report)
views.show_method(report)

# The sweep comes last, so that the rest can be read while it runs.
with right:
    views.show_sweep_title(metric)
    curves = jobs.sweep_of(systems, test_set) if test_set else report.sweep
    if curves:
        views.show_sweep(curves, metric)
    elif stored:
        st.caption("No sweep was stored. Score the samples or a test split to run one.")
if curves:
    with effects:
        views.show_sweep_effects(curves)
