"""Training in the background: choose pairs, press Start, and watch attention come into focus."""

import streamlit as st

from ui.navigation import begin_page
from ui.server.private_runs import visible_runs
from ui.state import bound, current, edit, offered
from ui.training import live, watch
from ui.training.data import choose_corpus
from ui.training.overview import show_overview
from ui.training.parts import add_style, show_problem
from ui.training.plan import Planner
from ui.training.state import DEFAULT_TASK, TABS, TrainState
from ui.widgets.presenting import beside, controls

begin_page(
    "Train",
    "Train a model of your own and watch its attention come into focus. Runs go on in the "
    "background, even with the app closed, and each becomes a model that every page can use.",
    TrainState,
    lambda move: edit(tr_tab=beside(TABS, current(TrainState).tr_tab, move)),
)
add_style()
with st.container():
    show_problem()
left, right = st.columns([3, 7], gap="medium")
with right, st.container(key="train-tabs"):
    watch_tab, pairs_tab, all_tab = st.tabs(TABS, **bound("tr_tab"))
with left, controls("column"), st.container(key="train-setup"):
    with st.container():  # however many widgets it has, those below keep their place
        corpus = choose_corpus(pairs_tab)
    planner = Planner(corpus)

runs = visible_runs()
offered("run", [run.name for run in runs], "run")
summary = live.summarise(runs)
with watch_tab:
    run = watch.choose_run(runs) if runs else None
    live.poll_runs(summary, run)
    if watch_tab.open and run:
        watch.show_run(run)
    elif watch_tab.open:
        watch.show_beginning((corpus and corpus.origin.task) or DEFAULT_TASK)
if all_tab.open:
    with all_tab:
        show_overview(runs, run)
planner.finish()
