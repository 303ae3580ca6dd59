"""Readers for the files of the catalogue, each in the form that its makers gave it."""

import csv
import gzip
import json
import re
import zipfile
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from seqlens.corpora.corpus import Pair

_FLORES_WORDS = 20
_XPERSONA_DIALOGUES = [number for number in range(601) if number not in (22, 273)]  # translated


def read_anki(paths: Sequence[Path]) -> list[list[Pair]]:
    with zipfile.ZipFile(paths[0]) as archive:
        rows = [line.split("\t") for line in _lines(archive.read("fra-eng/fra.txt"))]
    return [[(row[0], row[1]) for row in rows]]


def read_tatoeba(paths: Sequence[Path]) -> list[list[Pair]]:
    rows = [line.split("\t") for line in _lines(paths[0].read_bytes())]
    return [[(row[3], row[1]) for row in rows]]


def read_multi30k(paths: Sequence[Path]) -> list[list[Pair]]:
    sides = [_lines(gzip.decompress(path.read_bytes())) for path in paths]
    return [list(zip(*sides[first : first + 2], strict=True)) for first in (0, 2, 4)]


def read_names(paths: Sequence[Path]) -> list[list[Pair]]:
    rows = [line.split("\t") for line in _lines(paths[0].read_bytes())]
    return [[(row[0], row[1]) for row in rows]]


def read_line_by_line(paths: Sequence[Path]) -> list[list[Pair]]:
    """Pairs from files that come in twos: sources, then their targets."""
    sides = [_lines(path.read_bytes()) for path in paths]
    sources, targets = chain(*sides[::2]), chain(*sides[1::2])
    return [list(zip(sources, targets, strict=True))]


def read_flores(paths: Sequence[Path]) -> list[list[Pair]]:
    """A test split alone, of the sentences that are short enough for a small model."""
    (pairs,) = read_line_by_line(paths)
    return [[], [], [pair for pair in pairs if len(pair[0].split()) <= _FLORES_WORDS]]


def read_chatbot(paths: Sequence[Path]) -> list[list[Pair]]:
    return [[(row["Q"], row["A"]) for row in csv.DictReader(_lines(paths[0].read_bytes()))]]


def read_xpersona(paths: Sequence[Path]) -> list[list[Pair]]:
    """XPersona's turns. Its English dialogues were dealt in turn to the two Korean files."""
    english, *korean = (json.loads(path.read_bytes()) for path in paths)
    pairs = []
    for place, number in enumerate(_XPERSONA_DIALOGUES[: sum(map(len, korean))]):
        sides = english[number]["dialogue"], korean[place % 2][place // 2]["dialogue"]
        turns = zip(chain(*sides[0]), chain(*sides[1]), strict=False)
        pairs += [(_as_written(left, right), right) for left, right in turns]
    return [pairs]


def _as_written(tokenised: str, korean: str) -> str:
    """XPersona's English is in lower case, with spaces before its marks and often no last one."""
    text = re.sub(r" ([,.?!])", r"\1", tokenised.strip())
    text = re.sub(r"(?:^|(?<=[.?!] ))[a-z]|\bi\b", lambda found: found[0].upper(), text)
    stop = "?" if korean.rstrip().endswith("?") else "."
    return text + stop if text[-1:].isalnum() else text


def _lines(content: bytes) -> list[str]:
    return content.decode("utf-8-sig").removesuffix("\n").split("\n")
