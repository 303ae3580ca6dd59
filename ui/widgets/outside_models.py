"""Adding Hugging Face models to the app, and setting their task prefix."""

import threading
from concurrent.futures import Future, wait
from dataclasses import replace

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.model.loaders import open_pretrained
from seqlens.model.pretrained import added_models, hub
from seqlens.model.pretrained.names import PretrainedName
from seqlens.search.translator import Translator
from ui.server.permissions import may_change
from ui.state import edit
from ui.state.departures import record_departure
from ui.widgets.messages import literal, show_error, show_note

_PLAN = "_download_plan"
_EXAMPLE = "google-t5/t5-small"


def add_model_button() -> None:
    if may_change() and st.button(
        "Add a model", icon=":material/add:", type="tertiary", size="small"
    ):
        _add_model_dialog()


def task_prefix_box(translator: Translator) -> None:
    """Show the box of a model's task prefix, if it has one. The prefix is part of its name."""
    prefix, name = getattr(translator.model, "task_prefix", None), translator.name
    if prefix is None or not (prefix or PretrainedName.parse(name).prefix is not None):
        return
    key = f"task-prefix-{name}"
    st.session_state[key] = prefix
    with st.container(horizontal=True, vertical_alignment="center", key="task-prefix"):
        st.caption("Task prefix", width="content")
        st.text_input(
            "Task prefix",
            max_chars=100,
            key=key,
            on_change=lambda: edit(
                model=added_models.with_prefix(name, st.session_state[key].strip())
            ),
            label_visibility="collapsed",
            width=280,
        )
        st.caption("The model reads this before your sentence.")


def offer_model(name: PretrainedName) -> None:
    """Look a model up, and ask before downloading it."""
    st.session_state.pop(_PLAN, None)
    _download_dialog(name)


@st.dialog("A full-size model")
def _download_dialog(name: PretrainedName) -> None:
    if not may_change():
        return
    try:
        if _PLAN not in st.session_state:
            _look_up(name)
        st.caption("It is downloaded once, works offline from then on, and opens in these pages.")
        _offer_download(st.session_state[_PLAN])
    except SeqlensError as error:
        show_error(error)


@st.dialog("Add a model")
def _add_model_dialog() -> None:
    if not may_change():
        show_note("Only whoever runs this server can add models.")
        return
    st.caption("A T5, Marian (opus-mt), BART, M2M100 or NLLB model, with safetensors weights.")
    with st.form("outside-model", border=False):
        place = st.text_input("Its name on Hugging Face, or its folder", placeholder=_EXAMPLE)
        columns = zip(st.columns(2), ("From language", "To language"), ("en", "fr"), strict=True)
        codes = [c.text_input(label, placeholder=usual).strip() for c, label, usual in columns]
        prefix = st.text_input(
            "Prefix, if it needs one",
            max_chars=100,
            placeholder="translate English to German:",
            help="The model reads it before every sentence. Left empty, the languages decide.",
        ).strip()
        is_asked = st.form_submit_button("Look it up", type="primary")
    try:
        if is_asked:
            name = PretrainedName.parse(place.strip() or _EXAMPLE)
            given = {"source": codes[0], "target": codes[1], "prefix": prefix}
            _look_up(replace(name, **{field: text for field, text in given.items() if text}))
        if plan := st.session_state.get(_PLAN):
            _offer_download(plan)
    except SeqlensError as error:
        show_error(error)
    _list_added()


def _look_up(name: PretrainedName) -> None:
    st.session_state.pop(_PLAN, None)
    if hub.local_folder(name):
        _add(name)
    with st.spinner("Asking huggingface.co"):
        st.session_state[_PLAN] = hub.plan_download(name)


def _offer_download(plan: hub.Download) -> None:
    size = f"{plan.size / 1e6:,.0f} MB"
    if plan.conversion:
        st.caption(
            f"Its weights are the Hub's own conversion to safetensors, in {plan.conversion}."
        )
    if st.button(literal(f"Download {plan.name.repository} ({size})"), icon=":material/download:"):
        _download(plan, size)
        del st.session_state[_PLAN]
        _add(plan.name)


def _download(plan: hub.Download, size: str) -> None:
    """Download in a daemon thread, which Ctrl-C ends, while the page's thread draws the bar."""
    work: Future[None] = Future()
    done = [0]

    def fetch() -> None:
        try:
            hub.download(plan, lambda count: done.__setitem__(0, count))
            work.set_result(None)
        except Exception as error:
            work.set_exception(error)

    threading.Thread(target=fetch, daemon=True).start()
    bar = st.progress(0.0)
    while wait([work], timeout=0.2).not_done:
        share = done[0] / max(1, plan.size)
        bar.progress(share, f"{share:.0%} of {size}")
    work.result()


def _add(name: PretrainedName) -> None:
    with st.spinner("Loading it"):
        model = open_pretrained(str(name))
    edit(model=added_models.add(name, model.data))
    st.rerun()


def _list_added() -> None:
    for name in added_models.added():
        if st.button(
            literal(name),
            key=f"remove-{name}",
            icon=":material/close:",
            icon_position="right",
            help="Take it off the list. Its files stay.",
            size="small",
        ):
            added_models.remove(name)
            record_departure(name, "removed")
            st.rerun()  # the whole page, which may be showing it
