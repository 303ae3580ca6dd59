"""JSON and JSON Lines, in the shapes that Hugging Face, pandas and people write."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import Any

from seqlens.corpora.readers.labels import is_header
from seqlens.corpora.readers.options import MAX_COLUMNS, MAX_PAIRS, too_many_rows
from seqlens.corpora.readers.plain_text import count_lines, lines
from seqlens.corpora.readers.table import Findings, Table, from_records
from seqlens.errors import SeqlensError

# Numbers stay as they were written; pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
_SPACE = re.compile(r"[\s\ufeff]*")
_BETWEEN_RECORDS = re.compile(r"[}\]]\s*+,\s*+[\[{]")
_FAULTS = (ValueError, RecursionError)
_MAX_DEPTH = 4


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*[\[{]\s*["{\d]|\[\s*"[^"\t]*"\s*,)', text))


def read_json(name: str, text: str, found: Findings) -> Table:
    text = _without_wrapping(text)
    if _is_json_lines(text):
        found.format = "JSON Lines"
        count_lines(text, name)
        return _table(_line_values(text, found), found)
    found.format = "JSON"
    if next(islice(_BETWEEN_RECORDS.finditer(text), MAX_PAIRS, None), None):
        raise too_many_rows(name)
    values = _values(name, text)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0], dict) and not re.match(r"\s*\[", text):
        return _object_table(name, first[0], found)
    if len(first) == 2 and all(isinstance(value, str) for value in first):
        return _table(iter([[*first, *islice(values, MAX_COLUMNS)]]), found)
    return _table(chain(first, values), found)


def json_values(name: str, text: str) -> Iterator[Any]:
    """The items of an array, or the value of each line. None may be lost, so damage is refused."""
    text = _without_wrapping(text)
    if not _is_json_lines(text):
        yield from _values(name, text)
        return
    for number, line in enumerate(lines(text), 1):
        if (value := _parse(line)) is not None:
            yield value
        elif line.strip():
            raise SeqlensError(f"Line {number:,} of {name} is not a valid JSON record.")


def _without_wrapping(text: str) -> str:
    """The text without comments at its top or a Markdown fence. Its line numbers stay."""
    if top := re.match(r"(?:\s*+(?://|```).*+)++", text):
        return "\n" * top[0].count("\n") + text[top.end() :].rstrip().removesuffix("```")
    return text


def _is_json_lines(text: str) -> bool:
    head = list(islice(filter(str.strip, lines(text)), 2))
    return len(head) == 2 and isinstance(_parse(head[0]), dict | list)


def _parse(line: str) -> Any:
    try:
        return _DECODER.decode(line.lstrip("\ufeff").rstrip(", "))
    except _FAULTS:
        return None


def _line_values(text: str, found: Findings) -> Iterator[Any]:
    for line in filter(str.strip, lines(text)):
        if (value := _parse(line)) is None:
            found.dropped["line that is not valid JSON"] += 1
        else:
            yield value


def _values(name: str, text: str) -> Iterator[Any]:
    """The items of an array one at a time, or the values that follow each other in the file."""

    def skip(position: int) -> int:
        return match.end() if (match := _SPACE.match(text, position)) else position

    position = skip(0)
    in_array = text.startswith("[", position)
    position = skip(position + in_array)
    try:
        while not text.startswith("]", position) if in_array else position < len(text):
            value, position = _DECODER.raw_decode(text, position)
            yield value
            position = skip(position)
            position = skip(position + text.startswith(",", position))
        if in_array and skip(position + 1) < len(text):
            raise json.JSONDecodeError("Extra data", text, skip(position + 1))
    except json.JSONDecodeError as error:
        raise SeqlensError(
            f"{name} is not valid JSON at line {error.lineno:,}, column {error.colno:,}: "
            f"{error.msg.removesuffix(' at').lower()}."
        ) from None
    except RecursionError:
        raise SeqlensError(f"{name} is nested too deeply to be a corpus.") from None


def _object_table(name: str, whole: dict[str, Any], found: Findings, depth: int = 0) -> Table:
    """The table in one JSON object: a wrapper, columns, records by id, a dictionary or a record."""
    nested = {key: value for key, value in whole.items() if isinstance(value, list | dict)}
    if max(map(len, [whole, *nested.values()])) > MAX_PAIRS:
        raise too_many_rows(name)
    if tables := [key for key, value in nested.items() if _is_table(value)]:
        key = max(tables, key=lambda key: len(nested[key]))
        if len(tables) > 1:
            found.notes.append(f"{name} holds {len(tables)} lists; the longest, {key!r}, was read.")
        table = _table(iter(nested[key]), found)
        names = whole.get("columns")
        return Table(table.rows, list(map(_text, names))) if isinstance(names, list) else table
    columns = {key: value for key, value in nested.items() if _is_column(value)}
    if 2 <= len(columns) <= MAX_COLUMNS:
        return _column_table(name, columns, found)
    if (
        len(nested) == 1
        and depth < _MAX_DEPTH
        and isinstance(inner := next(iter(nested.values())), dict)
    ):
        return _object_table(name, inner, found, depth + 1)
    if nested:
        return _table(iter(nested.values()), found)
    if len(whole) <= MAX_COLUMNS and is_header(list(whole)):
        return _table(iter([whole]), found)
    return Table(([key, _text(value)] for key, value in whole.items()), ["keys", "values"])


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _is_column(value: Any) -> bool:
    return bool(value) and (isinstance(value, list) or all(map(str.isdecimal, value)))


def _column_table(name: str, columns: dict[str, Any], found: Findings) -> Table:
    if all(isinstance(column, dict) for column in columns.values()):
        index = dict.fromkeys(chain.from_iterable(columns.values()))
        rows = ([_text(column.get(key)) for column in columns.values()] for key in index)
        return Table(rows, list(columns))
    if len({len(column) for column in columns.values()}) > 1:
        found.doubts.append(f"The lists in {name} differ in length, so they cannot be paired.")
    return Table((list(map(_text, row)) for row in zip_longest(*columns.values())), list(columns))


def _table(values: Iterator[Any], found: Findings) -> Table:
    def usable() -> Iterator[Any]:
        for value in values:
            if isinstance(value, dict | list):
                yield value
            else:
                found.dropped["value that is not a pair"] += 1
                if found.dropped.total() > MAX_PAIRS:
                    raise too_many_rows("The file")

    records = usable()
    first = list(islice(records, 1))
    if first and isinstance(first[0], list):
        rows = (row if isinstance(row, list) else row.values() for row in chain(first, records))
        return Table([_text(value) for value in islice(row, MAX_COLUMNS)] for row in rows)
    return from_records(map(flattened, chain(first, records)))


def flattened(record: Any, prefix: str = "", depth: int = 0) -> dict[str, str]:
    """A nested record as one level. Keys are joined by dots, but "translation" is left out."""
    if isinstance(record, dict) and record.keys() == {"language", "translation"}:
        languages, texts = record["language"], record["translation"]
        if isinstance(languages, list) and isinstance(texts, list):  # the Hub's, for many languages
            return dict(zip(map(_text, languages), map(_text, texts), strict=False))
    flat: dict[str, str] = {}
    for key, value in record.items() if isinstance(record, dict) else enumerate(record, 1):
        if isinstance(value, dict | list) and depth < _MAX_DEPTH:
            inner = prefix if key == "translation" else f"{prefix}{key}."
            flat |= flattened(value, inner, depth + 1)
        else:
            flat[f"{prefix}{key}"] = _text(value)
    return flat


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
