"""A user's own files: what the reader makes of them, and the user's corrections."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlens.corpora import readers
from seqlens.corpora.readers import MAX_BYTES, MAX_PAIRS, SEPARATORS, Preview, ReadOptions
from seqlens.errors import SeqlensError
from seqlens.runs.failures import explain
from seqlens.runs.training_corpus import TrainingCorpus, read_training_corpus
from ui.controls import set_state
from ui.files import DETECT, Files, format_corrections, on_disk
from ui.messages import show_error, show_note
from ui.permissions import may_change
from ui.training.parts import PAIRS_TAB, TAB_KEY, show_table

_FORMATS = (
    "Upload one file of pairs, or a source file and a target file with a sentence a line.\n"
    "TSV, CSV, Anki and Tatoeba exports, JSON, JSON Lines, TMX and xlsx are read, also zipped or "
    f"gzipped: up to {MAX_BYTES // 10**6} MB unpacked and {MAX_PAIRS:,} pairs."
)


def uploaded_corpus(preview: DeltaGenerator) -> TrainingCorpus | None:
    files = st.file_uploader(
        "Sentence pairs",
        accept_multiple_files=True,
        key="tr_files",
        on_change=partial(set_state, **{TAB_KEY: PAIRS_TAB}),
        disabled=not may_change(),
        label_visibility="collapsed",
    )
    with preview:
        if not files or not may_change():
            show_note(_FORMATS)
            return None
        try:
            return _read(files)
        except (SeqlensError, OSError) as error:
            show_error(explain(error))
            return None


def _read(files: Files) -> TrainingCorpus:
    if len(files) > 2:
        raise SeqlensError(f"There are {len(files)} files. Keep one, or a source and a target.")
    upload = "".join(file.file_id for file in files)  # corrections belong to one upload
    with st.container(horizontal=True):
        options = format_corrections(upload)
    first, second = (st.container(horizontal=True, vertical_alignment="bottom") for _ in range(2))
    options = _part_corrections(files, upload, options, first)
    with second:
        options = _column_corrections(upload, options, _preview(upload, options, files))
    found = _preview(upload, options, files)
    st.text(_describe(found))
    for note in found.notes:
        show_note(note)
    if found.problem or len(found.columns) > 2:
        with st.expander("The first rows, with all columns", expanded=bool(found.problem)):
            show_table(found.columns, found.rows[:6])
    corpus = found.problem or _material(upload, options, files)
    if isinstance(corpus, str):
        raise SeqlensError(corpus)
    return corpus


def _part_corrections(
    files: Files, upload: str, options: ReadOptions, place: DeltaGenerator
) -> ReadOptions:
    """The file within an archive, then the sheet within a workbook."""
    members = _preview(upload, options, files).members
    if len(members) > 1:
        member = place.selectbox("File in the archive", members, key=f"member-{upload}", **DETECT)
        options = options.replace(member=member)
    sheets = _preview(upload, options, files).sheets
    if len(sheets) > 1:
        sheet = place.selectbox("Sheet", sheets, key=f"sheet-{upload}{options.member}", **DETECT)
        options = options.replace(sheet=sheet)
    return options


def _column_corrections(upload: str, options: ReadOptions, found: Preview) -> ReadOptions:
    def column(label: str, detected: int) -> int | None:
        return st.selectbox(
            label,
            range(1, len(found.columns) + 1),
            index=None,
            format_func=lambda number: found.columns[number - 1],
            placeholder=found.columns[detected - 1],
            key=f"{label}-{upload}-{hash(tuple(found.columns))}",
        )

    return options.replace(
        source_column=column("Source column", found.source_column),
        target_column=column("Target column", found.target_column),
        swap=st.toggle("Swap direction", key=f"swap-{upload}"),
    )


def _describe(found: Preview) -> str:
    names = {mark: name for name, mark in SEPARATORS.items()}
    separator = found.separator and f"separated by {names.get(found.separator, found.separator)}"
    facts = found.format, found.encoding, separator, "with a header" * found.header
    return f"Read as {', '.join(filter(None, facts))}."


@st.cache_resource(max_entries=32, ttl="1h", show_spinner=False, hash_funcs={ReadOptions: repr})
def _preview(upload: str, options: ReadOptions, _files: Files) -> Preview:
    with on_disk(_files) as paths:
        return readers.preview(paths, options)


@st.cache_resource(
    max_entries=2, ttl="1h", show_spinner="Reading all pairs", hash_funcs={ReadOptions: repr}
)
def _material(upload: str, options: ReadOptions, _files: Files) -> TrainingCorpus | str:
    """Or why there is none: a fault at the end of a large file is worth remembering too."""
    try:
        with on_disk(_files) as paths:
            return read_training_corpus([str(path) for path in paths], options)
    except SeqlensError as error:
        return str(error)
