"""Minimum Bayes risk decoding: of a model's draws, choose the one most like all the others."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seqlens.equations.basics import Array

_ORDERS, _BETA = range(1, 7), 2  # chrF's usual lengths of n-gram, and its weight on recall


class Choice(NamedTuple):
    """One distinct draw, as a candidate."""

    text: str
    times: int  # that it was drawn
    utility: float  # its mean chrF, with each draw in turn as the reference


def rank_by_utility(draws: Sequence[str]) -> list[Choice]:
    """The distinct draws, with the one of least risk first."""
    counts = Counter(draws)
    texts = list(counts)
    utilities = chrf_table(texts, texts) @ list(counts.values()) / len(draws)
    choices = map(Choice, texts, counts.values(), utilities.tolist())
    return sorted(choices, key=lambda choice: -choice.utility)


def chrf_table(hypotheses: Sequence[str], references: Sequence[str]) -> Array:
    """The sentence chrF of each hypothesis against each reference.

    The numbers are sacrebleu's, which would count the n-grams anew for each of the pairs.
    """
    precision, recall, orders = np.zeros((3, len(hypotheses), len(references)))
    for order in _ORDERS:
        found = _ngram_table([*hypotheses, *references], order)
        ours, theirs = found[: len(hypotheses)], found[len(hypotheses) :]
        matches, written, wanted = ours @ theirs.T, ours.sum(1)[:, None], theirs.sum(1)
        precision += matches / np.maximum(written, 1)
        recall += matches / np.maximum(wanted, 1)
        orders += (written > 0) & (wanted > 0)
    divisor = orders * (_BETA**2 * precision + recall)
    table: Array = 100 * (1 + _BETA**2) * precision * recall / np.where(divisor > 0, divisor, 1)
    return table


def _ngram_table(texts: Sequence[str], order: int) -> Array:
    """A row of 0s and 1s for each text. A repeat of an n-gram has a column of its own.

    The product of two rows is thus their clipped count of matches.
    """
    columns: dict[tuple[str, int], int] = {}
    rows = []
    for letters in ("".join(text.split()) for text in texts):
        ngrams = Counter(letters[i : i + order] for i in range(len(letters) - order + 1))
        keys = ((ngram, nth) for ngram, times in ngrams.items() for nth in range(times))
        rows.append([columns.setdefault(key, len(columns)) for key in keys])
    table = np.zeros((len(texts), len(columns)), np.float32)
    for row, places in zip(table, rows, strict=True):
        row[places] = 1
    return table
