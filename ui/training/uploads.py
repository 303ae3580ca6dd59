"""A user's own files: what the reader makes of them, and the user's corrections."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlens.corpora import readers
from seqlens.corpora.readers import MAX_BYTES, MAX_PAIRS, SEPARATORS, Preview, ReadOptions
from seqlens.errors import SeqlensError
from seqlens.runs.failures import explain
from seqlens.runs.training_corpus import TrainingCorpus, read_training_corpus
from ui.server.permissions import may_change
from ui.state import bound, offered
from ui.training.state import PAIRS_TAB
from ui.widgets.corpus_jobs import read_in_pool, wait_for_pool
from ui.widgets.files import DETECT, Files, format_corrections, on_disk
from ui.widgets.messages import show_error, show_note, show_table
from ui.widgets.uploads import upload_box
from ui.widgets.wording import in_page_words

_FORMATS = (
    "Upload one file of pairs, or a source file and a target file with a sentence a line.\n"
    "TSV, CSV, Anki and Tatoeba exports, JSON, JSON Lines, Parquet, xlsx, TMX, XLIFF, PO and "
    "subtitles are read, also zipped or gzipped: "
    f"up to {MAX_BYTES // 10**6} MB unpacked and {MAX_PAIRS:,} pairs."
)


def uploaded_corpus(preview: DeltaGenerator) -> TrainingCorpus | None:
    files = upload_box("Sentence pairs", lambda: {"tr_tab": PAIRS_TAB}) if may_change() else []
    with preview:
        if not files:
            show_note(_FORMATS)
            return None
        try:
            return _read(files)
        except SeqlensError as error:
            show_error(error)
        except OSError as error:
            show_error(explain(error))
        return None


def _read(files: Files) -> TrainingCorpus | None:
    upload = "".join(file.id for file in files)
    with st.container(horizontal=True):
        options = format_corrections()
    first, second = (st.container(horizontal=True, vertical_alignment="bottom") for _ in range(2))
    options = _part_corrections(files, upload, options, first)
    with second:
        options = _column_corrections(options, _preview(upload, options, files))
    found = _preview(upload, options, files)
    st.text(_describe(found))
    for note in found.notes:
        show_note(note)
    if found.problem or len(found.columns) > 2:
        with st.expander("The first rows, with all columns", expanded=bool(found.problem)):
            show_table(found.columns, found.rows[:6])
    key = "pairs", upload, options
    corpus = found.problem or read_in_pool(key, partial(_corpus, options, files))
    if isinstance(corpus, str):
        raise SeqlensError(corpus)
    return corpus


def _part_corrections(
    files: Files, upload: str, options: ReadOptions, place: DeltaGenerator
) -> ReadOptions:
    """The options with the user's choice of file in an archive, and of sheet in a workbook."""
    members = _preview(upload, options, files).members
    if len(members) > 1:
        offered("member", members)
        member = place.selectbox("File in the archive", members, **DETECT, **bound("member"))
        options = options.replace(member=member)
    sheets = _preview(upload, options, files).sheets
    if len(sheets) > 1:
        offered("sheet", sheets)
        sheet = place.selectbox("Sheet", sheets, **DETECT, **bound("sheet"))
        options = options.replace(sheet=sheet)
    return options


def _column_corrections(options: ReadOptions, found: Preview) -> ReadOptions:
    titles = {str(number): title for number, title in enumerate(found.columns, 1)}

    def column(name: str, label: str, detected: int) -> int | None:
        offered(name, titles)
        number = st.selectbox(
            label,
            list(titles),
            index=None,
            format_func=titles.__getitem__,
            placeholder=titles.get(str(detected)),
            **bound(name),
        )
        return int(number) if number else None

    return options.replace(
        source_column=column("source_column", "Source column", found.source_column),
        target_column=column("target_column", "Target column", found.target_column),
        swap=st.toggle("Swap direction", **bound("swap")),
    )


def _describe(found: Preview) -> str:
    names = {mark: name for name, mark in SEPARATORS.items()}
    separator = found.separator and f"separated by {names.get(found.separator, found.separator)}"
    facts = found.format, found.encoding, separator, "with a header" * found.header
    return f"Read as {', '.join(filter(None, facts))}."


@st.cache_resource(max_entries=32, ttl="1h", show_spinner=False, hash_funcs={ReadOptions: repr})
def _preview(upload: str, options: ReadOptions, _files: Files) -> Preview:
    with on_disk(_files) as paths:
        return wait_for_pool(("preview", upload, options), partial(readers.preview, paths, options))


def _corpus(options: ReadOptions, files: Files) -> TrainingCorpus | str:
    """The pairs, or why there are none: a fault at the end of a large file is cached too."""
    try:
        with on_disk(files) as paths:
            return read_training_corpus([str(path) for path in paths], options)
    except SeqlensError as error:
        return in_page_words(error)
