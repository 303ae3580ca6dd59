"""A heatmap, or a wall of them, on paper."""

import re
from collections.abc import Sequence

import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap

from seqlens.errors import SeqlensError
from seqlens.figures.attention.alignment import Unit
from seqlens.figures.matrices import AttentionMatrix
from seqlens.figures.palette import BLUE
from seqlens.figures.paper.direction import runs_leftward
from seqlens.figures.paper.sheet import Sheet, draw_on_sheet, plain
from seqlens.figures.paper.style import USUAL_WIDTHS, PaperFigure, PaperStyle
from seqlens.figures.wall.wall import Wall, matrix_of
from seqlens.search.trace import Trace

_MAX_CELLS, _MAX_VALUES = 100_000, 6000
_MAX_CHARACTERS = 60_000  # of a wall's sentences and remarks
_VALUE_SCALE = 0.8  # of the font size
_MARGIN = 2.0  # points
# Each reference gets a line, on which it runs in its own direction.
_REFERENCE = re.compile(r" (?=\(\d+\) )")


def heatmap_figure(matrix: AttentionMatrix, style: PaperStyle | None = None) -> PaperFigure:
    """A heatmap with the source along the top, or down the side if `style` transposes it."""

    def draw(sheet: Sheet) -> float:
        _check_size([matrix], sheet.style)
        panel = _Panel(sheet, matrix)
        sheet.fit(max(panel.needed, 12 * sheet.size) + 2 * _MARGIN, USUAL_WIDTHS["heatmap"])
        return _colour_scale(sheet, panel.draw(_MARGIN, _MARGIN, sheet.width - 2 * _MARGIN))

    return draw_on_sheet(style or PaperStyle(), draw)


def trace_figure(trace: Trace, unit: Unit = "word", style: PaperStyle | None = None) -> PaperFigure:
    """The heatmap of a trace's best hypothesis."""
    if not (matrix := matrix_of(trace, unit)):
        raise SeqlensError("This model has no attention, so there is no heatmap.")
    return heatmap_figure(matrix, style)


def wall_figure(wall: Wall, style: PaperStyle | None = None) -> PaperFigure:
    """A wall with the differing words underlined. Transposing turns each heatmap in its place."""

    def draw(sheet: Sheet) -> float:
        _check_size(wall.matrices, sheet.style)
        if (length := sum(map(len, [*wall.sentences, *wall.remarks]))) > _MAX_CHARACTERS:
            raise SeqlensError(
                f"This wall's sentences and references have {length:,} characters; "
                f"the limit is {_MAX_CHARACTERS:,}."
            )
        count, gap = len(wall.headings), 1.2 * sheet.size
        widest = max([12 * sheet.size, *(_Panel(sheet, m).needed for m in wall.matrices)])
        sheet.fit(count * (widest + gap) - gap + 2 * _MARGIN, USUAL_WIDTHS["wall"])
        pitch = (sheet.width - 2 * _MARGIN + gap) / count
        columns = [(_MARGIN + c * pitch, pitch - gap) for c in range(count)]
        headings = zip(wall.headings, columns, strict=True)
        y = max(sheet.paragraph(plain(h), x, _MARGIN, w, bold=True) for h, (x, w) in headings)
        for row in range(len(wall.sentences)):
            y = _wall_row(sheet, wall, row, y + 0.4 * sheet.size, columns)
        return _colour_scale(sheet, y)

    return draw_on_sheet(style or PaperStyle(), draw)


def _wall_row(
    sheet: Sheet, wall: Wall, row: int, y: float, columns: Sequence[tuple[float, float]]
) -> float:
    sheet.axes.plot([_MARGIN, sheet.width - _MARGIN], [y, y], color="0.6", linewidth=0.4)
    whole = sheet.width - 2 * _MARGIN
    top = sheet.paragraph(plain(wall.sentences[row]), _MARGIN, y + 2, whole, bold=True)
    for line in _REFERENCE.split(wall.remark(row)):
        top = sheet.paragraph(plain(line), _MARGIN, top, whole, color="0.3")
    bottoms = []
    for column, (x, width) in enumerate(columns):
        _, matrix, note, _ = wall.tiles[row][column]
        y = sheet.paragraph(wall.marked_words(row, column), x, top, width)
        y = sheet.paragraph(plain(note), x, y, width, color="0.4")
        bottoms.append(_Panel(sheet, matrix).draw(x, y + 3, width, 1.3) if matrix else y)
    return max(bottoms)


class _Panel:
    """One matrix with its labels."""

    def __init__(self, sheet: Sheet, matrix: AttentionMatrix) -> None:
        self.sheet, self.values = sheet, np.array(matrix.weights)
        self.columns, self.rows = matrix.source_tokens, matrix.target_tokens
        if sheet.style.transposed:
            self.columns, self.rows, self.values = self.rows, self.columns, self.values.T
        self.is_mirrored = runs_leftward(self.columns)
        if self.is_mirrored:  # the first column is at the right, with the rows' labels beside it
            self.columns, self.values = self.columns[::-1], self.values[:, ::-1]
        self.label_width = max(map(sheet.measure, self.rows)) + 0.4 * sheet.size

    @property
    def needed(self) -> float:
        """The least width at which nothing overlaps."""
        sheet = self.sheet
        cell = _VALUE_SCALE * sheet.measure("0.00") + 2 if sheet.style.values else sheet.size
        return self.label_width + cell * len(self.columns)

    def draw(self, x: float, y: float, width: float, tallest: float = 2.0) -> float:
        """Draw the matrix and return the y below it. A row is at most `tallest` font sizes high."""
        sheet, x = self.sheet, x + self.label_width * (not self.is_mirrored)
        across = (width - self.label_width) / len(self.columns)
        down = max(1.15 * sheet.size, min(across, tallest * sheet.size))
        longest = max(map(sheet.measure, self.columns))
        is_level = longest < across - 2
        y += (sheet.size if is_level else longest) + 0.4 * sheet.size
        for c, label in enumerate(self.columns):
            if is_level:
                sheet.write(x + (c + 0.5) * across, y - 0.7 * sheet.size, label, ha="center")
            else:
                sheet.write(x + (c + 0.5) * across, y - 0.3 * sheet.size, label, rotation=90)
        beside, side = x - 0.3 * sheet.size, "right"
        if self.is_mirrored:
            beside, side = x + across * len(self.columns) + 0.3 * sheet.size, "left"
        for r, label in enumerate(self.rows):
            sheet.write(beside, y + (r + 0.5) * down, label, ha=side)
        self._cells(x, y, across, down)
        return y + down * len(self.rows)

    def _cells(self, x: float, y: float, across: float, down: float) -> None:
        sheet, (rows, columns) = self.sheet, self.values.shape
        edges = x + across * np.arange(columns + 1), y + down * np.arange(rows + 1)
        colours = _colours(sheet.style)
        sheet.axes.pcolormesh(*edges, self.values, cmap=colours, vmin=0, vmax=1, ec="w", lw=0.4)
        for (r, c), value in np.ndenumerate(self.values) if sheet.style.values else ():
            ink = "white" if value > (0.55 if sheet.style.grey else 0.8) else "black"
            place = x + (c + 0.5) * across, y + (r + 0.5) * down
            sheet.write(*place, f"{value:.2f}", scale=_VALUE_SCALE, ha="center", color=ink)


def _colour_scale(sheet: Sheet, y: float) -> float:
    """Draw the colour scale at the bottom right, and return the sheet's height."""
    size = sheet.size
    right, y = sheet.width - _MARGIN - size, y + 1.2 * size
    edges = np.linspace(right - 4 * size, right, 21), [y - 0.3 * size, y + 0.3 * size]
    shades = [np.linspace(0.025, 0.975, 20)]
    sheet.axes.pcolormesh(*edges, shades, cmap=_colours(sheet.style), vmin=0, vmax=1, ec="face")
    sheet.write(right - 4.4 * size, y, "attention 0", ha="right")
    sheet.write(right + 0.3 * size, y, "1")
    return y + 0.6 * size + _MARGIN


def _colours(style: PaperStyle) -> Colormap:
    return LinearSegmentedColormap.from_list("attention", ["0.96", "black" if style.grey else BLUE])


def _check_size(matrices: Sequence[AttentionMatrix], style: PaperStyle) -> None:
    cells = sum(len(matrix.source_tokens) * len(matrix.target_tokens) for matrix in matrices)
    if cells > (most := _MAX_VALUES if style.values else _MAX_CELLS):
        written = " with their values" * bool(style.values)
        raise SeqlensError(f"This figure has {cells:,} cells; the limit is {most:,}{written}.")
