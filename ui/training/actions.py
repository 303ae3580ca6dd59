"""What can be done to a run: stop, resume, try, rename, export, delete; and importing one."""

from functools import partial

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.model.registry import list_models
from seqlens.runs.archive import MAX_BYTES, export_run, import_run
from seqlens.runs.library import MAX_NAME, delete_run, rename_run
from seqlens.runs.queue import resume_run
from seqlens.runs.run import Run, Status
from seqlens.training.store import load_measurements
from ui.messages import literal
from ui.models import get_translator
from ui.navigation import page_file
from ui.permissions import may_change
from ui.state import current, edit, query_of
from ui.training.parts import change
from ui.training.state import RUN_TAB, TrainState

_IMPORTS = "_train_imports"


def run_actions(run: Run, status: Status) -> None:
    locked = not may_change()
    # Both always stand, or the second half of a double click on Stop would land on Resume.
    st.button(
        "Stop",
        disabled=locked or not status.active or run.stop_requested(),
        on_click=partial(change, run.request_stop),
    )
    st.button(
        "Resume",
        disabled=locked or status.active or (status.state == "finished" and _is_whole(run)),
        on_click=partial(change, partial(resume_run, run)),
    )
    model = _model_name(run)
    st.page_link(
        page_file("translate"),
        label="Translate with it",
        icon=":material/arrow_forward:",
        disabled=model is None,
        query_params=query_of(model=model),
    )
    with st.popover("More", disabled=locked, key=f"tr_more-{run.name}"):
        st.download_button(
            "Export as a zip",
            b"" if locked else partial(export_run, run),  # the zip holds the owner's corpus
            f"{run.name}.zip",
            "application/zip",
            on_click="ignore",
            disabled=locked,
            width="stretch",
        )
        if status.active:
            st.caption("Stop the run to rename or delete it.")
        else:
            _rename_form(run)
            _delete_form(run)


def import_box() -> None:
    key = f"tr_import-{st.session_state.get(_IMPORTS, 0)}"  # a new key empties the box
    st.file_uploader(
        "Import a run that was exported as a zip",
        "zip",
        key=key,
        max_upload_size=MAX_BYTES // 10**6,
        disabled=not may_change(),
        on_change=partial(change, partial(_import, key)),
    )


def _is_whole(run: Run) -> bool:
    """If not, resuming writes the model and the log again."""
    try:
        return bool(get_translator(_model_name(run) or "") and load_measurements(run.folder))
    except SeqlensError:
        return False


def _model_name(run: Run) -> str | None:
    return next((listing.name for listing in list_models() if listing.folder == run.folder), None)


def _rename_form(run: Run) -> None:
    key = f"tr_rename-{run.name}"

    def rename() -> None:
        name, overlay = rename_run(run, st.session_state[key]).name, current(TrainState).tr_overlay
        edit(run=name, tr_overlay=tuple(name if old == run.name else old for old in overlay))

    with st.form(f"{key}-form", border=False):
        st.text_input("New name", run.name, max_chars=MAX_NAME, key=key)
        st.form_submit_button("Rename", on_click=partial(change, rename), width="stretch")


def _delete_form(run: Run) -> None:
    key = f"tr_sure-{run.name}"

    def delete() -> None:
        if st.session_state.get(key):
            delete_run(run)
            others = tuple(name for name in current(TrainState).tr_overlay if name != run.name)
            edit(run=None, tr_overlay=others)

    sure = st.checkbox(literal(f"Delete {run.name} and its model for good"), key=key)
    st.button("Delete", disabled=not sure, on_click=partial(change, delete), width="stretch")


def _import(key: str) -> None:
    if file := st.session_state.get(key):
        st.session_state[_IMPORTS] = st.session_state.get(_IMPORTS, 0) + 1
        run = import_run(file, file.name)
        edit(run=run.name, tr_tab=RUN_TAB)
