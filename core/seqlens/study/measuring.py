"""Measuring one model on a test split, the same way for every run of a study."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import get_args

import numpy as np
import torch
from numpy.typing import NDArray

from seqlens.analysis.probes import Loss, gradient_norms, greedy_outputs, surviving
from seqlens.corpora.splits import Example, even_sample
from seqlens.errors import SeqlensError
from seqlens.metrics.statistics import (
    SEED,
    Metric,
    Statistics,
    by_length,
    collect,
    resampled_scores,
)
from seqlens.model.config import MAX_TOKENS
from seqlens.model.protocols import Ids
from seqlens.model.trained import TrainedModel, as_trained
from seqlens.model.twins import LiveWeights
from seqlens.search.settings import SearchSettings
from seqlens.search.translator import Translator
from seqlens.study.measurements import Estimate, Gradients, LengthScore, Recovery, Results
from seqlens.text.subwords import SPECIAL_COUNT, WORD_START, join_tokens
from seqlens.training.preparation import initial_network
from seqlens.training.recipe import Recipe

BEAM = 5
WRONG_POSITION = 1  # the second token: the sentence has begun, and most of it is still to come
RECOVERY_STEPS = 8
_RESAMPLES = 200
_MAX_SENTENCES = 2000
_MAX_PROBED = 600
_BATCH = 50


def measure(translator: Translator, examples: Sequence[Example]) -> Results:
    """All the study's measurements of one model on its test split."""
    model = as_trained(translator.model)
    examples = _usable(model, examples)
    sources = (example.source for example in examples)
    traces = translator.translate_all(sources, SearchSettings(beam=BEAM), as_typed=True)
    outputs = [trace.text for trace in traces]
    statistics = collect(outputs, [e.references for e in examples])
    lengths = [len(e.source.split()) for e in examples]
    return Results(
        sentences=len(examples),
        bleu=_estimate(_scores(statistics, "bleu")),
        chrf=_estimate(_scores(statistics, "chrf")),
        length_gain=_length_gain(statistics, np.array(lengths)),
        by_length=tuple(_by_length(statistics, lengths)),
        repeats=round(100 * fmean(map(repeats_a_word, outputs)), 2),
        recovery=recovery(model, examples),
        gradients=gradients(model, examples),
    )


def repeats_a_word(text: str) -> bool:
    words = [word.strip(".,!?") for word in text.casefold().split()]
    return any(first and first == second for first, second in pairwise(words))


def recovery(model: TrainedModel, examples: Sequence[Example]) -> Recovery:
    """What one wrong token does to the output.

    Each model is compared with its own undisturbed output, on the same longer sentences.
    """
    examples, sources = _longest(model, examples, share=0.5)
    limit = 2 * round(max(map(len, sources)) * max(1, model.data.length_ratio)) + 10
    before = greedy_outputs(model.twin, sources, limit)
    after = greedy_outputs(model.twin, sources, limit, WRONG_POSITION, _wrong(model, before))
    kept: list[list[bool]] = [[] for _ in range(RECOVERY_STEPS)]
    for undisturbed, disturbed in zip(before, after, strict=True):
        survivors = dict(surviving(undisturbed, disturbed, WRONG_POSITION))
        for step, i in zip(kept, range(WRONG_POSITION + 1, len(undisturbed)), strict=False):
            step.append(i in survivors)

    def bleu(outputs: list[list[int]]) -> float:
        texts = (join_tokens([model.target.pieces[i] for i in ids]) for ids in outputs)
        return round(collect(texts, [e.references for e in examples]).score(), 2)

    return Recovery(
        sentences=len(examples),
        kept=tuple(round(100 * fmean(step), 2) if step else None for step in kept),
        bleu_before=bleu(before),
        bleu_after=bleu(after),
    )


def gradients(model: TrainedModel, examples: Sequence[Example]) -> Gradients:
    """The mean gradient along the source.

    Only as far back as all the sentences reach, so that every point averages the same ones.
    """
    examples, sources = _longest(model, examples, share=0.25)
    targets = model.target.encode_ids([e.references[0] for e in examples])
    span = min(map(len, sources))

    def log_norms(loss: Loss) -> NDArray[np.float64]:
        batches = (slice(start, start + _BATCH) for start in range(0, len(sources), _BATCH))
        found = (gradient_norms(model.twin, sources[b], targets[b], loss) for b in batches)
        return np.log10([norms[::-1][:span] for batch in found for norms in batch])

    logs = {loss: log_norms(loss) for loss in get_args(Loss)}
    near, far = np.array_split(logs["sentence"], 2, axis=1)
    reach = far.mean(1) - near.mean(1)
    draws = np.random.default_rng(SEED).integers(len(reach), size=(_RESAMPLES, len(reach)))
    return Gradients(
        sentences=len(sources),
        norms={
            loss: tuple(float(f"{10**x:.3g}") for x in rows.mean(0)) for loss, rows in logs.items()
        },
        reach=_estimate(np.append(reach.mean(), reach[draws].mean(1)), digits=3),
    )


def untrained_gradients(
    model: TrainedModel, recipe: Recipe, examples: Sequence[Example]
) -> Gradients:
    """`gradients`, for the weights that the model's training began with."""
    with torch.random.fork_rng(devices=[]):
        network = initial_network(recipe, model.source, model.target).eval()
    return gradients(replace(model, weights=LiveWeights(network)), _usable(model, examples))


def _usable(model: TrainedModel, examples: Sequence[Example]) -> list[Example]:
    def fits(example: Example) -> bool:
        source = model.source.encode(example.source).ids
        target = model.target.encode(example.references[0]).ids
        return 1 < len(source) <= MAX_TOKENS + 1 >= len(target)

    usable = list(filter(fits, even_sample(examples, _MAX_SENTENCES)))
    if not usable:
        raise SeqlensError("The corpus is too small to have a test split.")
    return usable


def _longest(
    model: TrainedModel, examples: Sequence[Example], share: float
) -> tuple[list[Example], list[list[int]]]:
    """The longest `share` of the examples, by source tokens, and their source ids."""
    lengths = list(map(len, model.source.encode_ids([e.source for e in examples])))
    least = np.quantile(lengths, 1 - share, method="lower")
    long = [e for e, length in zip(examples, lengths, strict=True) if length >= least]
    chosen = even_sample(long, _MAX_PROBED)
    return chosen, model.source.encode_ids([e.source for e in chosen])


def _wrong(model: TrainedModel, outputs: Sequence[Ids]) -> list[int]:
    """A random word-initial piece for each output.

    It is the same for all models of one vocabulary, unless a model would have written it anyway.
    """
    pieces = model.target.pieces
    writable = range(SPECIAL_COUNT, len(pieces))
    words = [i for i in writable if pieces[i][0] == WORD_START and pieces[i][1:].isalnum()]
    choices, random = words if len(words) > 1 else list(writable), np.random.default_rng(SEED)
    draws = (random.choice(choices, 2, replace=False).tolist() for _ in outputs)
    return [
        second if first in output[WRONG_POSITION : WRONG_POSITION + 1] else first
        for output, (first, second) in zip(outputs, draws, strict=True)
    ]


def _scores(statistics: Statistics, metric: Metric, seed: int = SEED) -> NDArray[np.float64]:
    """The score, then its resamples."""
    return np.append(
        statistics.score(metric), resampled_scores(statistics, metric, _RESAMPLES, seed)
    )


def _estimate(scores: NDArray[np.float64], digits: int = 2) -> Estimate:
    value, *resamples = scores.round(digits).tolist()
    return Estimate(value=value, resamples=resamples)


def _length_gain(statistics: Statistics, lengths: NDArray[np.int64]) -> Estimate:
    short = statistics.select(lengths <= np.quantile(lengths, 1 / 3))
    long = statistics.select(lengths >= np.quantile(lengths, 2 / 3))
    return _estimate(_scores(long, "bleu") - _scores(short, "bleu", SEED + 1))


def _by_length(statistics: Statistics, lengths: Sequence[int]) -> Iterator[LengthScore]:
    for shortest, longest, count, bleu, chrf in by_length(statistics, lengths, resamples=1):
        scores = {"bleu": round(bleu.value, 2), "chrf": round(chrf.value, 2)}
        yield LengthScore(shortest=shortest, longest=longest, sentences=count, **scores)
