"""A system's translations in JSON or JSON Lines, and the field that holds them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from seqlens.corpora.readers import labels
from seqlens.corpora.readers.options import MAX_COLUMNS, MAX_PAIRS, SAMPLE_ROWS, too_many_rows
from seqlens.corpora.readers.records import json_values, looks_like_json
from seqlens.corpora.readers.table import listing
from seqlens.errors import SeqlensError

_HYPOTHESIS = re.compile(r"(?i)hyp(s|o|othes[ie]s)?(\.text)?")
_MADE = re.compile(r"(?i)(^|[\W_])(mt|pred(s|ict\w*)?|outputs?|generated|hyp\w*)($|[\W_])")
_SOURCE_OR_NAME = re.compile(
    r"(?i)(^|[\W_])(source|src|input|prompt|original|typed|tokens|model|system|lp)s?$|^(source|src)"
)
_REFERENCE = re.compile(r"(?i)(^|[\W_])(ref|reference|gold|label|expected)s?($|[\W_\d])")
_TARGET = re.compile(r"(?i)(target|tgt|trg)(_text)?")
_NUMBER = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?")
_MAX_DEPTH = 4


def holds_json(name: str, lines: Sequence[str]) -> bool:
    head = "\n".join(lines[:20]).lstrip()
    is_named = re.search(r"(?i)\.(jsonl?|ndjson)\b", name)
    return looks_like_json(head) or bool(is_named and head.startswith(("[", "{", '"')))


def json_translations(name: str, text: str) -> tuple[list[str], list[str]]:
    """The translations in JSON strings, records or columns, and notes on how they were found."""
    values = list(islice(json_values(name, text), MAX_PAIRS + 1))
    if len(values) == 1 and isinstance(values[0], dict):
        values = _unwrapped(values[0])
    if len(values) > MAX_PAIRS:
        raise too_many_rows(name)
    if not values:
        return [], []
    records = [dict(islice(_fields(value), MAX_COLUMNS)) for value in values]
    field = _chosen_field(name, records[:SAMPLE_ROWS])
    notes = [f"{name}: the field {listing([field])} was read."] * bool(field)
    ids = [record.get("id", record.get("idx", "")) for record in records]
    if all(re.fullmatch(r"[0-9]{1,9}", number) for number in ids):
        # Only the numbers of lines tell an order: other ids are the test set's own.
        numbers = list(map(int, ids))
        first = min(1, *numbers)
        if sorted(numbers) == list(range(first, first + len(ids))) != numbers:
            records = [record for _, record in sorted(zip(numbers, records, strict=True))]
            notes.append(f"{name}: its records were put in the order of their ids.")
    return [record.get(field, "") for record in records], notes


def _unwrapped(whole: dict[str, Any]) -> list[Any]:
    """The records of a file that is one object."""
    if whole and all(re.fullmatch(r"[0-9]{1,9}", key) for key in whole):
        return [whole[key] for key in sorted(whole, key=int)]
    lists = {key: value for key, value in whole.items() if isinstance(value, list)}
    if not lists or "source" in whole.keys() - lists.keys():
        return [whole]
    count = max(map(len, lists.values()))
    columns = {key: value for key, value in lists.items() if len(value) == count}
    if len(columns) == 1 and count and isinstance((only := next(iter(columns.values())))[0], dict):
        return only
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _fields(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    """The texts and numbers of a record, under their keys joined by dots."""
    if isinstance(value, str):
        yield path, value
    elif depth < _MAX_DEPTH and isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, f"{path}.{key}" if path else key, depth + 1)
    elif depth < _MAX_DEPTH and isinstance(value, list) and value:
        # Several strings without a space are one text's tokens, and not an n-best list.
        are_tokens = all(isinstance(item, str) and " " not in item for item in value)
        if not are_tokens or len(value) == 1:
            yield from _fields(value[0], path, depth + 1)


def _chosen_field(name: str, records: Sequence[dict[str, str]]) -> str:
    fields = list(dict.fromkeys(field for record in records for field in record))
    possible = [
        field
        for field in fields
        if not (labels.is_aside(field) or _SOURCE_OR_NAME.search(field) or _REFERENCE.search(field))
        if not all(_NUMBER.fullmatch(record.get(field) or "0") for record in records)
    ]
    if any(map(_MADE.search, possible)):  # beside a prediction, the target is the reference
        possible = [field for field in possible if not _TARGET.fullmatch(field)]
    possible = list(filter(_HYPOTHESIS.fullmatch, fields)) or possible
    if len(possible) == 1 or fields == [""]:
        return (possible or fields)[0]
    if possible:
        raise SeqlensError(
            f"Which field of {name} is the translation: {listing(possible)}? "
            'Name it "hypothesis", or leave the others out.'
        )
    has = f" It has {listing(fields)}." * bool(fields)
    raise SeqlensError(f'{name} has no field of translations, such as "hypothesis".{has}')
