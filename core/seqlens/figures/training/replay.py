"""A sentence through the snapshots of a run, and the alignment that it should come to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, product
from typing import Any

from seqlens.analysis.task_solution import TaskSolution
from seqlens.corpora.tasks import Span
from seqlens.figures.attention.alignment import Unit, attention_grid, units
from seqlens.search.trace import Trace
from seqlens.text.subwords import END

_SPARE_ROWS = 4


def replay_unit(task: str | None) -> Unit:
    """The unit to draw a task in: subwords for dates, whose digits are copied one by one."""
    return "subword" if task == "dates" else "word"


def learnt_alignment(trace: Trace, unit: Unit = "word") -> dict[str, Any]:
    """One picture of training_replay.js: a translation, and where it looked."""
    grid = attention_grid(trace, unit=unit)
    target, weights = grid.target, grid.weights
    if not trace.best.finished:
        # A young model rambles on to the step limit, often within one endless word.
        target = units(trace.best.tokens, "subword")[: len(grid.source) + _SPARE_ROWS]
        weights = trace.best.attention and tuple(
            tuple(sum(row[word.start : word.stop]) for word in grid.source)
            for row in trace.best.attention[: len(target)]
        )
    return {
        "text": trace.text,
        "finished": trace.best.finished,
        "source": _labels(grid.source_labels),
        "target": _labels(word.text for word in target),
        "weights": weights and [[round(weight, 3) for weight in row] for row in weights],
    }


def task_alignment(solution: TaskSolution, unit: Unit = "word") -> dict[str, Any]:
    """The picture of a task's true alignment, in the model's units."""
    truth, source, target = solution

    rows, columns = _spans(target, unit), _spans(source, unit)
    weights = [[0] * len(columns) for _ in rows]
    for link in truth.links:
        for t, i in product(_covered(rows, link.target), _covered(columns, link.source)):
            weights[t][i] = 1
    return {
        "text": truth.target,
        "source": _labels(word.text for word in units(source, unit)),
        "target": _labels(word.text for word in units(target, unit)),
        "weights": weights,
    }


def _labels(texts: Iterable[str]) -> list[str]:
    """The labels, without a continuing dot before a digit, where it would read as a point."""
    return [re.sub(r"^·(?=\d)", "", text) for text in texts]


def _spans(tokens: Sequence[str], unit: Unit) -> list[Span]:
    """The characters of each unit. The first piece's word mark stands before the text."""
    edges = list(accumulate((0 if token == END else len(token) for token in tokens), initial=-1))
    return [(edges[word.start], edges[word.stop]) for word in units(tokens, unit)]


def _covered(spans: Sequence[Span], wanted: Span) -> list[int]:
    """The places of those of the ordered `spans` that share a character with `wanted`."""
    first = bisect_right(spans, wanted[0], key=lambda span: span[1])
    last = bisect_left(spans, wanted[1], key=lambda span: span[0])
    return [i for i in range(first, last) if spans[i][0] < spans[i][1]]
