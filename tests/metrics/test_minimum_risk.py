from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import sentence_chrf

from seqlens.corpora.splits import Example
from seqlens.evaluation import temperatures
from seqlens.metrics.minimum_risk import chrf_table, rank_by_utility
from seqlens.search.settings import SamplingSettings

TEXTS = st.lists(st.text("ab é물.", max_size=14), min_size=1, max_size=4)


def chrf(hypothesis, *references):
    return sentence_chrf(hypothesis, references).score


@given(TEXTS, TEXTS)
def test_the_table_is_sacrebleus(hypotheses, references):
    wanted = [[chrf(h, r) for r in references] for h in hypotheses]
    np.testing.assert_allclose(chrf_table(hypotheses, references), wanted, atol=1e-4)


def test_the_consensus_beats_the_commonest_draw():
    draws = ["no", "no", "the cat sat", "the cat sat down", "a cat sat down"]
    ranked = rank_by_utility(draws)
    assert ranked[0].text == "the cat sat down"
    assert ("no", 2) in [choice[:2] for choice in ranked]
    for text, _, utility in ranked:
        assert utility == pytest.approx(mean(chrf(text, draw) for draw in draws), abs=1e-4)


def test_a_sweep_scores_real_draws(en_fr, monkeypatch):
    monkeypatch.setattr(temperatures, "TEMPERATURES", (0.01, 1.1))
    example = Example("That film was funny.", ("Ce film était marrant.", "Le film était drôle."))
    cold, hot = temperatures.sweep_temperature(en_fr, [example], SamplingSettings(count=6))
    draws = [h.text for h in en_fr.sample(example.source, 6, temperature=1.1).hypotheses]
    chosen = max(draws, key=lambda text: sum(chrf(text, draw) for draw in draws))
    pairs = [chrf(a, b) for i, a in enumerate(draws) for j, b in enumerate(draws) if i != j]
    quality = mean(chrf(draw, *example.references) for draw in draws)
    wanted = 1.1, quality, 100 - mean(pairs), chrf(chosen, *example.references)
    assert hot == pytest.approx(wanted, abs=1e-3)
    assert cold.diversity == 0
