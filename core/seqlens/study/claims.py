"""The textbook's claims, and the verdict of a study's measurements on each."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Literal, NamedTuple

from seqlens.study.measurements import Estimate, MeasuredRun, Part, Study, mean_estimate, results_of

Verdict = Literal["reproduced", "not reproduced", "within noise"]
Topic = Literal["teacher forcing", "architectures"]

RULE = (
    "Two settings are compared seed by seed. Their mean difference counts when it is larger than "
    "a 95% margin that joins the spread over seeds (Student's t) with the uncertainty of the test "
    "set (paired bootstrap) as the root of their summed squares. A claim is not reproduced if any "
    "of its comparisons counts against it, reproduced if some count for it and none against, "
    "and otherwise within noise."
)
EARLY = 0.25  # of a run
# Student's t at 97.5%, for 1, 2, … degrees of freedom. Further on, the last errs on the safe side.
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


class MeanGap(NamedTuple):
    """Two settings' means. The claim is that the first is the higher."""

    first: float
    second: float
    margin: float

    @property
    def difference(self) -> float:
        return self.first - self.second

    @property
    def verdict(self) -> Verdict:
        if abs(self.difference) <= self.margin:
            return "within noise"
        return "reproduced" if self.difference > 0 else "not reproduced"


class Evidence(NamedTuple):
    first: str  # settings
    second: str
    corpus: str
    gap: MeanGap


class Finding(NamedTuple):
    """A claim with its evidence and verdict."""

    name: str
    claim: str
    measure: str
    evidence: list[Evidence]

    @property
    def verdict(self) -> Verdict:
        found = {evidence.gap.verdict for evidence in self.evidence}
        if "not reproduced" in found:
            return "not reproduced"
        return "reproduced" if "reproduced" in found else "within noise"


def compare(first: Sequence[Estimate], second: Sequence[Estimate]) -> MeanGap:
    """The gap between two settings.

    Each has an estimate for every seed, in the same order. A seed fixes the order of the data, so
    the runs are paired.
    """
    gaps = [_difference(*pair) for pair in zip(first, second, strict=True)]
    count, over_seeds = len(gaps), math.inf  # one seed says nothing of the spread
    if count > 1:
        t = _T[min(count - 1, len(_T)) - 1]
        over_seeds = t * stdev(gap.value for gap in gaps) / math.sqrt(count)
    means = (fmean(estimate.value for estimate in side) for side in (first, second))
    return MeanGap(next(means), next(means), math.hypot(over_seeds, mean_estimate(gaps).margin))


def _difference(first: Estimate, second: Estimate) -> Estimate:
    resamples = [a - b for a, b in zip(first.resamples, second.resamples, strict=False)]
    return Estimate(value=first.value - second.value, resamples=tuple(resamples))


def _bleu(runs: Sequence[MeasuredRun]) -> list[Estimate]:
    return [results.bleu for results in results_of(runs)]


def _length_gain(runs: Sequence[MeasuredRun]) -> list[Estimate]:
    return [results.length_gain for results in results_of(runs)]


def _reach(runs: Sequence[MeasuredRun]) -> list[Estimate]:
    return [results.gradients.reach for results in results_of(runs)]


def _untrained_reach(runs: Sequence[MeasuredRun]) -> list[Estimate]:
    return [run.untrained.reach for run in runs if run.untrained]


def _early_bleu(runs: Sequence[MeasuredRun]) -> list[Estimate]:
    def early(run: MeasuredRun) -> float:
        logged = list(zip(run.curves["fraction"], run.curves["bleu"], strict=True))[1:]
        kept = [bleu for fraction, bleu in logged if (fraction or 0) <= EARLY] or [logged[0][1]]
        return fmean(bleu or 0 for bleu in kept)

    return [Estimate(value=early(run)) for run in runs]


class _Claim(NamedTuple):
    name: str
    topic: Topic
    text: str
    measure: str
    estimates: Callable[[Sequence[MeasuredRun]], list[Estimate]]
    pairs: Sequence[tuple[str, str]]  # the setting said to be higher, and the other
    parts: Sequence[Part] = ("main", "bottleneck")


_EASED = ("constant", "cutoff", "linear", "exponential", "inverse-sigmoid", "gentle")
_RNN_PAIRS = (("plain-rnn-attention", "plain-rnn"), ("plain-rnn-attention", "plain-rnn-slow"))
_REACH = (
    "log₁₀ of the sentence loss's gradient at source tokens far from the end, over that at tokens "
    "near it"
)
_CLAIMS = (
    _Claim(
        "attention",
        "architectures",
        "Attention beats a fixed context vector.",
        "Test BLEU",
        _bleu,
        [("always", "no-attention"), *_RNN_PAIRS],
    ),
    _Claim(
        "length",
        "architectures",
        "Attention's lead is larger on long sentences.",
        "Test BLEU on the longest third of the sources, less that on the shortest third",
        _length_gain,
        [("always", "no-attention")],
    ),
    _Claim(
        "reversing",
        "architectures",
        "Reversing the source helps a model without attention.",
        "Test BLEU",
        _bleu,
        [("reversed", "no-attention")],
        ["main"],  # on the reversal task it changes the task itself, to copying
    ),
    _Claim(
        "gates",
        "architectures",
        "Gated cells beat the plain RNN.",
        "Test BLEU, all without attention",
        _bleu,
        [("no-attention", "plain-rnn"), ("no-attention", "plain-rnn-slow")],
    ),
    _Claim(
        "untrained gradient",
        "architectures",
        "Attention shortens the gradient's path when training begins.",
        _REACH,
        _untrained_reach,
        [("always", "no-attention"), _RNN_PAIRS[0]],
    ),
    _Claim(
        "rnn gradient",
        "architectures",
        "Attention shortens the gradient's path in a trained plain RNN.",
        _REACH,
        _reach,
        _RNN_PAIRS,
    ),
    _Claim(
        "gradient",
        "architectures",
        "Attention shortens the gradient's path in a trained LSTM.",
        _REACH,
        _reach,
        [("always", "no-attention")],
    ),
    _Claim(
        "transformer",
        "architectures",
        "A Transformer beats an LSTM of its size.",
        "Test BLEU",
        _bleu,
        [("transformer", "always")],
    ),
    _Claim(
        "early",
        "teacher forcing",
        "Teacher forcing speeds up early learning.",
        "Mean validation BLEU over the first quarter of training",
        _early_bleu,
        [("always", "never"), ("always", "constant")],
    ),
    _Claim(
        "easing",
        "teacher forcing",
        "Easing teacher forcing off helps at test time.",
        "Test BLEU",
        _bleu,
        [(schedule, "always") for schedule in _EASED],
    ),
)


def findings(study: Study, topic: Topic | None = None) -> list[Finding]:
    """The claims that the study has settings for, each with its evidence."""
    claims = (claim for claim in _CLAIMS if topic in (None, claim.topic))
    found = (Finding(c.name, c.text, c.measure, _evidence(study, c)) for c in claims)
    return [finding for finding in found if finding.evidence]


def _evidence(study: Study, claim: _Claim) -> list[Evidence]:
    evidence = []
    for runs in map(study.runs, claim.parts):
        for first, second in claim.pairs:
            if first in runs and second in runs and runs[first][0].corpus == runs[second][0].corpus:
                sides = claim.estimates(runs[first]), claim.estimates(runs[second])
                if all(sides):  # a study of version 1 has no untrained gradients
                    evidence.append(Evidence(first, second, runs[first][0].corpus, compare(*sides)))
    return evidence
