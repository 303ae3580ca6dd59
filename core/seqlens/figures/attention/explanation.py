"""An explanation as heatmaps that share their rows and columns."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from seqlens.analysis.attribution import Method
from seqlens.analysis.explanation import Contrast, Explanation
from seqlens.figures.attention.alignment import Unit, units
from seqlens.figures.attention.heatmap import matrix_data
from seqlens.figures.beam.captions import count
from seqlens.metrics.attention import Agreement, Rows, agreement, pooled
from seqlens.search.trace import Matrix
from seqlens.text.subwords import END
from seqlens.text.word_counts import RARE, WordCounts
from seqlens.text.words import Word, piece_label

METHOD_NAMES: dict[Method, str] = {
    "occlusion": "occlusion",
    "gradient": "gradient × input",
    "integrated-gradients": "integrated gradients",
}


class ExplainedGrid(NamedTuple):
    """An explanation by target word or subword."""

    columns: Sequence[str]
    rows: list[Word]
    attribution: Matrix
    attention: Matrix | None

    @property
    def labels(self) -> list[str]:
        return [row.text for row in self.rows]

    @property
    def agreement(self) -> Agreement | None:
        rows = slice(len(self.rows) - (self.rows[-1].text == END))
        return agreement(self.attention[rows], self.attribution[rows]) if self.attention else None


def explained_grid(explanation: Explanation, unit: Unit = "word") -> ExplainedGrid:
    """An explanation's rows by word or by subword. A word's row is the sum of its pieces'."""
    words, rows = explanation.source_words, units(explanation.target_tokens, unit)
    pieces = (explanation.attribution[row.start : row.stop] for row in rows)
    columns = [Word(word, w, w + 1) for w, word in enumerate(words)]
    return ExplainedGrid(
        words,
        rows,
        tuple(tuple(map(sum, zip(*own, strict=True))) for own in pieces),
        explanation.attention and pooled(explanation.attention, rows, columns),
    )


def attention_data(grid: ExplainedGrid, chosen_row: int) -> dict[str, Any]:
    data = matrix_data(grid.attention or (), grid.columns, grid.labels)
    return data | {"alt": "Attention on each source word", "chosenRow": chosen_row, "height": 290}


def attribution_data(grid: ExplainedGrid, chosen_row: int) -> dict[str, Any]:
    data = _signed_data(grid.attribution, grid.columns, grid.labels)
    return data | {"alt": "Attribution to each source word", "chosenRow": chosen_row, "height": 290}


def contrast_data(contrast: Contrast, words: Sequence[str]) -> dict[str, Any]:
    own, rival = map(piece_label, contrast.tokens)
    values = (*contrast.attribution, contrast.difference)
    data = _signed_data(values, words, [own, rival, f"{own} over {rival}"])
    return data | {"alt": "What each source word adds to two tokens, and the gap", "height": 96}


def marked_words(words: Sequence[str], counts: WordCounts | None) -> list[str]:
    """The words, with ⚠ before those that training lacked and ◔ before rare ones."""
    rare = rare_words(words, counts)
    return [f"{'◔' if rare[w] else '⚠'} {w}" if w in rare else w for w in words]


def rare_words(words: Sequence[str], counts: WordCounts | None) -> dict[str, int]:
    found = {word: counts.count(word) for word in words} if counts else {}
    return {word: count for word, count in found.items() if count is not None and count < RARE}


def agreement_sentence(agreed: Agreement, unit: str = "token") -> str:
    tau = f"{agreed.kendall_tau:z.2f}".replace("-", "−")
    return (
        f"Attention and attribution put the same source word first for {agreed.same_top} of "
        f"{count(agreed.rows, unit)}. Their mean rank correlation (Kendall's τ) is {tau}."
    )


def completeness_sentence(errors: Sequence[float]) -> str:
    return (
        f"Completeness error: at most {max(map(abs, errors)):.3f} nats a token, between its "
        "attributions' sum and its log-probability's rise from the baseline."
    )


def scale_limit(values: Rows) -> float:
    """The end of the colour scale: the 75th percentile of the rows' largest values, rounded up.

    Ending at the largest of all would let one long name make every other cell pale.
    """
    peaks = sorted(max(map(abs, row)) for row in values)
    largest = max(1e-3, peaks[3 * len(peaks) // 4])
    power = 10.0 ** math.floor(math.log10(largest))
    fitting = (n * power for n in (1, 2, 3, 4, 6, 8, 10) if n * power >= largest)
    return float(f"{next(fitting, largest):.3g}")


def _signed_data(values: Rows, columns: Sequence[str], rows: Sequence[str]) -> dict[str, Any]:
    scale = {"signed": True, "limit": scale_limit(values), "verb": "gains from"}
    return matrix_data(values, columns, rows) | scale
