"""The attention heatmap: source along the top, translation down the side."""

from collections.abc import Sequence
from typing import Any

from seqlens.errors import SeqlensError
from seqlens.figures.attention.alignment import Grid
from seqlens.figures.tables import for_view, to_csv

_VECTOR_COLUMNS = 16


def heatmap_data(grid: Grid, *, compact: bool = False, steps: bool = False) -> dict[str, Any]:
    """What heatmap.js draws. With `steps`, its rows follow the step player."""
    if grid.weights is None:
        raise SeqlensError("This model has no attention, so there is no heatmap.")
    rows = [word.text for word in grid.target]
    return matrix_data(grid.weights, grid.source_labels, rows) | {
        "alt": "Attention: the source along the top, the translation down the side",
        "compact": compact,
        "spans": [word._asdict() for word in grid.target] if steps else None,
    }


def vector_data(vector: Sequence[float], alt: str, *, compact: bool = False) -> dict[str, Any]:
    """A vector for heatmap.js, in rows of 16. A row's label and a column's add up to the place."""
    starts = range(0, len(vector), _VECTOR_COLUMNS)
    values = [vector[start : start + _VECTOR_COLUMNS] for start in starts]
    columns = [str(number + 1) for number in range(_VECTOR_COLUMNS)]
    data = matrix_data(values, columns, [str(start) for start in starts])
    return data | {"alt": alt, "signed": True, "vector": True, "compact": compact}


def matrix_data(
    values: Sequence[Sequence[float]], columns: Sequence[str], rows: Sequence[str]
) -> dict[str, Any]:
    numbers = [for_view(row) for row in values]
    body = ([label, *row] for label, row in zip(rows, numbers, strict=True))
    table: list[Sequence[object]] = [["", *columns], *body]
    return {"columns": columns, "rows": rows, "values": numbers, "csv": to_csv(table)}
