"""An evaluation sentence by sentence: scores, disagreement, and orders to read them in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from seqlens.corpora.splits import Example
from seqlens.metrics.statistics import METRIC_NAMES, Metric, Statistics
from seqlens.text.differences import marked_against, word_matcher

Order = Literal["worst", "best", "disagreement", "first wins", "second wins", "file"]


@dataclass(frozen=True, eq=False)
class SentenceTable:
    """Each test sentence with the systems' outputs and scores."""

    examples: Sequence[Example]
    outputs: Sequence[Sequence[str]]  # by system, then by sentence
    statistics: Sequence[Statistics]  # by system

    @cached_property
    def scores(self) -> dict[Metric, NDArray[np.float64]]:
        """Sentence scores, (system, sentence)."""
        return {m: np.array([s.sentence_scores(m) for s in self.statistics]) for m in METRIC_NAMES}

    @cached_property
    def disagreement(self) -> NDArray[np.float64]:
        """The per cent of the first two outputs' words that they do not share, in order."""
        pairs = zip(self.outputs[0], self.outputs[:2][-1], strict=True)
        return np.array(
            [0.0 if a == b else 100 * (1 - word_matcher(a, b).ratio()) for a, b in pairs]
        )

    def sorted_rows(self, order: Order, metric: Metric = "bleu") -> list[int]:
        first, last = self.scores[metric][:2][[0, -1]]
        keys = {
            "worst": first,
            "best": -first,
            "disagreement": -self.disagreement,
            "first wins": last - first,
            "second wins": first - last,
            "file": np.zeros_like(first),
        }
        return [int(row) for row in np.argsort(keys[order], kind="stable")]

    def marked_words(self, row: int) -> list[list[tuple[str, bool]]]:
        """Each system's words, with whether another system lacks them there."""
        texts = [outputs[row] for outputs in self.outputs]
        return [marked_against(text, texts) for text in texts]

    def records(self, labels: Sequence[str]) -> Iterator[list[object]]:
        """A header and then a row for each sentence, for a CSV file."""
        most = max(len(example.references) for example in self.examples)
        most = min(most, 20)  # the last column takes any more, so that one row cannot widen all
        names = [f"{name}{label}" for label in labels for name in ("output: ", "BLEU: ", "chrF: ")]
        gap = ["disagreement"] * (len(labels) > 1)
        yield ["source", *names, *gap, *(f"reference {n + 1}" for n in range(most))]
        for row, (source, references) in enumerate(self.examples):
            cells: list[object] = [source]
            for system, outputs in enumerate(self.outputs):
                cells += [
                    outputs[row],
                    *(round(s.item(system, row), 2) for s in self.scores.values()),
                ]
            cells += [round(self.disagreement.item(row), 2) for _ in gap]
            padded = [*references, *[""] * (most - len(references))]
            yield [*cells, *padded[: most - 1], "\n".join(padded[most - 1 :])]
