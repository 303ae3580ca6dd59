"""Quality against diversity: what a model's draws are like at each temperature."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from seqlens.corpora.splits import Example
from seqlens.metrics.minimum_risk import chrf_table, rank_by_utility
from seqlens.search.settings import SamplingSettings
from seqlens.search.translator import Translator

TEMPERATURES = (0.2, 0.5, 0.7, 0.85, 1.0, 1.15, 1.3)


class Point(NamedTuple):
    """The draws at one temperature. The scores are sentence chrF, averaged over the sentences."""

    temperature: float
    quality: float  # of a draw, against its best reference
    diversity: float  # 100 less the score of a draw against another of the same sentence
    least_risk: float  # the quality of the draw that minimum Bayes risk chooses


def sweep_temperature(
    translator: Translator,
    examples: Sequence[Example],
    settings: SamplingSettings,
    progress: Callable[[str, float], None] = lambda *_: None,
) -> list[Point]:
    """It takes at least two draws. Each sentence has a seed of its own, at every temperature."""
    points = []
    for done, temperature in enumerate(TEMPERATURES):
        progress(f"Drawing at temperature {temperature:g}", done / len(TEMPERATURES))
        scores = []
        for seed, example in enumerate(examples, settings.seed * len(examples)):
            own = settings.replace(temperature=temperature, seed=seed)
            draws = [h.text for h in translator.draw(example.source, own).hypotheses]
            chosen = rank_by_utility(draws)[0].text
            scores.append((quality(draws, example), _diversity(draws), quality([chosen], example)))
        points.append(Point(temperature, *np.mean(scores, 0).tolist()))
    return points


def quality(outputs: Sequence[str], example: Example) -> float:
    """The outputs' mean chrF, each against the reference that suits it best."""
    return float(chrf_table(outputs, example.references).max(1).mean())


def _diversity(draws: Sequence[str]) -> float:
    differ = np.not_equal.outer(draws, draws)  # chrF gives two empty texts 0
    return float(((100 - chrf_table(draws, draws)) * differ).sum()) / len(draws) / (len(draws) - 1)
