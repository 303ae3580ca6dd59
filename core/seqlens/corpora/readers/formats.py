"""Telling the formats apart, by content first, as names often mislead."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path, PurePosixPath

from seqlens.corpora.readers import campaigns, labels
from seqlens.corpora.readers.archives import File, unpack
from seqlens.corpora.readers.delimited import read_delimited
from seqlens.corpora.readers.gettext import looks_like_gettext, read_gettext
from seqlens.corpora.readers.options import ReadOptions
from seqlens.corpora.readers.parquet import read_parquet
from seqlens.corpora.readers.plain_text import count_lines, decode, lines
from seqlens.corpora.readers.records import looks_like_json, read_json
from seqlens.corpora.readers.subtitles import paired_cues, read_cues, subtitle_format
from seqlens.corpora.readers.table import Findings, Row, Table
from seqlens.corpora.readers.tmx import read_tmx
from seqlens.corpora.readers.workbook import read_workbook
from seqlens.corpora.readers.xliff import looks_like_xliff, read_xliff
from seqlens.corpora.readers.xml_stream import looks_like_xml
from seqlens.errors import SeqlensError


def open_table(paths: Sequence[Path], options: ReadOptions, found: Findings) -> Table:
    """The rows of one file or two, in whichever format they are."""
    if len(paths) not in (1, 2):
        raise SeqlensError(
            f"A corpus is one file, or a source and a target file; not {len(paths)}."
        )
    files = [file for path in paths for file in unpack(Path(path), options.member, found)]
    if len(files) > 2:
        raise SeqlensError("These archives hold more than two files. Unpack them first.")
    if len(files) == 2:
        return _read_sides(files, options, found, chosen=len(paths) == 2)
    (file,) = files
    if file.is_zip:
        return read_workbook(file, options, found)
    if file.is_parquet:
        return read_parquet(file, found)
    return _read_text(file, options, found)


def _read_text(file: File, options: ReadOptions, found: Findings) -> Table:
    text = decode(file, options.encoding, found)
    if not text or text.isspace():
        raise SeqlensError(f"{file.name} is empty.")
    if options.separator is None:
        if subtitle_format(text):
            found.doubts.append(f"{file.name} holds subtitles. Add those of the other language.")
            found.format = "subtitles"
            return Table(([cue.text] for cue in read_cues(file.name, text)), [_side_name(file)])
        if looks_like_xliff(text):
            return read_xliff(file.name, text, found)
        if looks_like_xml(text) or (file.suffix == ".tmx" and text.lstrip().startswith("<")):
            return read_tmx(file.name, text, found)
        if looks_like_gettext(text):
            return read_gettext(file.name, text, found)
        named_json = file.suffix in (".json", ".jsonl", ".ndjson")
        if looks_like_json(text) or (
            named_json and text.lstrip().startswith(("{", "[", "```", "//"))
        ):
            return read_json(file.name, text, found)
    return read_delimited(file.name, text, options, found)


def plain_text(file: File, encoding: str | None, found: Findings) -> str:
    """The text of a file that must not be a workbook."""
    if file.is_zip:
        raise SeqlensError(f"{file.name} is a workbook, not a text file with a sentence a line.")
    return decode(file, encoding, found)


def without_markup(name: str, text: str, found: Findings) -> str:
    """A sentence on each line, out of subtitles or the wrapping of evaluation campaigns."""
    if subtitle_format(text):
        found.notes.append(f"Each cue of {name} was read as one line.")
        return "".join(f"{cue.text}\n" for cue in read_cues(name, text))
    if campaigns.is_segmented(text):
        found.notes.append(f"Only the <seg> texts of {name} were read.")
        return "".join(f"{segment}\n" for segment in campaigns.segments(text))
    if not campaigns.has_talk_tags(text):
        return text
    count, kept = count_lines(text, name), campaigns.without_talk_tags(lines(text))
    found.dropped |= {campaigns.TAG_LINE: count - len(kept)}  # once for both files
    return "".join(f"{line}\n" for line in kept)


def _read_sides(files: list[File], options: ReadOptions, found: Findings, *, chosen: bool) -> Table:
    """The rows of a source and a target file, `chosen` by the user or found in an archive."""
    if all(file.is_parquet for file in files):
        raise SeqlensError(_both_whole(files))
    texts = [plain_text(file, options.encoding, found) for file in files]
    if all(map(subtitle_format, texts)):
        found.format = "subtitles"
        source, target = map(read_cues, (file.name for file in files), texts)
        rows = iter(paired_cues(source, target, found))
    else:
        found.format = "parallel text"
        if not chosen:
            found.notes.append(f"{files[0].name} and {files[1].name} were paired line by line.")
        plain = [without_markup(f.name, text, found) for f, text in zip(files, texts, strict=True)]
        rows = _paired_lines(files, plain, found)
    names = [_side_name(file) for file in files]
    return Table(islice(rows, options.skip_rows + bool(options.header), None), names, parallel=True)


def _both_whole(files: list[File]) -> str:
    return (
        f"{files[0].name} and {files[1].name} each look like a whole corpus, not one side of it. "
        "Give one of them."
    )


def _paired_lines(files: list[File], texts: list[str], found: Findings) -> Iterator[Row]:
    counts = [count_lines(text, file.name) for text, file in zip(texts, files, strict=True)]
    # Blank lines at the end of the longer file shift nothing.
    longer = texts[counts.index(max(counts))]
    if counts[0] != counts[1] and count_lines(longer.rstrip(), "") > min(counts):
        found.doubts.append(
            f"{files[0].name} has {counts[0]:,} lines and {files[1].name} has {counts[1]:,}. "
            "Parallel files need one line each for every pair."
        )
    if all(_is_table(file, text) for file, text in zip(files, texts, strict=True)):
        found.doubts.insert(0, _both_whole(files))
    for file, text in zip(files, texts, strict=True):
        if has_columns(list(islice(lines(text), 100))):
            found.doubts.append(
                f"The lines of {file.name} have tabs, so it holds more than one side. Give it "
                "alone, or keep one of its columns."
            )
    return map(list, zip_longest(*map(lines, texts), fillvalue=""))


def has_columns(text_lines: Sequence[str]) -> bool:
    """Whether most lines have a tab within them, as a stray one in a sentence does not explain."""
    written = [line.strip() for line in text_lines if line.strip()]
    return 2 * sum("\t" in line for line in written) > len(written)


def _is_table(file: File, text: str) -> bool:
    head = [line.strip() for line in islice(lines(text), 100)]
    marks = "\t,;" if file.suffix == ".csv" else "\t"
    is_delimited = any(sum(mark in line for line in head) > 0.9 * len(head) for mark in marks)
    return is_delimited or looks_like_json(text) or looks_like_xml(text)


def _side_name(file: File) -> str:
    """A column name for a file: its language if it is named like train.de, or else its name."""
    name = re.sub(r"\.(txt|srt|vtt|ass|ssa|sbv)$", "", PurePosixPath(file.name).name)
    return labels.language(name.replace("_", ".").rpartition(".")[2]) or file.name
