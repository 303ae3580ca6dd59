"""A beam search's tree on paper. A long one goes on in further bands, like lines of text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.colors import to_rgba
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path

from seqlens.errors import SeqlensError
from seqlens.figures.beam.captions import number
from seqlens.figures.beam.layout import check_drawable
from seqlens.figures.palette import BLUE, GREEN
from seqlens.figures.paper.sheet import Sheet, draw_on_sheet, plain
from seqlens.figures.paper.style import USUAL_WIDTHS, PaperFigure, PaperStyle
from seqlens.search.trace import Fate, Trace
from seqlens.text.subwords import START
from seqlens.text.words import piece_label

_LOSERS = 2  # pruned candidates shown at each step
_MAX_NODES = 2000
_MARGIN = 2.0  # points
_NUMBER_SCALE = 0.85

Point = tuple[float, float]


class _Node(NamedTuple):
    label: str
    total: str
    parent: int
    fate: Fate
    is_chosen: bool


def tree_figure(trace: Trace, style: PaperStyle | None = None) -> PaperFigure:
    """A search's tree, with its steps running to the right, or downward if it is transposed."""
    check_drawable(trace)
    style = style or PaperStyle()
    steps = _steps(trace, with_totals=style.values is not False)
    if (count := sum(map(len, steps))) > _MAX_NODES:
        raise SeqlensError(f"This tree has {count:,} boxes; the limit is {_MAX_NODES:,}.")

    def draw(sheet: Sheet) -> float:
        y = _draw_downward(sheet, steps) if sheet.style.transposed else _draw_bands(sheet, steps)
        fates = {node.fate for nodes in steps for node in nodes}
        legend = (
            f"Beam width {trace.settings.beam}. Thick: the chosen translation."
            + " Shaded: finished." * ("finished" in fates)
            + " Dashed: the best of the pruned." * ("pruned" in fates)
            + " Numbers are summed log-probabilities." * (sheet.style.values is not False)
        )
        width = sheet.width - 2 * _MARGIN
        return sheet.paragraph(plain(legend), _MARGIN, y, width, color="0.3") + _MARGIN

    return draw_on_sheet(style, draw)


def _steps(trace: Trace, *, with_totals: bool) -> list[list[_Node]]:
    """The root alone, then each step's best candidates by rank."""
    steps = [[_Node(START, "", 0, "kept", True)]]
    for t, step in enumerate(trace.steps):
        chosen = trace.best.path[t : t + 1]
        steps.append(
            [
                _Node(
                    piece_label(c.token),
                    number(c.total) * with_totals,
                    c.parent,
                    c.fate,
                    rank in chosen,
                )
                for rank, c in enumerate(step.candidates[: trace.settings.beam + _LOSERS])
            ]
        )
    return steps


def _draw_bands(sheet: Sheet, steps: Sequence[Sequence[_Node]]) -> float:
    size, widths = sheet.size, [_width(sheet, nodes) for nodes in steps]
    gap, pitch, y = 2 * size, 1.85 * size, _MARGIN
    widest_pair = max(a + b for a, b in pairwise(widths))
    sheet.fit(widest_pair + gap + 2 * _MARGIN, USUAL_WIDTHS["tree"])
    for band in _bands(widths, gap, sheet.width - 2 * _MARGIN):
        x, top = _MARGIN, y + 2.2 * size
        for t in band:
            sheet.write(x, y + 0.6 * size, f"step {t}" * bool(t), color="0.3")
            for rank, node in enumerate(steps[t]):
                if t != band[0]:
                    _edge(
                        sheet, node, (x - gap, top + node.parent * pitch), (x, top + rank * pitch)
                    )
                _box(sheet, node, (x, top + rank * pitch), widths[t])
            x += widths[t] + gap
        y = top + pitch * max(len(steps[t]) for t in band) - 0.4 * size
    return y


def _bands(widths: Sequence[float], gap: float, room: float) -> Iterator[range]:
    """The steps of each band. One begins with the last step of the band before it."""
    start = 0
    while start < len(widths) - 1:
        stop = start + 2
        while stop < len(widths) and sum(widths[start : stop + 1]) + gap * (stop - start) <= room:
            stop += 1
        yield range(start, stop)
        start = stop - 1


def _draw_downward(sheet: Sheet, steps: Sequence[Sequence[_Node]]) -> float:
    size, ranks = sheet.size, max(map(len, steps))
    widths = [_width(sheet, [ns[r] for ns in steps if r < len(ns)]) for r in range(ranks)]
    left = _MARGIN + sheet.measure(str(len(steps))) + size
    sheet.fit(left + sum(widths) + 0.4 * size * ranks + _MARGIN, USUAL_WIDTHS["tree"])
    gap = (sheet.width - left - _MARGIN - sum(widths)) / ranks
    lefts = [left + sum(widths[:rank]) + gap * rank for rank in range(ranks)]
    middles = [x + width / 2 for x, width in zip(lefts, widths, strict=True)]
    for t, nodes in enumerate(steps):
        y = _MARGIN + (0.75 + 3.8 * t) * size
        sheet.write(_MARGIN, y, str(t) * bool(t), color="0.3")
        for rank, node in enumerate(nodes):
            if t:
                start = middles[node.parent], y - 3.05 * size
                _edge(sheet, node, start, (middles[rank], y - 0.75 * size))
            _box(sheet, node, (lefts[rank], y), widths[rank])
    return y + 1.5 * size


def _width(sheet: Sheet, nodes: Sequence[_Node]) -> float:
    texts = (sheet.measure(n.label) + _NUMBER_SCALE * sheet.measure(n.total) for n in nodes)
    return max(texts) + sheet.size * (1.2 if any(node.total for node in nodes) else 0.7)


def _box(sheet: Sheet, node: _Node, left_middle: Point, width: float) -> None:
    (x, y), size, is_pruned = left_middle, sheet.size, node.fate == "pruned"
    shade = to_rgba("black", 0.18) if sheet.style.grey else to_rgba(GREEN, 0.3)
    box = FancyBboxPatch(
        (x, y - 0.75 * size),
        width,
        1.5 * size,
        f"round,pad=0,rounding_size={0.3 * size}",
        facecolor=shade if node.fate == "finished" else "white",
        zorder=2,
        **_line(sheet, node),
    )
    sheet.axes.add_artist(box)
    ink = "0.4" if is_pruned else "black"
    sheet.write(x + 0.35 * size, y, node.label, color=ink)
    sheet.write(x + width - 0.3 * size, y, node.total, scale=_NUMBER_SCALE, ha="right", color=ink)


def _edge(sheet: Sheet, node: _Node, start: Point, end: Point) -> None:
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    bends = [(start[0], y), (end[0], y)] if sheet.style.transposed else [(x, start[1]), (x, end[1])]
    curve = Path([start, *bends, end], [Path.MOVETO, *[Path.CURVE4] * 3])
    layer = 1.5 if node.is_chosen else 1
    sheet.axes.add_artist(PathPatch(curve, fill=False, zorder=layer, **_line(sheet, node)))


def _line(sheet: Sheet, node: _Node) -> dict[str, Any]:
    if node.is_chosen:
        return {"edgecolor": "black" if sheet.style.grey else BLUE, "linewidth": 1.4}
    if node.fate == "pruned":
        return {"edgecolor": "0.6", "linewidth": 0.4, "linestyle": "--"}
    return {"edgecolor": "0.35", "linewidth": 0.5}
