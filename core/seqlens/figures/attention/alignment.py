"""Attention as people read it: labelled rows and columns, by word or by subword."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from seqlens.metrics.attention import pooled
from seqlens.search.trace import Hypothesis, Matrix, Trace
from seqlens.text.words import Word, group_words, piece_label

Unit = Literal["word", "subword"]


@dataclass(frozen=True)
class Grid:
    """Attention weights with the labels of their rows and columns."""

    source: list[Word]
    target: list[Word]
    probabilities: list[float]  # of each target unit
    weights: Matrix | None  # (target, source); each row sums to 1
    unfamiliar: list[bool]  # of each source unit

    @property
    def source_labels(self) -> list[str]:
        marked = zip(self.source, self.unfamiliar, strict=True)
        return ["⚠ " * unfamiliar + word.text for word, unfamiliar in marked]


def attention_grid(trace: Trace, hypothesis: Hypothesis | None = None, unit: Unit = "word") -> Grid:
    """A hypothesis's attention, by word or by subword.

    A source word gets the sum of its pieces' weights; a target word, its pieces' mean row.
    """
    hypothesis = hypothesis or trace.best
    source, target = units(trace.source_tokens, unit), units(hypothesis.tokens, unit)
    probabilities = [math.exp(sum(hypothesis.token_logprobs[w.start : w.stop])) for w in target]
    weights = hypothesis.attention and pooled(hypothesis.attention, target, source)
    unknown = trace.unfamiliar
    unfamiliar = [any(word.start <= i < word.stop for i in unknown) for word in source]
    return Grid(source, target, probabilities, weights, unfamiliar)


def units(tokens: Sequence[str], unit: Unit) -> list[Word]:
    """The rows or columns that these tokens make."""
    if unit == "word":
        return group_words(tokens)
    return [Word(piece_label(token), i, i + 1) for i, token in enumerate(tokens)]
