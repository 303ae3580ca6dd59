"""sacrebleu's counts for each sentence, and what sums of them give: scores, intervals, bins.

A corpus score is a function of summed counts, so any subset or resample of a test set is scored
without reading its text again. A sentence takes 112 bytes.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics import BLEU, CHRF

from seqlens.errors import SeqlensError
from seqlens.metrics.scores import References, tokenizer_for
from seqlens.text.cleaning import clean

Metric = Literal["bleu", "chrf"]

METRIC_NAMES: dict[Metric, str] = {"bleu": "BLEU", "chrf": "chrF"}
RESAMPLES = 1000
SEED = 12345
# BLEU: c, r, then matches and totals for n = 1 to 4. chrF: three counts for each of six orders.
_COLUMNS: dict[Metric, slice] = {"bleu": slice(0, 10), "chrf": slice(10, 28)}
_ROW = np.dtype((np.int32, 28))
_BLOCK = 500_000  # sentences drawn at once
_CHRF = CHRF()


class Interval(NamedTuple):
    """A value with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


class Comparison(NamedTuple):
    """The difference between two systems, with its p-value."""

    difference: Interval  # the first system's score minus the second's
    p: float  # two-sided: how often chance alone gives a gap this large


class LengthBin(NamedTuple):
    shortest: int
    longest: int
    sentences: int
    bleu: Interval
    chrf: Interval

    @property
    def label(self) -> str:
        return "–".join(map(str, dict.fromkeys((self.shortest, self.longest))))


@dataclass(frozen=True, eq=False)
class Statistics:
    """One system's counts on a test set, a row for each sentence."""

    counts: NDArray[np.int32]
    tokenizer: str
    reference_count: int  # of every sentence; -1, as in sacrebleu, where it varies

    def __len__(self) -> int:
        return len(self.counts)

    def score(self, metric: Metric = "bleu") -> float:
        """The corpus score: sacrebleu's, with its default settings."""
        return score_from_sums(self.sums, metric)

    def sentence_scores(self, metric: Metric = "bleu") -> list[float]:
        """The score of each sentence, as `sacrebleu.sentence_bleu` and `sentence_chrf` give it."""
        return [score_from_sums(row, metric, effective_order=True) for row in self.counts]

    def select(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Statistics":
        return Statistics(self.counts[rows], self.tokenizer, self.reference_count)

    def signature(self, metric: Metric = "bleu") -> str:
        scorer = BLEU(tokenize=self.tokenizer) if metric == "bleu" else CHRF()
        scorer.num_refs = self.reference_count
        return str(scorer.get_signature())

    @property
    def sums(self) -> NDArray[np.int64]:
        total: NDArray[np.int64] = self.counts.sum(0, dtype=np.int64)
        return total

    @property
    def length_ratio(self) -> float:
        """c / r: the length of the output over that of the closest references."""
        produced, wanted = self.sums[:2].tolist()
        return float(produced / wanted) if wanted else 0.0


def collect(
    hypotheses: Iterable[str],
    references: References,
    tokenizer: str | None = None,
    *,
    lowercase: bool = False,
) -> Statistics:
    """Count matches on cleaned raw text. A sentence may have any number of references.

    `hypotheses` is read as a stream. The tokenizer is by default the one that suits the script.
    `lowercase` is for BLEU alone, as in sacrebleu, and is not shown by `Statistics.signature`.
    """
    if not references:
        raise SeqlensError("There are no sentences to score.")
    tokenizer = tokenizer or tokenizer_for(references)
    bleu = BLEU(lowercase=lowercase, tokenize=tokenizer, force=True)
    rows = (_count(bleu, *sentence) for sentence in _paired(hypotheses, references))
    numbers = set(map(len, references))
    return Statistics(np.fromiter(rows, _ROW), tokenizer, -1 if len(numbers) > 1 else min(numbers))


def score_from_sums(
    sums: NDArray[np.integer], metric: Metric = "bleu", *, effective_order: bool = False
) -> float:
    counts = sums[_COLUMNS[metric]].tolist()
    if metric == "chrf":
        return float(_CHRF._compute_f_score(counts))
    found = BLEU.compute_bleu(
        counts[2:6], counts[6:], counts[0], counts[1], "exp", None, effective_order
    )
    return min(100.0, float(found.score))  # exp(log(100)) is a hair over


def confidence_interval(
    statistics: Statistics, metric: Metric = "bleu", resamples: int = RESAMPLES, seed: int = SEED
) -> Interval:
    """The percentile bootstrap over sentences (Koehn 2004)."""
    return _interval(
        statistics.score(metric), resampled_scores(statistics, metric, resamples, seed)
    )


def paired_bootstrap(
    first: Statistics,
    second: Statistics,
    metric: Metric = "bleu",
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> Comparison:
    """Score both systems on the same resamples. Identical systems give p = 1."""
    if len(first) != len(second):
        raise SeqlensError(f"One system has {len(first):,} sentences, the other {len(second):,}.")
    gap = first.score(metric) - second.score(metric)
    gaps = resampled_scores(first, metric, resamples, seed) - resampled_scores(
        second, metric, resamples, seed
    )
    # Shifted to zero, the resampled gaps are what chance gives when neither system is better.
    as_large = int((np.abs(gaps - gap) >= abs(gap) - 1e-9).sum())
    return Comparison(_interval(gap, gaps), (as_large + 1) / (resamples + 1))


def by_length(
    statistics: Statistics,
    lengths: Sequence[int],
    edges: Sequence[int] | None = None,
    resamples: int = RESAMPLES,
) -> list[LengthBin]:
    """Corpus scores by source length. `edges` are the bins' upper ends; longer sources share a last
    bin. A bin is named by the lengths that it holds, and an empty one is left out."""
    sizes = np.asarray(lengths)
    places = np.searchsorted(length_edges(lengths) if edges is None else edges, sizes)
    bins = []
    for place in np.unique(places):
        inside = places == place
        part, held = statistics.select(inside), sizes[inside]
        scores = (confidence_interval(part, metric, resamples) for metric in METRIC_NAMES)
        bins.append(LengthBin(int(held.min()), int(held.max()), len(part), *scores))
    return bins


def length_edges(lengths: Sequence[int]) -> list[int]:
    """Up to eight bins of one round width. The longest hundredth joins the last of them."""
    usual = int(np.percentile(lengths, 99, method="lower"))
    most = min(8, max(2, len(lengths) // 8))
    width = next((w for w in (1, 2, 3, 4, 5, 10, 20, 50) if w * most >= usual), 100)
    return list(range(width, usual, width))


def _paired(hypotheses: Iterable[str], references: References) -> Iterator[tuple[str, list[str]]]:
    stream, count = iter(hypotheses), 0
    for texts, hypothesis in zip(references, stream, strict=False):
        count += 1
        if not texts:
            raise SeqlensError(f"Sentence {count:,} has no reference.")
        yield clean(hypothesis), [clean(text) for text in texts]
    count += sum(1 for _ in stream)
    if count != len(references):
        raise SeqlensError(
            f"There are {count:,} hypotheses but references for {len(references):,}."
        )


def _count(bleu: BLEU, hypothesis: str, references: list[str]) -> list[int]:
    # sacrebleu's own significance tests read these counts; it has no public name for them.
    streams = [[text] for text in references]
    rows = (m._extract_corpus_statistics([hypothesis], streams)[0] for m in (bleu, _CHRF))
    return [count for row in rows for count in row]


def resampled_scores(
    statistics: Statistics, metric: Metric, resamples: int, seed: int
) -> NDArray[np.float64]:
    """The score of each bootstrap resample, in blocks: all at once could take 800 MB."""
    random, size = np.random.default_rng(seed), len(statistics)
    counts = statistics.counts.astype(np.float64)  # exact, and floats multiply faster
    block, scores = max(1, _BLOCK // size), []
    for start in range(0, resamples, block):
        draws = random.integers(size, size=(min(block, resamples - start), size))
        times = np.array([np.bincount(draw, minlength=size) for draw in draws], np.float64)
        scores += [score_from_sums(sums, metric) for sums in (times @ counts).astype(np.int64)]
    return np.array(scores)


def _interval(value: float, resampled: NDArray[np.float64]) -> Interval:
    return Interval(value, *np.percentile(resampled, [2.5, 97.5]).tolist())
