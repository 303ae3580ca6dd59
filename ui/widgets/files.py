"""Corpus files that come in through a page: uploads, and downloads from the catalogue."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlens.corpora.downloads import RemoteFile, download
from seqlens.corpora.readers import ENCODINGS, MAX_PAIRS, SEPARATORS, ReadOptions
from ui.state import bound, current
from ui.widgets.messages import literal
from ui.widgets.uploads import Upload, UploadState

DETECT: dict[str, Any] = {"index": None, "placeholder": "Detect"}
_YES_NO = {True: "yes", False: "no"}

Files = Sequence[Upload]


@contextmanager
def on_disk(files: Files) -> Iterator[list[Path]]:
    """Write uploads to temporary files under their own names, which the reader's messages quote."""
    with tempfile.TemporaryDirectory(prefix="seqlens-") as folder:
        paths = []
        for number, file in enumerate(files):
            name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", file.name)[-60:].strip(". ") or "upload"
            paths.append(Path(folder, str(number), name))
            paths[-1].parent.mkdir()
            paths[-1].write_bytes(file.content)
        yield paths


def format_corrections() -> ReadOptions:
    """Widgets that overrule the detection, in the container that is open."""
    state, yes_no = current(UploadState), {"format_func": _YES_NO.get, **DETECT}

    def open_choice(name: str, usual: Sequence[str]) -> str | None:
        options = dict.fromkeys(filter(None, (*usual, getattr(state, name))))
        chosen = st.selectbox(
            name.capitalize(), list(options), accept_new_options=True, **DETECT, **bound(name)
        )
        return chosen or None

    return ReadOptions(
        encoding=open_choice("encoding", ENCODINGS),
        separator=open_choice("separator", list(SEPARATORS)),
        quoted=st.selectbox("Quoted cells", list(_YES_NO), **yes_no, **bound("quoted")),
        header=st.selectbox("Header row", list(_YES_NO), **yes_no, **bound("header")),
        skip_rows=st.number_input("Rows to skip", 0, MAX_PAIRS, **bound("skip")),
    )


def download_all(files: Sequence[RemoteFile], place: DeltaGenerator) -> None:
    """Download the files, with a progress bar in `place`."""

    def show(file: RemoteFile, done: int, total: int | None) -> None:
        text = literal(f"{file.path}: {done / 1e6:.1f} MB")
        place.progress(min(1.0, done / total) if total else 0.0, text)

    for file in files:
        show(file, 0, None)
        download(file, partial(show, file))
