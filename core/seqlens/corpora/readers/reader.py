"""The ways in: a whole corpus, a preview of it, and the lines of a plain file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from seqlens.corpora.corpus import Corpus, Pair, clean_pairs
from seqlens.corpora.readers import labels
from seqlens.corpora.readers.archives import unpack
from seqlens.corpora.readers.formats import open_table, plain_text, without_markup
from seqlens.corpora.readers.layout import Layout, find_layout, is_attribution
from seqlens.corpora.readers.options import (
    MAX_PAIRS,
    SAMPLE_ROWS,
    ReadOptions,
    check_encoding,
    too_many_rows,
)
from seqlens.corpora.readers.plain_text import count_lines, lines
from seqlens.corpora.readers.table import Findings, Row, cell, filled
from seqlens.corpora.readers.xml_stream import looks_like_xml
from seqlens.errors import SeqlensError
from seqlens.text.cleaning import clean

_PREVIEW_ROWS = 20
# What a failed formula leaves in a workbook, and in a CSV file that is saved from it.
_CELL_ERRORS = frozenset(
    "#NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM! #N/A #GETTING_DATA #SPILL! #CALC! #FIELD! "  # noqa: SIM905
    "#BLOCKED! #CONNECT! #BUSY! #UNKNOWN! #ERROR!".split()
)


@dataclass(frozen=True)
class Preview:
    """What the reader makes of a file, for a user to confirm or correct with `ReadOptions`."""

    format: str
    encoding: str | None  # None for a workbook; two, joined by " and ", if parallel files differ
    separator: str | None  # None for a format that has none
    header: bool  # whether a row was taken as the header
    columns: list[str]  # distinct names to show
    source_column: int  # counted from 1, as in ReadOptions, and before `swap`
    target_column: int
    languages: tuple[str, str]
    rows: list[Row]  # the first ones, with a cell for every column
    pairs: list[Pair]  # the first ones, as `read_corpus` would give them
    sheet: str | None  # the one read
    sheets: list[str]  # of a workbook
    members: list[str]  # of an archive
    notes: list[str]  # guesses worth a look
    problem: str | None  # why `read_corpus` would refuse, as far as the first rows tell


class Numbering(NamedTuple):
    """Where pairs stood in their file, so that other files can be matched line by line."""

    kept: Sequence[int]  # the row of each pair, from 0 below any header
    rows: int  # also those that were left out


def read_corpus(paths: Sequence[Path], options: ReadOptions | None = None) -> Corpus:
    """The pairs of one file, or of a source file and a target file."""
    return _corpus(_Opened(paths, options or ReadOptions()))


def preview(paths: Sequence[Path], options: ReadOptions | None = None) -> Preview:
    """What the reader makes of a file.

    Parses only the first rows, and also answers for a file that is ambiguous.
    """
    return _preview(_Opened(paths, options or ReadOptions()))


def read_with_preview(
    paths: Sequence[Path], options: ReadOptions | None = None, *, keep_repeats: bool = False
) -> tuple[Corpus, Preview]:
    """The corpus and its preview from one pass, as a pipe can be read only once."""
    opened = _Opened(paths, options or ReadOptions())
    return _corpus(opened, keep_repeats), _preview(opened)


def read_numbered(
    paths: Sequence[Path], options: ReadOptions | None = None
) -> tuple[Corpus, Preview, Numbering]:
    """`read_with_preview` with repeats, and the row that each pair came from."""
    opened = _Opened(paths, options or ReadOptions())
    _refuse_doubts(opened.found)
    numbered = list(opened.numbered_pairs(chain(opened.sample, opened.rest)))
    corpus = _cleaned(opened, (pair for _, pair in numbered), keep_repeats=True)
    kept = [opened.first_row + n for n, pair in numbered if all(map(clean, pair))]
    return corpus, _preview(opened), Numbering(kept, opened.first_row + opened.row_count)


def has_more_pairs(paths: Sequence[Path], options: ReadOptions, most: int) -> bool:
    """Whether over `most` pairs are in the files. The rows after those are not parsed."""
    opened = _Opened(paths, options)
    _refuse_doubts(opened.found)
    pairs = opened.pairs(chain(opened.sample, opened.rest))
    return any(islice((pair for pair in pairs if all(map(str.strip, pair))), most, None))


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """The lines of a text file, blank ones included, not cleaned."""
    return read_lines_with_notes(path, encoding)[0]


def read_lines_with_notes(path: Path, encoding: str | None = None) -> tuple[list[str], list[str]]:
    """`read_lines`, and what was guessed or left out."""
    if encoding is not None:
        check_encoding(encoding)
    found = Findings()
    files = unpack(Path(path), None, found)
    if len(found.members) > 1:
        raise SeqlensError(f"{path} holds several files. Unpack it first.")
    text = plain_text(files[0], encoding, found)
    return _sentence_lines(files[0].name, text, found)


def text_lines_with_notes(name: str, text: str) -> tuple[list[str], list[str]]:
    """`read_lines_with_notes`, for text that comes from no file."""
    found = Findings()
    return _sentence_lines(name, without_markup(name, text, found), found)


def _sentence_lines(name: str, text: str, found: Findings) -> tuple[list[str], list[str]]:
    _refuse_doubts(found)
    if looks_like_xml(text):
        raise SeqlensError(f"{name} is XML or HTML, not a text file with a sentence a line.")
    count_lines(text, name)
    left_out = [f"Left out of {name}, {why}: {count:,}." for why, count in found.dropped.items()]
    return list(lines(text)), [*found.notes, *left_out]


def _corpus(opened: "_Opened", keep_repeats: bool = False) -> Corpus:
    _refuse_doubts(opened.found)
    return _cleaned(opened, opened.pairs(chain(opened.sample, opened.rest)), keep_repeats)


def _cleaned(opened: "_Opened", rows: Iterable[Pair], keep_repeats: bool) -> Corpus:
    pairs, dropped = clean_pairs(rows, keep_repeats=keep_repeats)
    _refuse_doubts(opened.found)
    dropped += opened.found.dropped
    if not pairs:
        counts = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
        raise SeqlensError(
            f"No sentence pairs are in {opened.name}{f' ({counts})' if counts else ''}."
        )
    return Corpus(opened.name, pairs, dict(dropped), opened.languages)


def _preview(opened: "_Opened") -> Preview:
    found, layout = opened.found, opened.layout
    rows = list(islice(filter(filled, opened.sample), _PREVIEW_ROWS))
    names = layout.names + [""] * (max([layout.width, *map(len, rows)]) - len(layout.names))
    source, target = (layout.source + 1, layout.target + 1)[:: -1 if opened.options.swap else 1]
    pairs = clean_pairs(opened.pairs(opened.sample))[0][:_PREVIEW_ROWS]
    if not pairs and len(opened.sample) + layout.start < SAMPLE_ROWS:
        found.doubts.append(f"No sentence pairs are in {opened.name}.")
    return Preview(
        format=found.format,
        encoding=" and ".join(dict.fromkeys(found.encodings)) or None,
        separator=found.separator,
        header=layout.header is not None,
        columns=[
            clean(name)
            if name and names.count(name) == 1
            else f"{clean(name) or 'column'} {number}"
            for number, name in enumerate(names, 1)
        ],
        source_column=source,
        target_column=target,
        languages=opened.languages,
        rows=[[clean(cell(row, column)) for column in range(len(names))] for row in rows],
        pairs=pairs,
        sheet=found.sheet,
        sheets=found.sheets,
        members=found.members,
        notes=found.notes,
        problem=found.doubts[0] if found.doubts else None,
    )


def _refuse_doubts(found: Findings) -> None:
    if found.doubts:
        raise SeqlensError(found.doubts[0])


class _Opened:
    """A table whose layout has been found from its first rows, with the rest still unread."""

    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self.name = " and ".join(Path(path).name for path in paths)
        self.options, self.found = options, Findings()
        table = open_table(paths, options, self.found)
        sample = list(islice(table.rows, SAMPLE_ROWS))
        self.layout: Layout = find_layout(self.name, table, sample, options, self.found)
        self.sample, self.rest = sample[self.layout.start :], table.rows
        self.row_count = 0  # read so far
        # The blank lines that parallel files begin with are lines of the test set too.
        self.first_row = self.layout.start if table.parallel else 0

    @property
    def languages(self) -> tuple[str, str]:
        names = self.layout.names
        return labels.language(cell(names, self.layout.source)), labels.language(
            cell(names, self.layout.target)
        )

    def pairs(self, rows: Iterable[Row]) -> Iterator[Pair]:
        return (pair for _, pair in self.numbered_pairs(rows))

    def numbered_pairs(self, rows: Iterable[Row]) -> Iterator[tuple[int, Pair]]:
        source, target = self.layout.source, self.layout.target
        needed, width, header = max(source, target) + 1, self.layout.width, self.layout.header
        for number, row in enumerate(rows):
            self.row_count = max(self.row_count, number + 1)
            if number >= MAX_PAIRS and (filled(row) or number > MAX_PAIRS + 100):
                raise too_many_rows(self.name)
            if not any(row) or (not row[0].strip() and not filled(row)):
                continue
            if len(row) < needed:
                self.found.dropped["missing column"] += 1
            elif row == header:
                self.found.dropped["repeated header"] += 1
            elif len(row) > width and self._has_stray_separator(row):
                self.found.dropped["more columns than the other rows"] += 1
            elif row[source] in _CELL_ERRORS or row[target] in _CELL_ERRORS:
                self.found.dropped["spreadsheet error, such as #REF!"] += 1
            else:
                yield number, (row[source], row[target])

    def _has_stray_separator(self, row: Row) -> bool:
        """A separator inside a sentence shifts the cells, which would make a wrong pair."""
        chosen = None not in (self.options.source_column, self.options.target_column)
        if self.found.separator is None or (chosen and self.found.separator == "\t"):
            return False
        return any(text.strip() and not is_attribution(text) for text in row[self.layout.width :])
