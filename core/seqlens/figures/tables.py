"""The numbers behind a figure, as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def for_view(numbers: Iterable[float]) -> list[float]:
    """Numbers rounded to the digits of a 32-bit float, which keeps their JSON short."""
    return [round(number, 8) for number in numbers]


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Rows as CSV, with the byte order mark without which Excel garbles UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([_as_cell(value) for value in row] for row in rows)
    return "\ufeff" + text.getvalue()


def _as_cell(value: object) -> object:
    # A leading apostrophe keeps "=1+1" from being run as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
