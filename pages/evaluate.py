"""Models, and other systems' translations, on a whole test set."""

import streamlit as st

from seqlens.evaluation.ranking import FEW_SYSTEMS
from ui.evaluation import data, extras, jobs, views
from ui.evaluation.state import STORED, EvaluateState
from ui.evaluation.systems import system_controls
from ui.navigation import begin_page
from ui.server.models import get_translator
from ui.widgets.controls import model_picker
from ui.widgets.presenting import controls

state = begin_page(
    "Evaluate",
    "One sentence proves nothing, so score a whole test set. See whether a difference is more "
    "than chance, where long sentences fail, and how soon a wider beam stops paying.",
    EvaluateState,
)
bar, notes = controls("systems", horizontal=True, vertical_alignment="center"), st.container()
with bar:
    source = data.source_picker()
    has_model = source == STORED or extras.has_model()
    with st.container(width=200 if has_model else "content"):
        name = model_picker() if has_model else state.model
with notes:
    stored = data.measurements(get_translator(name)) if source == STORED else None
with bar:
    systems = system_controls(get_translator(name)) if has_model and not stored else []
    st.space("stretch")
    metric = views.metric_picker()
with notes:
    with st.container():  # however many notes it has, the upload boxes below keep their place
        test_set = None if stored else data.chosen_set(source, name)
    if not stored:
        extras.extra_uploads()
    submissions = extras.submissions_for(test_set) if test_set else []
    golds = extras.golds_for(test_set) if test_set and systems else []
    result = jobs.evaluation_of(systems, test_set, submissions, golds) if test_set else None
if not (report := result.report if result else stored):
    st.stop()

if len(report.systems) > FEW_SYSTEMS:
    views.show_ranking(report, metric)
    views.show_method(report)
    st.stop()

views.show_scores(report, stored=not result)
if test_set:
    extras.show_alignments(report, systems, test_set, golds)
left, right = st.columns(2, gap="medium")
effects = st.container()
with left:
    views.show_lengths(report, metric)
if result:
    views.show_sentences(result, metric, systems)
else:
    views.offer_sentences(report)
views.show_method(report)
if not has_model:
    st.stop()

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
