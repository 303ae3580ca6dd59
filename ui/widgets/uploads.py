"""Uploaded files. The server keeps them, and a page's record names them by unguessable ids."""

import threading
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

import streamlit as st
from cachetools import LRUCache
from pydantic import Field
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seqlens.corpora.readers import MAX_BYTES, MAX_PAIRS
from ui.state import BelongsTo, ViewState, current, edit
from ui.state.session import substitute
from ui.widgets.messages import literal

_OF_THE_FILES = BelongsTo("files")
_HELD, _TAKEN = "_held_uploads", "_taken_uploads"

_Text = Annotated[str | None, _OF_THE_FILES]
_YesNo = Annotated[bool | None, _OF_THE_FILES]


class Upload(NamedTuple):
    id: str
    name: str
    content: bytes


class UploadState(ViewState):
    """The files, and the user's corrections to how they are read."""

    files: tuple[str, ...] = Field((), max_length=2)
    encoding: _Text = None
    separator: _Text = None
    quoted: _YesNo = None
    header: _YesNo = None
    skip: Annotated[int, _OF_THE_FILES] = Field(0, ge=0, le=MAX_PAIRS, title="rows to skip")
    member: _Text = None
    sheet: Annotated[str | None, BelongsTo("files", "member")] = None
    source_column: Annotated[str | None, BelongsTo("files", "member", "sheet")] = None
    target_column: Annotated[str | None, BelongsTo("files", "member", "sheet")] = None
    swap: Annotated[bool, _OF_THE_FILES] = False


_recent: LRUCache[str, Upload] = LRUCache(2 * MAX_BYTES, lambda upload: len(upload.content) + 1000)
_lock = threading.Lock()


def upload_box(label: str, also: Callable[[], dict[str, Any]] = dict) -> list[Upload]:
    """One file of pairs, or a source file and a target file. `also` changes with an upload."""
    is_second = bool(current(UploadState).files)
    label = "The translations, if they are in a file of their own" if is_second else label
    return files_box(label, "files", 2, also)


def files_box(
    label: str,
    field: str,
    most: int,
    also: Callable[[], dict[str, Any]] = dict,
    *,
    max_bytes: int = MAX_BYTES,
) -> list[Upload]:
    """Up to `most` files of `max_bytes` each, whose ids are a `field` of the page's record."""
    key = inlet_key(field)
    uploads = held_files(field)
    if len(uploads) < most:
        st.file_uploader(
            label,
            accept_multiple_files=True,
            key=key,
            max_upload_size=upload_megabytes(max_bytes),
            on_change=lambda: _keep_uploads(key, field, most, also()),
        )
    for upload in uploads:
        st.button(
            literal(upload.name),
            key=f"remove-{upload.id}",
            on_click=edit,
            kwargs={field: tuple(other.id for other in uploads if other is not upload)},
            icon=":material/close:",
            icon_position="right",
            help="Remove this file",
            size="small",
        )
    return uploads


def upload_megabytes(max_bytes: int) -> int:
    """The limit that a box states and holds to: its reader's, unless the server's is lower."""
    return min(max_bytes // 10**6, int(st.get_option("server.maxUploadSize")))


def inlet_key(name: str) -> str:
    """The key of an upload box. It changes once files are taken, which empties the box."""
    return f"inlet-{name}-{len(st.session_state.get(_TAKEN, ()))}"


def take_files(key: str) -> list[UploadedFile]:
    """A box's files, each only once. A browser sends them again until it hears of the new box."""
    taken: set[str] = st.session_state.setdefault(_TAKEN, set())
    given = st.session_state.get(key) or []
    files = [f for f in (given if isinstance(given, list) else [given]) if f.file_id not in taken]
    taken.update(file.file_id for file in files)
    return files


def _keep_uploads(key: str, field: str, most: int, changes: dict[str, Any]) -> None:
    if not (files := [Upload(f.file_id, f.name, f.getvalue()) for f in take_files(key)]):
        return
    st.session_state.setdefault(_HELD, {}).update((upload.id, upload) for upload in files)
    ids = (*getattr(current(ViewState), field), *(upload.id for upload in files))
    edit(**{field: ids[:most]}, **changes)
    if len(ids) > most:
        limit = "Two files at most are read, a source and a target"
        limit = limit if field == "files" else f"The limit is {most} file{'s' * (most > 1)}"
        substitute(f"{limit}. The others were left out.")


def held_files(field: str) -> list[Upload]:
    """The uploads that `field` names. The session holds them; a shared cache outlasts reloads."""
    ids: Sequence[str] = getattr(current(ViewState), field)
    held: dict[str, Upload] = st.session_state.setdefault(_HELD, {})
    with _lock:
        held |= {i: _recent[i] for i in ids if i in _recent}
        _recent.update((i, held[i]) for i in ids if i in held)
    if not held.keys() >= set(ids):
        note = "The files of this link are no longer on the server. Upload them again."
        substitute(note, **{field: ()})
        return []
    return [held[i] for i in ids]
