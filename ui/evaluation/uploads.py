"""A user's own test file, with corrections to how it is read."""

from functools import partial
from typing import Any

import streamlit as st

from seqlens.corpora.readers import MAX_BYTES, CorpusReader, ReadOptions
from seqlens.errors import SeqlensError
from seqlens.evaluation.testsets import EvaluationSet, read_test_file
from ui.server.permissions import LOCKED, may_change
from ui.state import bound
from ui.widgets.corpus_jobs import wait_for_pool
from ui.widgets.files import Files, format_corrections, on_disk
from ui.widgets.messages import show_note
from ui.widgets.uploads import upload_box, upload_megabytes

MAX_SENTENCES = 100_000


def uploaded_set() -> EvaluationSet | None:
    if not may_change():
        show_note(LOCKED)
        return None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        files = upload_box(f"A file of pairs, or of source sentences: up to {MAX_SENTENCES:,}")
        with st.popover("How to read it", disabled=not files):
            options = _corrections()
    if not files:
        show_note(
            "Upload TSV, CSV, JSON, JSON Lines, Parquet, TMX, XLIFF or xlsx; or two files, of "
            f"subtitles or with a sentence on each line. The limits are {MAX_SENTENCES:,} "
            f"sentences and {upload_megabytes(MAX_BYTES)} MB a file. Every line is scored, "
            "repeated or not."
        )
        return None
    data, notes = _cached("".join(file.id for file in files), options, files)
    for note in notes:
        show_note(note)
    source, references = data.examples[0]
    st.text(f"The first source: {source[:200]}\nIts reference: {references[0][:200]}")
    return data


def _corrections() -> ReadOptions:
    def typed(name: str, label: str, hint: str = "Detect") -> str | None:
        return st.text_input(label, placeholder=hint, **bound(name, "")) or None

    swap = st.toggle("Swap source and target", **bound("swap"))
    left, right = st.columns(2)
    with left:
        options = format_corrections()
    with right:
        parts: dict[str, Any] = {
            "source_column": typed("source_column", "Source column", "Name or number"),
            "target_column": typed("target_column", "Target column", "Name or number"),
            "sheet": typed("sheet", "Sheet"),
            "member": typed("member", "File in the archive"),
        }
    return options.replace(swap=swap, **parts)


# Not in the shared cache, where the largest test set and its result would push each other out.
@st.cache_resource(
    max_entries=4, ttl="1h", show_spinner="Reading the file", hash_funcs={ReadOptions: repr}
)
def _cached(upload: str, options: ReadOptions, _files: Files) -> tuple[EvaluationSet, list[str]]:
    return wait_for_pool(("test set", upload, options), partial(_read, _files, options))


def _read(files: Files, options: ReadOptions) -> tuple[EvaluationSet, list[str]]:
    with on_disk(files) as paths:
        if CorpusReader(paths, options).has_more_pairs(MAX_SENTENCES):
            raise SeqlensError(
                f"{files[0].name} has more than {MAX_SENTENCES:,} sentences, which is this "
                "page's limit. The command seqlens evaluate takes more."
            )
        return read_test_file(paths, options)
