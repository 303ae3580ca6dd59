"""A small labelled matrix that shows itself in a terminal, a notebook and a page of feedback."""

import html
import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from seqlens.equations.basics import Array
from seqlens.figures.palette import BLUE, ORANGE, VERMILION

STYLE = """<style>
.lab-pictures { display: flex; flex-wrap: wrap; gap: 8px 24px; margin: 8px 0; overflow-x: auto }
.lab-pictures table { border-collapse: collapse; font-size: 13px; align-self: start; width: auto }
.lab-pictures caption { caption-side: top; text-align: left; font-weight: 600; color: inherit; padding: 0 }
.lab-pictures :is(td, th) { padding: 2px 6px; text-align: right; font-weight: 400; white-space: nowrap }
.lab-pictures td { font-variant-numeric: tabular-nums }
</style>"""  # noqa: E501
_SHADES = " ░▒▓█"


class Picture(BaseModel):
    """Numbers with the labels of their rows and columns. They may be infinite or NaN."""

    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants")

    title: str
    values: list[list[float]]
    rows: list[str]
    columns: list[str]
    marked: tuple[int, int] | None = None  # a cell to look at

    @classmethod
    def of(
        cls,
        title: str,
        values: Array,
        rows: Sequence[str] = (),
        columns: Sequence[str] = (),
        marked: tuple[int, int] | None = None,
    ) -> Self:
        """The picture of an array. Without labels, rows and columns are numbered from 0."""
        table = np.atleast_2d(values)
        down, across = ([str(i) for i in range(size)] for size in table.shape)
        labels = {"rows": list(rows) or down, "columns": list(columns) or across}
        return cls(title=title, values=table.tolist(), marked=marked, **labels)

    def __str__(self) -> str:
        lines = [["", *self.columns]]
        for r, (label, row) in enumerate(zip(self.rows, self.values, strict=True)):
            lines.append([label, *(self._text(value, (r, c)) for c, value in enumerate(row))])
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = (" ".join(map(str.rjust, line, widths)) for line in lines)
        return "\n".join([self.title, *table])

    def table_html(self) -> str:
        head = "".join(f"<th>{html.escape(label)}</th>" for label in ("", *self.columns))
        body = "".join(
            f"<tr><th>{html.escape(label)}</th>"
            + "".join(self._cell(value, (r, c)) for c, value in enumerate(row))
            + "</tr>"
            for r, (label, row) in enumerate(zip(self.rows, self.values, strict=True))
        )
        return f"<table><caption>{html.escape(self.title)}</caption><tr>{head}</tr>{body}</table>"

    def _repr_html_(self) -> str:
        return side_by_side([self])

    def _text(self, value: float, place: tuple[int, int]) -> str:
        number = f"{value:.3f}"
        shade = _SHADES[round(4 * _depth(value))]
        return f"[{number}]" if place == self.marked else f"{shade}{number}"

    def _cell(self, value: float, place: tuple[int, int]) -> str:
        colour = f"{ORANGE if value < 0 else BLUE}{round(170 * _depth(value)):02x}"
        outline = f";outline:2px solid {VERMILION};outline-offset:-2px" * (place == self.marked)
        return f'<td style="background:{colour}{outline}">{value:.3f}</td>'


def side_by_side(pictures: Sequence[Picture]) -> str:
    tables = "".join(picture.table_html() for picture in pictures)
    return f'{STYLE}<div class="lab-pictures">{tables}</div>' if pictures else ""


def _depth(value: float) -> float:
    return 0.0 if math.isnan(value) else min(1.0, abs(value))
