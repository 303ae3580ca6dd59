"""Excel workbooks (xlsx)."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from typing import Any

from seqlens.corpora.readers.archives import File
from seqlens.corpora.readers.options import SAMPLE_ROWS, ReadOptions
from seqlens.corpora.readers.table import Findings, Row, Table, filled, listing
from seqlens.errors import Advice, SeqlensError

_MAX_COLUMNS = 64  # every row is padded to this width
_STRICT = b"http://purl.oclc.org/ooxml/"
_NAMESPACES = {
    b"spreadsheetml/main": b"spreadsheetml/2006/main",
    b"officeDocument/relationships": b"officeDocument/2006/relationships",
}


def read_workbook(file: File, options: ReadOptions, found: Findings) -> Table:
    from openpyxl import load_workbook

    found.format = "xlsx"
    with _reporting_damage(file.name), warnings.catch_warnings(action="ignore"):
        book = load_workbook(
            _transitional(file.content), read_only=True, data_only=True, keep_links=False
        )
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        found.sheets = list(sheets)
        title = found.sheet = options.sheet or _fullest(file.name, sheets, found)
    if title not in sheets:
        raise SeqlensError(f"{file.name} has no sheet {title!r}. It has {listing(found.sheets)}.")
    return Table(islice(_rows(file.name, sheets[title]), options.skip_rows, None))


def _transitional(content: bytes) -> io.BytesIO:
    """The workbook with the usual namespaces. openpyxl lacks those of Excel's Strict Open XML."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if _STRICT not in archive.read("xl/workbook.xml"):
            return io.BytesIO(content)
        with zipfile.ZipFile(converted := io.BytesIO(), "w") as copy:
            for name in archive.namelist():
                part = archive.read(name)
                for strict, usual in _NAMESPACES.items():
                    part = part.replace(
                        _STRICT + strict, b"http://schemas.openxmlformats.org/" + usual
                    )
                copy.writestr(name, part)
    return converted


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except SeqlensError:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise
        raise SeqlensError(f"{name} is damaged, or is not a workbook that can be read.") from None


def _fullest(name: str, sheets: dict[str, Any], found: Findings) -> str:
    """The visible sheet with the most rows to pair, so that a cover sheet is passed over."""
    sizes = {
        title: sum(filled(row) > 1 for row in islice(_rows(name, sheet), SAMPLE_ROWS))
        for title, sheet in sheets.items()
        if sheet.sheet_state == "visible"
    }
    best = max(sizes, key=sizes.__getitem__)
    if others := [title for title, size in sizes.items() if size and title != best]:
        guess = f"The sheet {best!r} was read, and not {listing(others)}."
        found.notes.append(Advice(guess, "sheet"))
    return best


def _rows(name: str, sheet: Any) -> Iterator[Row]:
    with _reporting_damage(name):
        sheet.reset_dimensions()  # many programs write a wrong size
        for row in sheet.iter_rows(max_col=_MAX_COLUMNS, values_only=True):
            width = 0 if row.count(None) == len(row) else len(row)
            while width and row[width - 1] is None:
                width -= 1
            yield [_text(value) for value in row[:width]]


def _text(value: object) -> str:
    if isinstance(value, str):
        from openpyxl.utils.escape import unescape

        return unescape(value) if "_x" in value else value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(value)
