import itertools
import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlens import SearchSettings, SeqlensError
from seqlens.networks.tokens import pad
from seqlens.search.exhaustive_search import exhaustive_search
from seqlens.text.subwords import EOS, Encoding
from tests.toys import ATTENTIONS, CELLS, toy_translator

translators = st.builds(
    toy_translator,
    st.integers(0, 999),
    cell=st.sampled_from(CELLS),
    attention=st.sampled_from(ATTENTIONS),
    layers=st.integers(1, 2),
    reverse_source=st.booleans(),
)
sentences = st.lists(st.sampled_from("abcd"), min_size=1, max_size=6).map(" ".join)


def forced(translator, text, ids):
    target = Encoding(ids, tuple(translator.model.target.pieces[i] for i in ids))
    source = translator.encode_source(text).ids
    return translator.force(source, target, SearchSettings())


def search_on_paper(translator, text, k, steps):
    """The algorithm as a lecture gives it, scoring every prefix afresh."""
    live, finished = [()], []
    for _ in range(steps):
        candidates = []
        for ids in live:
            longer = [(*ids, token) for token in range(EOS, len(translator.model.target))]
            scored = [(forced(translator, text, ids).logprob, ids) for ids in longer]
            candidates += sorted(scored, reverse=True)[:k]
        kept = [ids for _, ids in sorted(candidates, reverse=True)[:k]]
        finished += [ids for ids in kept if ids[-1] == EOS]
        live = [ids for ids in kept if ids[-1] != EOS]
        if len(finished) >= k:
            break
    return finished or live


@given(translators, sentences, st.integers(1, 5))
def test_equals_the_search_on_paper(translator, text, k):
    trace = translator.translate(text, k, max_steps=4)
    found = [h.ids for h in trace.hypotheses + trace.outranked]
    assert sorted(found) == sorted(search_on_paper(translator, text, k, 4))
    assert len(trace.hypotheses) <= k


def test_width_one_is_greedy(en_fr):
    trace = en_fr.translate("She saw her duck.", beam=1)
    network, ids = en_fr.model.twin, [2]
    while ids[-1] != EOS:
        features = network.features(pad([trace.source_ids]), pad([ids]))
        ids.append(int(network.decoder.logits(features)[0, -1].argmax()))
    assert [h.ids for h in trace.hypotheses] == [tuple(ids[1:])]


@pytest.mark.parametrize("norm", ["none", "length", "gnmt"])
@pytest.mark.parametrize("attention", ATTENTIONS)
def test_a_wide_beam_equals_exhaustive_search(attention, norm):
    translator = toy_translator(attention=attention)
    settings = SearchSettings(beam=200, max_steps=4, length_norm=norm, alpha=0.7)
    trace = translator.search("a b c", settings)
    model = translator.model
    everything = exhaustive_search(model.network, model.target, trace.source_ids, settings)
    outputs = {(*ids, EOS) for n in range(4) for ids in itertools.product((4, 5, 6), repeat=n)}
    assert {h.ids for h in everything} == outputs
    assert [h.ids for h in trace.hypotheses] == [h.ids for h in everything]
    for h in trace.hypotheses:
        divisor = {"none": 1, "length": len(h.ids), "gnmt": (5 + len(h.ids)) / 6}[norm] ** 0.7
        assert h.score == pytest.approx(forced(translator, "a b c", h.ids).logprob / divisor, 1e-4)


def test_exhaustive_search_refuses_a_real_vocabulary(en_fr):
    model = en_fr.model
    with pytest.raises(SeqlensError, match="at most"):
        exhaustive_search(model.network, model.target, [3], SearchSettings(max_steps=2))


@given(translators, st.lists(sentences, min_size=2, max_size=5), st.integers(1, 4))
def test_batching_changes_nothing(translator, texts, k):
    together = translator.translate_all(texts, SearchSettings(beam=k, max_steps=6), record=True)
    for text, batched in zip(texts, together, strict=True):
        alone = translator.translate(text, k, max_steps=6)
        assert [h.ids for h in batched.hypotheses] == [h.ids for h in alone.hypotheses]
        assert batched.best.logprob == pytest.approx(alone.best.logprob, abs=1e-4)
        assert batched.expanded == alone.expanded


def test_padding_does_not_leak(en_fr):
    alone = en_fr.translate("Sit down.")
    padded, _ = en_fr.translate_all(["Sit down.", "we walked on and " * 10], record=True)
    assert [h.text for h in padded.hypotheses] == [h.text for h in alone.hypotheses]
    np.testing.assert_allclose(padded.best.token_logprobs, alone.best.token_logprobs, atol=1e-4)
    np.testing.assert_allclose(padded.best.attention, alone.best.attention, atol=1e-4)
    assert padded.settings == alone.settings


@given(translators, sentences, st.integers(1, 9))
def test_each_hypothesis_equals_its_forced_decoding(translator, text, k):
    for hypothesis in translator.translate(text, k, max_steps=6).hypotheses:
        again = forced(translator, text, hypothesis.ids)
        np.testing.assert_allclose(hypothesis.token_logprobs, again.token_logprobs, atol=1e-4)
        assert hypothesis.logprob == pytest.approx(sum(hypothesis.token_logprobs))
        if again.attention is None:
            assert hypothesis.attention is None
        else:
            np.testing.assert_allclose(hypothesis.attention, again.attention, atol=1e-4)


def test_the_third_hypothesis_has_its_own_heatmap(en_fr):
    third = en_fr.translate("She saw her duck.").hypotheses[2]
    again = forced(en_fr, "She saw her duck.", third.ids)
    np.testing.assert_allclose(third.attention, again.attention, atol=1e-4)


@given(translators, sentences, st.integers(1, 12))
def test_the_recorded_tree_adds_up(translator, text, k):
    trace = translator.translate(text, k, max_steps=5)
    live, expanded = {0: 0.0}, 0
    for step in trace.steps:
        assert len(step.candidates) == len(live) * min(k, 4)
        assert sorted(step.candidates, key=lambda c: -c.total) == list(step.candidates)
        for rank, c in enumerate(step.candidates):
            assert c.id >= EOS
            assert math.isfinite(c.total)
            assert c.total == pytest.approx(live[c.parent] + c.logprob)
            assert c.fate == ("pruned" if rank >= k else "finished" if c.id == EOS else "kept")
        expanded += len(live)
        live = {rank: c.total for rank, c in enumerate(step.candidates) if c.fate == "kept"}
    assert trace.expanded == expanded
    for h in trace.hypotheses:
        assert tuple(s.candidates[r].id for s, r in zip(trace.steps, h.path, strict=False)) == h.ids


def test_nothing_finishes_in_two_steps(en_fr):
    trace = en_fr.translate("She bought a red car yesterday.", max_steps=2)
    assert [(h.finished, len(h.tokens)) for h in trace.hypotheses] == [(False, 2)] * 5
    assert "cut off" in en_fr.notes(trace)[-1]


def test_threads_share_a_model(en_fr):
    texts = ["Go.", "She saw her duck.", "We walked to the station in the rain.", "Why?"] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(en_fr.translate, texts)) == list(map(en_fr.translate, texts))


def test_a_trace_is_json(en_fr):
    trace = en_fr.translate("Yes.", beam=4)
    record = json.loads(json.dumps(trace.to_dict(), allow_nan=False))
    assert "".join(record["source_tokens"]) == "▁Yes.</s>"
    assert len(record["steps"]) == len(trace.steps) > 0


def test_a_large_batch_shares_the_work_on_equal_tokens_and_changes_nothing(en_fr):
    people, things = ("I", "We", "They", "You"), ("a cat", "the red car", "two old books", "it")
    texts = [f"{who} saw {what}." for who in people for what in things]  # 80 rows
    for text, batched in zip(texts, en_fr.translate_all(texts), strict=True):
        alone = en_fr.translate(text)
        assert batched.best.ids == alone.best.ids
        assert batched.best.token_logprobs == pytest.approx(alone.best.token_logprobs, abs=1e-4)
