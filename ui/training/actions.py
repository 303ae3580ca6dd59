"""What can be done to a run: stop, resume, try, export, share, rename, delete; and importing."""

from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seqlens.errors import SeqlensError
from seqlens.model.registry import list_models
from seqlens.runs.archive import MAX_BYTES, export_model, export_run, import_run
from seqlens.runs.library import MAX_NAME, delete_run, rename_run
from seqlens.runs.privacy import is_open_to_visitors, is_private, set_shared
from seqlens.runs.queue import resume_run
from seqlens.runs.run import Run, Status
from seqlens.training.store import load_measurements
from ui.navigation import page_file
from ui.server.models import fine_tunable_models, get_translator
from ui.server.permissions import may_change
from ui.state import current, edit, query_of
from ui.state.departures import record_departure
from ui.training.parts import try_change
from ui.training.state import RUN_TAB, TrainState
from ui.widgets.messages import literal
from ui.widgets.uploads import inlet_key, take_files, upload_megabytes


def run_actions(run: Run, status: Status) -> None:
    locked = not may_change()
    # Both always stand, or the second half of a double click on Stop would land on Resume.
    st.button(
        "Stop",
        disabled=locked or not status.active or run.stop_requested(),
        on_click=partial(try_change, run.request_stop),
    )
    st.button(
        "Resume",
        disabled=locked or not _can_resume(run, status),
        on_click=partial(try_change, partial(resume_run, run)),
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
        if locked:
            return
        _export_buttons(run)
        if is_private(run):
            _share_button(run)
        if status.active:
            st.caption("Stop the run to rename or delete it.")
        else:
            _rename_form(run)
            _delete_form(run)


def import_box() -> None:
    key = inlet_key("tr_import")
    st.file_uploader(
        "Import a model or a run that was exported as a zip",
        "zip",
        key=key,
        max_upload_size=upload_megabytes(MAX_BYTES),
        disabled=not may_change(),
        on_change=partial(_import_new, key),
    )


def _can_resume(run: Run, status: Status) -> bool:
    return run.exists() and not (status.active or (status.state == "finished" and _is_whole(run)))


def _export_buttons(run: Run) -> None:
    button = partial(st.download_button, mime="application/zip", on_click="ignore", width="stretch")
    button(
        "Export the model",
        partial(export_model, run),
        f"{run.name}.zip",
        disabled=_model_name(run) not in fine_tunable_models(),
    )
    if run.exists():
        name = f"{run.name}-with-corpus.zip"
        button("Export with its corpus, to resume", partial(export_run, run), name)


def _share_button(run: Run) -> None:
    is_shared = is_open_to_visitors(run)
    st.button(
        "Stop sharing" if is_shared else "Share with visitors",
        on_click=partial(try_change, partial(set_shared, run, is_shared=not is_shared)),
        width="stretch",
    )
    st.caption("Sharing shows visitors its model, three of its sentences and its word counts.")


def _is_whole(run: Run) -> bool:
    """Whether a run's model and log can be read. If not, resuming writes them again."""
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
        record_departure(run.name, "renamed", name)
        edit(run=name, tr_overlay=tuple(name if old == run.name else old for old in overlay))

    with st.form(f"{key}-form", border=False):
        st.text_input("New name", run.name, max_chars=MAX_NAME, key=key)
        st.form_submit_button("Rename", on_click=partial(try_change, rename), width="stretch")


def _delete_form(run: Run) -> None:
    key = f"tr_sure-{run.name}"

    def delete() -> None:
        if st.session_state.get(key):
            delete_run(run)
            record_departure(run.name, "deleted")
            others = tuple(name for name in current(TrainState).tr_overlay if name != run.name)
            edit(run=None, tr_overlay=others)

    sure = st.checkbox(literal(f"Delete {run.name} and its model for good"), key=key)
    st.button("Delete", disabled=not sure, on_click=partial(try_change, delete), width="stretch")


def _import_new(key: str) -> None:
    for file in take_files(key):
        try_change(partial(_import, file))


def _import(file: UploadedFile) -> None:
    edit(run=import_run(file, file.name).name, tr_tab=RUN_TAB)
