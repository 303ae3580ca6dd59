"""BLEU with its working shown. Every count here is sacrebleu's, as is every unweighted score."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from statistics import fmean
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics import BLEU

from seqlens.errors import SeqlensError
from seqlens.metrics.scores import References, tokenizer_for
from seqlens.metrics.statistics import Statistics, collect
from seqlens.settings import Settings
from seqlens.text.cleaning import clean

# sacrebleu's other tokenizers need MeCab or a download.
Tokenizer = Literal["auto", "13a", "intl", "char", "zh", "none"]
Smoothing = Literal["auto", "exp", "floor", "add-k", "none"]

ORDERS = (1, 2, 3, 4)


class BleuSettings(Settings):
    lowercase: bool = False
    tokenizer: Tokenizer = "auto"
    smoothing: Smoothing = "auto"  # exp, but none with weights, as in NLTK
    weights: tuple[float, ...] = ()  # of the orders from 1; without them, sacrebleu's four alike


def read_weights(text: str) -> tuple[float, ...]:
    """The weights of the orders, from text such as "0.5, 0.5", "(1/3 1/3 1/3)" or nothing."""
    try:
        parts = re.findall(r"[^\s,;()\[\]]+", text[:200])
        weights = tuple(float(Fraction(part)) for part in parts if "e" not in part.lower())
    except (ValueError, ZeroDivisionError):
        parts, weights = [text], ()
    if len(weights) != len(parts) or len(weights) > len(ORDERS) or min(weights, default=0) < 0:
        raise SeqlensError("Weights are one to four numbers of 0 or more, such as 0.5,0.5.")
    if weights and abs(sum(weights) - 1) > 0.011:
        raise SeqlensError(f"The weights must sum to 1, but these sum to {sum(weights):g}.")
    return weights[: max((n for n, weight in enumerate(weights, 1) if weight), default=0)]


class Precision(NamedTuple):
    """One factor of the geometric mean, after smoothing."""

    matches: float
    total: int

    @property
    def value(self) -> float:
        return self.matches / self.total if self.total else 0.0


@dataclass(frozen=True)
class BleuBreakdown:
    """Each stage from the n-gram counts to one BLEU score."""

    counts: tuple[int, ...]  # clipped matches for n = 1 to 4
    totals: tuple[int, ...]
    precisions: tuple[Precision, ...]  # fewer than four for a short sentence
    candidate_length: int
    reference_length: int
    brevity_penalty: float
    score: float
    signature: str
    chrf: float
    weights: tuple[float, ...] = ()  # one for each precision, if they were chosen

    @property
    def geometric_mean(self) -> float:
        return _weighted_mean([p.value for p in self.precisions], self.weights)


@dataclass(frozen=True, eq=False)
class Worksheet:
    """Candidates and references, with sacrebleu's counts for each."""

    candidates: Sequence[str]
    references: References
    settings: BleuSettings

    def __len__(self) -> int:
        return len(self.candidates)

    @cached_property
    def statistics(self) -> Statistics:
        tokenizer, lowercase = self.settings.tokenizer, self.settings.lowercase
        return collect(self.candidates, self.references, tokenizer, lowercase=lowercase)

    @cached_property
    def corpus(self) -> BleuBreakdown:
        """The working for all counts summed, as the `sacrebleu` command scores files."""
        return self._working(self.statistics, effective_order=False)

    def sentence(self, row: int) -> BleuBreakdown:
        """The working for one sentence alone, as `sacrebleu.sentence_bleu` scores it."""
        counts, tokenizer = self.statistics.counts[row : row + 1], self.settings.tokenizer
        alone = Statistics(counts, tokenizer, len(self.references[row]))
        return self._working(alone, effective_order=True)

    @cached_property
    def sentence_scores(self) -> list[float]:
        return [min(100.0, self._bleu(row, True).score) for row in self.statistics.counts]

    @property
    def mean_sentence_score(self) -> float:
        return fmean(self.sentence_scores)

    def tokens(self, text: str) -> list[str]:
        """What BLEU sees of a sentence."""
        return str(self._scorer._preprocess_segment(clean(text))).split()

    @cached_property
    def _scorer(self) -> BLEU:
        return BLEU(lowercase=self.settings.lowercase, tokenize=self.settings.tokenizer)

    def _bleu(self, sums: NDArray[np.integer], effective_order: bool) -> Any:
        # On fresh lists, because add-k smoothing writes into them.
        lengths, counts, totals = (part.tolist() for part in (sums[:2], sums[2:6], sums[6:10]))
        smoothing = self.settings.smoothing
        found = BLEU.compute_bleu(
            counts, totals, lengths[0], lengths[1], smoothing, None, effective_order
        )
        if weights := self.settings.weights:
            values = [precision / 100 for precision in found.precisions[: len(weights)]]
            found.score = 100 * found.bp * _weighted_mean(values, weights)
        return found

    def _working(self, statistics: Statistics, *, effective_order: bool) -> BleuBreakdown:
        sums = statistics.sums
        found = self._bleu(sums, effective_order)
        pairs = zip(found.precisions, found.totals, strict=True)
        precisions = [Precision(round(p * total / 100, 6), total) for p, total in pairs]
        if weights := self.settings.weights:
            precisions, effective_order = precisions[: len(weights)], False
        elif effective_order:
            precisions = [p for p in precisions if p.total] or precisions[:1]
        scorer = BLEU(
            lowercase=self.settings.lowercase,
            tokenize=self.settings.tokenizer,
            smooth_method=self.settings.smoothing,
            effective_order=effective_order,
        )
        scorer.num_refs = statistics.reference_count
        named = f"|weights:{','.join(f'{weight:.4g}' for weight in weights)}"
        return BleuBreakdown(
            counts=tuple(sums[2:6].tolist()),
            totals=tuple(sums[6:10].tolist()),
            precisions=tuple(precisions),
            candidate_length=found.sys_len,
            reference_length=found.ref_len,
            brevity_penalty=found.bp,
            score=min(100.0, found.score),
            signature=f"{scorer.get_signature()}{named * bool(weights)}",
            weights=weights,
            chrf=statistics.score("chrf"),
        )


def _weighted_mean(values: Sequence[float], weights: Sequence[float]) -> float:
    """The geometric mean Π pₙ^wₙ."""
    return math.prod(map(math.pow, values, weights or [1 / len(values)] * len(values)))


def build_worksheet(
    candidates: Sequence[str], references: References, settings: BleuSettings | None = None
) -> Worksheet:
    """Count the matches. `references` holds, for each candidate, all its references."""
    settings = settings or BleuSettings()
    if settings.tokenizer == "auto":
        settings = settings.replace(tokenizer=tokenizer_for(references))
    if settings.smoothing == "auto":
        settings = settings.replace(smoothing="none" if settings.weights else "exp")
    return Worksheet(candidates, references, settings)


def line_up(
    candidates: tuple[str, Sequence[str]], streams: Sequence[tuple[str, Sequence[str]]]
) -> tuple[list[str], list[list[str]]]:
    """From named lists of lines to cleaned candidates, each with its references.

    A blank reference is a missing one. Blank lines at the end are passed over.
    """
    name, lines = candidates
    columns = [[clean(line) for line in stream] for _, stream in (candidates, *streams)]
    filled = max((i + 1 for column in columns for i, line in enumerate(column) if line), default=0)
    for (other, _), column in zip(streams, columns[1:], strict=True):
        if len(column) != len(lines) and min(len(column), len(lines)) < filled:
            raise SeqlensError(
                f"{name} has {_lines(len(lines))} but {other} has {_lines(len(column))}. "
                "Each needs one line for each sentence."
            )
    if not any(map(any, columns[1:])):
        raise SeqlensError("There is no reference to score against.")
    rows = zip(*(column[:filled] for column in columns[1:]), strict=True)
    return columns[0][:filled], [list(filter(None, row)) or [""] for row in rows]


def brevity_penalty(candidate_length: int, reference_length: int) -> float:
    return float(BLEU.compute_bleu([0] * 4, [0] * 4, candidate_length, reference_length).bp)


def explain(working: BleuBreakdown) -> list[str]:
    """Why a score is 0, or what kept it from being 0."""
    if not working.candidate_length:
        return ["BLEU is 0 because the candidate is empty."]
    if not working.counts[0]:
        return ["BLEU is 0 because no token matches. Even smoothing needs one match."]
    if working.score == 0:
        return [_why_zero(working)]
    notes, orders = [], len(working.precisions)
    if orders < len(ORDERS) and not working.weights:
        notes.append(
            f"The candidate has no {orders + 1}-grams, so sentence BLEU stops at n = {orders} "
            "(effective order). Corpus BLEU does not, and would be 0 for this sentence alone."
        )
    if empty := [n for n in _counted(working) if not working.counts[n - 1]]:
        matches, total = working.precisions[empty[0] - 1]
        notes.append(
            f"No {empty[0]}-gram matches, so without smoothing BLEU would be 0. Smoothing counts "
            f"{matches:g}/{total} in place of 0/{working.totals[empty[0] - 1]}."
        )
    return notes


def _counted(working: BleuBreakdown) -> list[int]:
    """The orders that the score depends on."""
    return [n for n, weight in enumerate(working.weights or working.precisions, 1) if weight]


def _why_zero(working: BleuBreakdown) -> str:
    n = next((n for n in _counted(working) if not working.precisions[n - 1].matches), None)
    if n is None:
        return "BLEU is 0 because the candidate is so short that the brevity penalty is 0."
    if working.totals[n - 1]:
        return (
            f"BLEU is 0 because no {n}-gram matches, and one zero makes the whole geometric mean "
            "zero. Smoothing avoids this."
        )
    if working.weights:
        return f"BLEU is 0 because there are no {n}-grams to count, and they have a weight."
    return (
        f"Corpus BLEU is 0 because no candidate is {n} tokens long, so there are no {n}-grams to "
        "count. Sentence BLEU leaves such orders out."
    )


def _lines(count: int) -> str:
    return f"{count:,} line{'s' * (count != 1)}"
