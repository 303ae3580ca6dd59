"""Numbers that describe an attention matrix, whose rows are target and columns source."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seqlens.text.words import Word

Rows = Sequence[Sequence[float]]


class Agreement(NamedTuple):
    """How alike two matrices rank the source words, by size and row by row."""

    same_top: int  # rows whose largest cell is the same in both
    rows: int
    kendall_tau: float  # the mean: 1 for the same order, 0 for unrelated ones


def pooled(
    weights: Rows, target: Sequence[Word], source: Sequence[Word]
) -> tuple[tuple[float, ...], ...]:
    """Attention by word. A source word sums its pieces' columns; a target word averages rows."""

    def merged(rows: Rows) -> tuple[float, ...]:
        count = max(1, len(rows))
        return tuple(sum(sum(row[w.start : w.stop]) for row in rows) / count for w in source)

    return tuple(merged(weights[word.start : word.stop]) for word in target)


def diffuseness(weights: Rows) -> float:
    """The rows' mean entropy: 0 if each looks at one token, 1 if at all alike."""
    matrix = np.array(weights)
    entropy = -(matrix * np.log(matrix.clip(1e-30))).sum(1).mean()
    return float(entropy / np.log(max(2, matrix.shape[1])))


def off_diagonal(weights: Rows) -> float:
    """How far the weight lies from the diagonal, on average, as a share of the source's length."""
    matrix = np.array(weights)
    target, source = ((np.arange(size) + 0.5) / size for size in matrix.shape)
    return float((matrix * np.abs(target[:, None] - source)).sum(1).mean())


def agreement(first: Rows, second: Rows) -> Agreement | None:
    """How alike two matrices rank the source words by size, as in Jain and Wallace 2019.

    It is None if there is nothing to rank.
    """
    ours, theirs = np.abs(first), np.abs(second)
    if not len(ours) or ours.shape[1] < 2:
        return None
    taus = [_kendall_tau(*rows) for rows in zip(ours.tolist(), theirs.tolist(), strict=True)]
    same = int((ours.argmax(1) == theirs.argmax(1)).sum())
    return Agreement(same, len(ours), float(np.mean(taus)))


def _kendall_tau(first: Sequence[float], second: Sequence[float]) -> float:
    """Kendall's rank correlation τ-b, which allows for ties."""
    ours, theirs = (np.sign(np.subtract.outer(row, row)) for row in (first, second))
    return float((ours * theirs).sum() / max(1, np.sqrt(abs(ours).sum() * abs(theirs).sum())))
