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
from streamlit.runtime.uploaded_file_manager import UploadedFile

from seqlens.corpora.downloads import RemoteFile, download
from seqlens.corpora.readers import ENCODINGS, MAX_PAIRS, SEPARATORS, ReadOptions
from ui.messages import literal

DETECT: dict[str, Any] = {"index": None, "placeholder": "Detect"}
_YES_NO = {True: "yes", False: "no"}

Files = Sequence[UploadedFile]


@contextmanager
def on_disk(files: Files) -> Iterator[list[Path]]:
    """The reader takes paths, and its messages give their names."""
    with tempfile.TemporaryDirectory(prefix="seqlens-") as folder:
        paths = []
        for number, file in enumerate(files):
            name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", file.name)[-60:].strip(". ") or "upload"
            paths.append(Path(folder, str(number), name))
            paths[-1].parent.mkdir()
            paths[-1].write_bytes(file.getvalue())
        yield paths


def format_corrections(upload: str) -> ReadOptions:
    """Widgets that overrule the detection, in the container that is open, for one `upload`."""

    def choice(label: str, options: Sequence[Any], **more: Any) -> Any:
        return st.selectbox(label, options, key=f"{label}-{upload}", **DETECT, **more)

    return ReadOptions(
        encoding=choice("Encoding", ENCODINGS, accept_new_options=True),
        separator=choice("Separator", list(SEPARATORS), accept_new_options=True),
        quoted=choice("Quoted cells", list(_YES_NO), format_func=_YES_NO.get),
        header=choice("Header row", list(_YES_NO), format_func=_YES_NO.get),
        skip_rows=st.number_input("Rows to skip", 0, MAX_PAIRS, key=f"skip-{upload}"),
    )


def download_all(files: Sequence[RemoteFile], place: DeltaGenerator) -> None:
    """With a progress bar in `place`."""

    def show(file: RemoteFile, done: int, total: int | None) -> None:
        text = literal(f"{file.path}: {done / 1e6:.1f} MB")
        place.progress(min(1.0, done / total) if total else 0.0, text)

    for file in files:
        show(file, 0, None)
        download(file, partial(show, file))
