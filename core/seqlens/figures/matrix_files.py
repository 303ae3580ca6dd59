"""Reading files of attention matrices: JSON, JSON Lines, or the text of Nematus and Sockeye."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from seqlens.errors import SeqlensError
from seqlens.figures.matrices import MAX_SIDE, AttentionMatrix, heatmap
from seqlens.text.subwords import END

MAX_MATRICES = 288  # a full wall
MAX_FILE_BYTES = 20_000_000
MAX_WEIGHTS = 1_000_000  # of all the files; what the largest one holds at full precision
_MAX_ROWS = MAX_MATRICES * (MAX_SIDE + 10)
_MAX_FAULTS = 5  # that are named one by one
# Our names first, then Nematus's and other usual ones.
_FIELDS = {
    "source_tokens": ("source_tokens", "source_sent", "src_tokens", "src"),
    "target_tokens": ("target_tokens", "target_sent", "tgt_tokens", "tgt"),
    "weights": ("weights", "matrix", "attention", "attn"),
}
# NumPy's .npy, a zip (.npz and torch's .pt), a pickle, HDF5 and safetensors.
_ARRAY = re.compile(rb'(?s)\x93NUMPY|PK\x03\x04|\x80[\x02-\x05]|\x89HDF|.{4}\0{4}\{"')
_NUMBERS = re.compile(r"[\d\s.,;eE+\[\]-]*\d[\s.,;\]]*")
_HEADER = re.compile(r"\s*\d+ *\|\|\|")
_SPACE = re.compile(r"\s*")


class Matrices(NamedTuple):
    """The matrices that can be drawn, and what is wrong with each of the others."""

    found: list[AttentionMatrix]
    faults: list[str]


def read_matrices(files: Iterable[tuple[str, bytes]], most: int = MAX_WEIGHTS) -> Matrices:
    """Read files, given as names and contents, that hold up to about `most` weights in all.

    A bad matrix or file is left out. It is an error only if no matrix remains.
    """
    found: list[AttentionMatrix] = []
    faults: list[str] = []
    for name, content in files:
        room = most - sum(len(m.source_tokens) * len(m.target_tokens) for m in found)
        try:
            entries = _entries(name, content, room)
        except SeqlensError as error:
            faults.append(str(error))
            continue
        for number, entry in enumerate(entries, 1):
            try:
                found.append(_matrix(entry))
            except SeqlensError as error:
                faults.append(f"Matrix {number} of {name}: {error}")
    if len(faults) > _MAX_FAULTS + 1:
        faults[_MAX_FAULTS:] = [f"{len(faults) - _MAX_FAULTS} more have faults too."]
    if not found:
        raise SeqlensError("\n".join(faults))
    return Matrices(found, faults)


def _entries(name: str, content: bytes, room: int) -> list[Any]:
    text = _text(name, content)
    is_nematus = bool(_HEADER.match(text))
    _check_size(name, text, room, is_nematus=is_nematus)
    entries = list(islice(_blocks(text) if is_nematus else _records(name, text), MAX_MATRICES + 1))
    if not entries:
        raise SeqlensError(f"{name} holds no matrices.")
    if len(entries) > MAX_MATRICES:
        raise SeqlensError(f"{name} holds more than {MAX_MATRICES} matrices, which is the limit.")
    return entries


def _text(name: str, content: bytes) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise SeqlensError(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    if _ARRAY.match(content):
        raise _without_tokens(name)
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise SeqlensError(f"{name} is not text in UTF-8. Save it as JSON in UTF-8.") from None


def _without_tokens(name: str) -> SeqlensError:
    return SeqlensError(
        f"{name} holds bare numbers, and a heatmap needs its tokens too. Load it in Python as "
        "weights, and save seqlens.heatmap(source_tokens, target_tokens, weights).to_dict() "
        "with json.dump."
    )


def _check_size(name: str, text: str, room: int, *, is_nematus: bool) -> None:
    """Refuse a file with too many numbers, before parsing multiplies its size by ten."""
    values, rows = (" \t", "\n") if is_nematus else (",", "[{")
    tokens = 2 * _MAX_ROWS
    if sum(map(text.count, values)) > room + tokens:
        raise SeqlensError(
            f"{name} holds too many weights: this figure has room for {max(room, 0):,}. "
            "Keep fewer or smaller matrices."
        )
    if sum(map(text.count, rows)) > _MAX_ROWS:
        raise SeqlensError(
            f"{name} holds too many rows: a figure takes {MAX_MATRICES} matrices of up to "
            f"{MAX_SIDE} tokens a side."
        )


def _records(name: str, text: str) -> Iterator[Any]:
    """The matrices of a JSON file.

    Each JSON value is a matrix, a list of them, or an object with that list as "matrices".
    """
    head = text[:1000].rpartition("\n")[0] or text[:1000]
    if _NUMBERS.fullmatch(head.rpartition("|||")[2]):  # also Marian's, which has no source
        raise _without_tokens(name)
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            stored, position = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            raise SeqlensError(f"{name} is not valid JSON, nor Nematus's text: {error}.") from None
        listed = stored.get("matrices", stored) if isinstance(stored, dict) else stored
        yield from listed if isinstance(listed, list) else [listed]


def _blocks(text: str) -> Iterator[str]:
    return filter(str.strip, re.split(r"(?m)^(?=\d+ *\|\|\|)", text))


def _from_nematus(block: str) -> dict[str, Any]:
    """One matrix of Nematus's text.

    A line "id ||| target ||| score ||| source ||| sizes", then a line for each target token.
    """
    header, *rows = filter(str.strip, block.split("\n"))
    if len(fields := header.split("|||")) < 5 or not rows:
        raise SeqlensError(
            "It needs a line “id ||| target ||| score ||| source ||| sizes”, then rows of weights."
        )
    weights = [row.split() for row in rows]
    source, target = fields[3].split(), fields[1].split()
    # These toolkits write the weights of the end token, but not the token.
    source += [END] * (len(weights[0]) == len(source) + 1)
    target += [END] * (len(weights) == len(target) + 1)
    return {"source_tokens": source, "target_tokens": target, "weights": weights}


def _matrix(entry: object) -> AttentionMatrix:
    record = _from_nematus(entry) if isinstance(entry, str) and _HEADER.match(entry) else entry
    record = record if isinstance(record, dict) else {}
    parts = [
        next((record[key] for key in keys if record.get(key) is not None), None)
        for keys in _FIELDS.values()
    ]
    source, target, weights = parts
    if source is None or target is None or weights is None:
        raise SeqlensError(f"It must be an object with {', '.join(_FIELDS)}.")
    names = {name: str(record.get(name) or "") for name in ("model", "source")}
    return heatmap(source, target, weights, **names)
