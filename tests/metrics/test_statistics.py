import random

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

from seqlens.errors import SeqlensError
from seqlens.metrics.scores import reference_streams
from seqlens.metrics.statistics import by_length, collect, confidence_interval, paired_bootstrap

words = st.sampled_from(["the", "The", "cat", "sat", ",", "mat.", "고양이가", "잔다"])
sentence = st.lists(words, min_size=1, max_size=9).map(" ".join)
corpora = st.lists(st.tuples(sentence, st.lists(sentence, min_size=1, max_size=3)), min_size=1)


def noisy(error_rate, seed, size=200):
    """A system that gets this share of words wrong, and its references."""
    draw, spoil = random.Random(0), random.Random(seed)
    truth = [[f"w{draw.randrange(50)}" for _ in range(draw.randint(4, 15))] for _ in range(size)]
    outputs = [" ".join("x" if spoil.random() < error_rate else w for w in t) for t in truth]
    return outputs, [[" ".join(t)] for t in truth]


@given(corpora, st.sampled_from(["13a", "char"]))
def test_scores_and_signatures_are_sacrebleus(corpus, tokenizer):
    hypotheses, references = zip(*corpus, strict=True)
    statistics = collect(iter(hypotheses), references, tokenizer)
    for name, metric in (("bleu", BLEU(tokenize=tokenizer)), ("chrf", CHRF())):
        expected = metric.corpus_score(hypotheses, reference_streams(references))
        assert statistics.score(name) == pytest.approx(expected.score)
        assert statistics.signature(name) == str(metric.get_signature())
    alone = [sacrebleu.sentence_bleu(h, r, tokenize=tokenizer).score for h, r in corpus]
    assert statistics.sentence_scores() == pytest.approx(alone)


def test_one_perfect_and_one_wrong_sentence_score_fifty():
    statistics = collect(["a b c d e", "v w x y z"], [["a b c d e"], ["f g h i j"]])
    assert statistics.score() == pytest.approx(50)


def test_text_is_cleaned_and_korean_is_scored_by_character():
    statistics = collect(["\u1100\u1161나다라\u200b"], [["가나다라"]])
    assert (statistics.tokenizer, statistics.score()) == ("char", 100)


@pytest.mark.parametrize("count", [1, 3])
def test_unequal_counts_are_refused_with_both(count):
    with pytest.raises(SeqlensError, match=f"{count} hypotheses but references for 2"):
        collect(["a"] * count, [["a"], ["b"]])


def test_the_interval_is_seeded_and_as_wide_as_sacrebleus():
    outputs, references = noisy(0.2, 1)
    statistics = collect(outputs, references)
    interval = confidence_interval(statistics)
    expected = BLEU().corpus_score(outputs, reference_streams(references), n_bootstrap=1000)
    assert interval == confidence_interval(statistics)
    assert interval.low < interval.value < interval.high
    assert (interval.high - interval.low) / 2 == pytest.approx(expected._ci, rel=0.1)


def test_the_paired_bootstrap_tells_a_real_gap_from_chance():
    good, as_good, bad = (collect(*noisy(*system)) for system in ((0.2, 1), (0.2, 2), (0.35, 3)))
    assert paired_bootstrap(good, good) == ((0, 0, 0), 1)
    assert paired_bootstrap(good, as_good).p > 0.05
    better, worse = paired_bootstrap(good, bad), paired_bootstrap(bad, good)
    assert better.p == worse.p < 0.01
    assert better.difference.low == pytest.approx(-worse.difference.high)
    assert better.difference.low > 0


def test_a_length_bin_is_scored_as_a_corpus_of_its_own():
    outputs, references = noisy(0.2, 1)
    lengths = [len(output.split()) for output in outputs]
    bins = by_length(collect(outputs, references), lengths, [2, 5, 10], resamples=10)
    assert [b.label for b in bins] == ["4–5", "6–10", "11–15"]
    for found in bins:
        rows = [i for i, n in enumerate(lengths) if found.shortest <= n <= found.longest]
        expected = sacrebleu.corpus_bleu(
            [outputs[i] for i in rows], [[references[i][0] for i in rows]]
        )
        assert (found.sentences, found.bleu.value) == (len(rows), pytest.approx(expected.score))
