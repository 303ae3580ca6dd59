"""What every format is read into: a stream of rows, and what was learnt on the way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from seqlens.corpora.readers.options import MAX_COLUMNS, SAMPLE_ROWS
from seqlens.errors import SeqlensError

Row = list[str]


@dataclass
class Findings:
    """What was learnt in opening a file. A doubt stops reading, but not a preview."""

    format: str = ""
    encodings: list[str] = field(default_factory=list)
    separator: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    members: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

    def refuse_doubts(self) -> None:
        if self.doubts:
            raise SeqlensError(self.doubts[0])


@dataclass(frozen=True)
class Table:
    """A stream of rows, with what is known about its columns."""

    rows: Iterator[Row]
    names: Row | None = None  # where the format names its columns, so that no row is a header
    ignored: frozenset[int] = frozenset()  # columns that the file declares not to be sentences
    parallel: bool = False  # the columns are two files, the source first


def from_records(records: Iterator[dict[str, str]]) -> Table:
    """A table with a column for each key of the first records, ordered as in the fullest one."""
    sample = list(islice(records, SAMPLE_ROWS))
    keys = (key for record in sorted(sample, key=len, reverse=True) for key in record)
    names = list(dict.fromkeys(keys))[:MAX_COLUMNS]
    rows = ([record.get(name, "") for name in names] for record in chain(sample, records))
    return Table(rows, names)


def cell(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def filled(row: Row) -> int:
    return sum(bool(text.strip()) for text in row)


def listing(items: Sequence[str], limit: int = 6) -> str:
    """A user's texts, short enough for a message and free of control characters."""
    shown = [repr(item if len(item) <= 40 else item[:39] + "…") for item in items[:limit]]
    return ", ".join(shown) + (f" and {len(items) - limit:,} more" if len(items) > limit else "")
