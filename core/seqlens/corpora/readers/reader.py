"""Reading a whole corpus, a preview of it, or the lines of a plain file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from seqlens.corpora.corpus import Corpus, Pair, clean_pairs
from seqlens.corpora.readers import labels
from seqlens.corpora.readers.archives import unpack
from seqlens.corpora.readers.formats import open_table, plain_text, without_markup
from seqlens.corpora.readers.layout import find_layout, is_attribution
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
from seqlens.stopping import stop_if_unwanted
from seqlens.text.cleaning import clean

_PREVIEW_ROWS = 20
_ROWS_BETWEEN_CHECKS = 2000  # of whether a page still waits for them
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


class CorpusReader:
    """One file or two, whose layout has been found from the first rows. The rest is still unread.

    The rest can be read only once, as the file may be a pipe. A preview can follow that.
    """

    def __init__(self, paths: Sequence[Path], options: ReadOptions | None = None) -> None:
        self.name = " and ".join(Path(path).name for path in paths)
        self.options, self.found = options or ReadOptions(), Findings()
        self._table = open_table(paths, self.options, self.found)
        sample = list(islice(self._table.rows, SAMPLE_ROWS))
        self._layout = find_layout(self.name, self._table, sample, self.options, self.found)
        self._sample = sample[self._layout.start :]
        self._row_count = 0  # read so far

    @property
    def languages(self) -> tuple[str, str]:
        layout = self._layout
        source, target = (cell(layout.names, column) for column in (layout.source, layout.target))
        return labels.language(source), labels.language(target)

    def corpus(self) -> Corpus:
        """All the pairs, cleaned and without repeats."""
        return self._cleaned(self._all_pairs(), keep_repeats=False)

    def numbered_corpus(self) -> tuple[Corpus, Numbering]:
        """All the pairs, with their repeats, and the row that each came from."""
        numbered = list(self._all_pairs())
        # The blank lines that parallel files begin with are lines of the test set too.
        first = self._layout.start if self._table.parallel else 0
        kept = [first + number for number, pair in numbered if all(map(clean, pair))]
        return self._cleaned(numbered, keep_repeats=True), Numbering(kept, first + self._row_count)

    def has_more_pairs(self, most: int) -> bool:
        """Whether there are over `most` pairs. The rows after those are not parsed."""
        whole = (pair for _, pair in self._all_pairs() if all(map(str.strip, pair)))
        return any(islice(whole, most, None))

    def preview(self) -> Preview:
        found, layout = self.found, self._layout
        rows = list(islice(filter(filled, self._sample), _PREVIEW_ROWS))
        names = layout.names + [""] * (max([layout.width, *map(len, rows)]) - len(layout.names))
        source, target = (layout.source + 1, layout.target + 1)[:: -1 if self.options.swap else 1]
        pairs, _ = clean_pairs(pair for _, pair in self._numbered_pairs(self._sample))
        if not pairs and len(self._sample) + layout.start < SAMPLE_ROWS:
            found.doubts.append(f"No sentence pairs are in {self.name}.")
        return Preview(
            format=found.format,
            encoding=" and ".join(dict.fromkeys(found.encodings)) or None,
            separator=found.separator,
            header=layout.header is not None,
            columns=_distinct_titles(names),
            source_column=source,
            target_column=target,
            languages=self.languages,
            rows=[[clean(cell(row, column)) for column in range(len(names))] for row in rows],
            pairs=pairs[:_PREVIEW_ROWS],
            sheet=found.sheet,
            sheets=found.sheets,
            members=found.members,
            notes=found.notes,
            problem=found.doubts[0] if found.doubts else None,
        )

    def _cleaned(self, numbered: Iterable[tuple[int, Pair]], keep_repeats: bool) -> Corpus:
        pairs, dropped = clean_pairs((pair for _, pair in numbered), keep_repeats=keep_repeats)
        self.found.refuse_doubts()
        dropped += self.found.dropped
        if not pairs:
            counts = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
            reasons = f" ({counts})" if counts else ""
            raise SeqlensError(f"No sentence pairs are in {self.name}{reasons}.")
        return Corpus(self.name, pairs, dict(dropped), self.languages)

    def _all_pairs(self) -> Iterator[tuple[int, Pair]]:
        self.found.refuse_doubts()
        return self._numbered_pairs(chain(self._sample, self._table.rows))

    def _numbered_pairs(self, rows: Iterable[Row]) -> Iterator[tuple[int, Pair]]:
        source, target = self._layout.source, self._layout.target
        needed, width, header = max(source, target) + 1, self._layout.width, self._layout.header
        for number, row in enumerate(rows):
            self._row_count = max(self._row_count, number + 1)
            if number % _ROWS_BETWEEN_CHECKS == 0:
                stop_if_unwanted()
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
        """Whether a separator inside a sentence has shifted the cells, making a wrong pair."""
        chosen = None not in (self.options.source_column, self.options.target_column)
        if self.found.separator is None or (chosen and self.found.separator == "\t"):
            return False
        return any(text.strip() and not is_attribution(text) for text in row[self._layout.width :])


def read_corpus(paths: Sequence[Path], options: ReadOptions | None = None) -> Corpus:
    """The pairs of one file, or of a source file and a target file."""
    return CorpusReader(paths, options).corpus()


def preview(paths: Sequence[Path], options: ReadOptions | None = None) -> Preview:
    """What the reader makes of a file's first rows. It answers for an ambiguous file too."""
    return CorpusReader(paths, options).preview()


def read_lines(path: Path, encoding: str | None = None) -> tuple[list[str], list[str]]:
    """A text file's lines, blank ones included and not cleaned, and notes on what was guessed."""
    if encoding is not None:
        check_encoding(encoding)
    found = Findings()
    files = unpack(Path(path), None, found)
    if len(found.members) > 1:
        raise SeqlensError(f"{path} holds several files. Unpack it first.")
    return sentence_lines(files[0].name, plain_text(files[0], encoding, found), found)


def sentence_lines(name: str, text: str, found: Findings) -> tuple[list[str], list[str]]:
    """The lines of a text, or its cues or segments if it has such, and the notes on them."""
    text = without_markup(name, text, found)
    found.refuse_doubts()
    if looks_like_xml(text):
        raise SeqlensError(f"{name} is XML or HTML, not a text file with a sentence a line.")
    count_lines(text, name)
    left_out = [f"Left out of {name}, {why}: {count:,}." for why, count in found.dropped.items()]
    return list(lines(text)), [*found.notes, *left_out]


def _distinct_titles(names: list[str]) -> list[str]:
    """The columns' names. One that is blank or repeated gains its column's number."""
    return [
        clean(name) if name and names.count(name) == 1 else f"{clean(name) or 'column'} {number}"
        for number, name in enumerate(names, 1)
    ]
