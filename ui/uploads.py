"""Uploaded files. The server keeps them, and a page's record names them by unguessable ids."""

import threading
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple

import streamlit as st
from cachetools import LRUCache
from pydantic import Field

from seqlens.corpora.readers import MAX_BYTES, MAX_PAIRS
from ui.messages import literal
from ui.state import BelongsTo, ViewState, current, edit
from ui.state.session import substitute

_OF_THE_FILES = BelongsTo("files")
_HELD, _INLETS = "_held_uploads", "_upload_inlets"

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
    label: str, field: str, most: int, also: Callable[[], dict[str, Any]] = dict
) -> list[Upload]:
    """Up to `most` files, whose ids are a `field` of the page's record."""
    key = f"inlet-{field}-{st.session_state.setdefault(_INLETS, 0)}"
    uploads = held_files(field)
    if len(uploads) < most:
        st.file_uploader(
            label,
            accept_multiple_files=True,
            key=key,
            on_change=lambda: _take(key, field, most, also()),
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


def _take(key: str, field: str, most: int, changes: dict[str, Any]) -> None:
    st.session_state[_INLETS] += 1  # a new key empties the box
    files = [Upload(f.file_id, f.name, f.getvalue()) for f in st.session_state.get(key) or ()]
    st.session_state.setdefault(_HELD, {}).update((upload.id, upload) for upload in files)
    ids = (*getattr(current(ViewState), field), *(upload.id for upload in files))
    edit(**{field: ids[:most]}, **changes)
    if len(ids) > most:
        limit = "Two files at most are read, a source and a target"
        limit = limit if field == "files" else f"The limit is {most} file{'s' * (most > 1)}"
        substitute(f"{limit}. The others were left out.")


def held_files(field: str) -> list[Upload]:
    """A session holds its own files. The shared cache carries them over a reload."""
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
