"""The data of the drawings that several slides use."""

from collections.abc import Iterable, Sequence
from typing import Any

from seqlens.equations.basics import Array
from seqlens.lecture.case import Panel
from seqlens.text.words import piece_label

Cell = dict[str, Any]

ASKED: Cell = {"text": "?", "tone": "asked"}
_IN_A_CELL = 16  # numbers of a vector


def chip(token: str, tone: str = "", note: str = "") -> Cell:
    return {"text": piece_label(token), "tone": tone, "note": note}


def plain(text: object) -> Cell:
    return {"text": str(text).replace("-", "−"), "tone": "plain"}


def rounded(vector: Array) -> list[float]:
    return [round(number, 4) for number in vector.tolist()]


def first_numbers(vector: Array) -> Cell:
    return {"values": rounded(vector[:_IN_A_CELL])}


def units(chips: Iterable[Cell], vectors: Iterable[Array]) -> list[Cell]:
    """The cells of a network's drawing, each with its token."""
    return [{"token": c, **first_numbers(v)} for c, v in zip(chips, vectors, strict=True)]


def table(*rows: tuple[str, Iterable[Cell | None]]) -> Panel:
    return {"kind": "table", "rows": [{"label": name, "cells": [*cells]} for name, cells in rows]}


def bars(title: str, rows: Iterable[Cell], length: int = 260, room: int = 620) -> Panel:
    """`length` is that of a whole bar, and `room` the width at which a label wraps."""
    return {"kind": "bars", "title": title, "rows": list(rows), "length": length, "room": room}


def bar(label: str, share: float, text: str, tone: str = "source", note: str = "") -> Cell:
    return {"label": label, "bar": max(0.0, float(share)), "text": text, "tone": tone, "note": note}


def line(text: str, tone: str = "") -> Panel:
    return {"kind": "text", "text": text, "tone": tone}


def heatmap(source: Sequence[str], rows: Sequence[str], weights: Iterable[Array]) -> Panel:
    columns = [piece_label(token) for token in source]
    return {
        "kind": "heatmap",
        "columns": columns,
        "rows": rows,
        "weights": [*map(rounded, weights)],
    }


def with_gloss(word: str, gloss: str) -> str:
    return f"{word} ({gloss})" if gloss and gloss != word else word
