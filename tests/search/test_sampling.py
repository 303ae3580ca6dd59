import json
import math
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

import seqlens
from seqlens.errors import SeqlensError
from seqlens.model.config import TrainingData
from seqlens.model.rules import Rules
from seqlens.search.next_token import next_token, widest_fork
from seqlens.search.sampling import reshape, sample
from seqlens.search.settings import SamplingSettings, SearchSettings
from seqlens.search.translator import Translator
from seqlens.text.subwords import Encoding
from tests.toy_family import ReverserModel
from tests.toys import toy_translator

FILM = "That film was funny."
TOYS = {
    "additive": lambda: (toy_translator(cell="gru", attention="additive"), "a b"),
    "no attention": lambda: (toy_translator(cell="lstm", attention="none"), "a b"),
    "transformer": lambda: (toy_translator(family="transformer", heads=2), "a b"),
    "another family": lambda: (Translator(ReverserModel(TrainingData())), "a b"),
}


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({}, [3, 10, 1, 6]),
        ({"temperature": 0.5}, [9, 100, 1, 36]),
        ({"temperature": 1e-320}, [0, 1, 0, 0]),
        ({"temperature": 1e300, "top_k": 2}, [0, 1, 0, 1]),
        ({"top_k": 10**30}, [3, 10, 1, 6]),
        ({"top_p": 0.8}, [0, 10, 0, 6]),
        ({"top_p": 0.81}, [3, 10, 0, 6]),
        ({"top_p": 1e-300}, [0, 1, 0, 0]),
        ({"top_k": 2, "top_p": 0.6}, [0, 1, 0, 0]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_reshape_by_hand(settings, weights):
    logprobs = [*np.log([0.15, 0.5, 0.05, 0.3]), -np.inf]
    assert reshape(logprobs, **settings) == pytest.approx(np.array([*weights, 0]) / sum(weights))


def test_a_tie_does_not_widen_the_cut():
    assert reshape(np.zeros(4), top_k=2).tolist() == [0.5, 0.5, 0, 0]
    assert reshape(np.zeros(4), top_p=0.5).tolist() == [0.5, 0.5, 0, 0]


@given(st.integers(0, 999), st.floats(0.2, 5), st.integers(1, 40), st.floats(0.01, 0.999))
def test_reshape_equals_the_transformers_library(seed, temperature, k, p):
    logits = np.random.default_rng(seed).normal(0, 2, (3, 30))
    scores = torch.tensor(logits)
    for warp in (TemperatureLogitsWarper(temperature), TopKLogitsWarper(k), TopPLogitsWarper(p)):
        scores = warp(None, scores)
    np.testing.assert_allclose(reshape(logits, temperature, k, p), scores.softmax(-1), atol=1e-12)


def chance_by_forcing(translator, trace, ids):
    """Worked out token by token, without `reshape`."""
    target, settings = translator.model.target, trace.sampling
    rows, _ = translator.model.network.teacher_force(trace.source_ids, (target.start_id, *ids[:-1]))
    chance = 1.0
    for row, token in zip(rows.tolist(), ids, strict=True):
        allowed = sorted(set(range(len(row))) - set(target.banned_ids), key=lambda i: -row[i])
        weights = {i: math.exp(row[i] / settings.temperature) for i in allowed[: settings.top_k]}
        enough, kept = (settings.top_p or 2) * sum(weights.values()), {}
        for i, weight in weights.items():
            if sum(kept.values()) < enough:
                kept[i] = weight
        chance *= kept.get(token, 0) / sum(kept.values())
    return chance


@pytest.mark.parametrize("family", TOYS)
@pytest.mark.parametrize("shape", [{}, {"temperature": 1.7, "top_k": 3}, {"top_p": 0.8}])
def test_frequencies_follow_forced_decoding(family, shape):
    (translator, text), count = TOYS[family](), 4000
    settings = SamplingSettings(count=count, **shape)
    trace = translator.draw(text, settings, SearchSettings(max_steps=3))
    assert len(trace.hypotheses) == count
    covered = 0
    for ids, times in Counter(h.ids for h in trace.hypotheses).items():
        chance = chance_by_forcing(translator, trace, ids)
        assert chance > 0
        assert abs(times - count * chance) <= 4.5 * math.sqrt(count * chance * (1 - chance)) + 1
        covered += chance
    assert covered > 0.99


@pytest.mark.parametrize("name", ["en-fr", "en-fr-transformer", "en-ko"])
def test_a_draw_has_the_models_own_numbers(name):
    translator = seqlens.load(name)
    trace = translator.sample(FILM, 8, temperature=1.1, top_k=20)
    assert len({h.ids for h in trace.hypotheses}) > 2
    for draw in trace.hypotheses:
        forced = translator.force(trace.source_ids, Encoding(draw.ids, draw.tokens), trace.settings)
        assert (draw.text, draw.finished) == (forced.text, forced.finished)
        assert draw.token_logprobs == pytest.approx(forced.token_logprobs, abs=1e-4)
        assert (draw.logprob, draw.score) == pytest.approx((forced.logprob, forced.score), abs=1e-3)
        np.testing.assert_allclose(draw.attention, forced.attention, atol=1e-4)
    assert trace.best.score == max(h.score for h in trace.hypotheses if h.finished)


def test_the_seed_decides_the_draws_whatever_their_number(en_fr):
    def texts(count, seed):
        return [h.text for h in en_fr.sample(FILM, count, seed=seed).hypotheses]

    assert texts(5, 1) == texts(20, 1)[:5] != texts(5, 2)


@pytest.mark.parametrize("shape", [{"top_k": 1}, {"top_p": 1e-9}, {"temperature": 1e-9}])
def test_the_narrowest_sampling_is_greedy(en_fr, shape):
    draws = en_fr.sample("we saw a big bird", 3, **shape).hypotheses
    assert [h.ids for h in draws] == [en_fr.translate("we saw a big bird", 1).best.ids] * 3


def test_draws_keep_a_models_rules():
    model, rules = ReverserModel(TrainingData()), Rules(min_steps=2, no_repeat=1)
    uniforms = np.random.default_rng(0).random((200, 9))
    uniforms[0], uniforms[1] = 0, np.nextafter(1, 0)
    for ids, _, _ in sample(
        model.network, model.target, [0, 1], uniforms, SamplingSettings(), rules
    ):
        assert len(set(ids)) == len(ids) > 2
        assert set(ids).isdisjoint(model.target.banned_ids)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("count", [0, -1, 10**12, 2.5, math.nan, None]),
        ("temperature", [0, -1, math.nan, math.inf, "warm"]),
        ("top_k", [0, -3, 1.5, math.nan]),
        ("top_p", [0, -0.1, 1.01, math.nan]),
        ("seed", [-1, 0.5, None]),
    ],
)
def test_a_bad_setting_is_named(en_fr, name, values):
    for value in values:
        with pytest.raises(SeqlensError, match=f"^{name} cannot be {value!r}"):
            en_fr.sample(FILM, **{name: value})


def test_the_step_in_view_is_the_one_that_was_drawn_from(en_fr):
    trace = en_fr.sample(FILM, 20, temperature=0.8)
    draw = trace.hypotheses[0]
    step = next_token(en_fr.model, trace, draw.ids[:2])
    assert step.logprobs[draw.ids[2]] == pytest.approx(draw.token_logprobs[2], abs=1e-4)
    for prefix in (draw.ids, [10**6], [-1]):
        with pytest.raises(SeqlensError, match="prefix"):
            next_token(en_fr.model, trace, prefix)
    paths = [(5, 6, 3), (5, 7, 8), (5, 7, 9), (5, 7, 4), (4, 3)]
    made_up = replace(trace, hypotheses=tuple(replace(draw, ids=ids) for ids in paths))
    assert widest_fork(made_up) == (5, 7)


def test_the_command_prints_the_librarys_draws(en_fr, cli):
    flags = ["--sample", 3, "--temperature", 1.2, "--top-k", 9, "--top-p", 0.95, "--seed", 4]
    trace = en_fr.sample(FILM, 3, temperature=1.2, top_k=9, top_p=0.95, seed=4)
    texts = [h.text for h in trace.hypotheses]
    lines = cli("translate", *flags, stdin=f"{FILM}\n\n{FILM}\n").stdout.splitlines()
    assert lines == [*texts, "", "", "", *texts]
    printed = json.loads(cli("translate", FILM, *flags, "--json").stdout)
    assert [h["text"] for h in printed["hypotheses"]] == texts
    assert printed["sampling"] == dict(trace.sampling)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--sample 0", "--sample cannot be 0"),
        ("--sample 2 --top-p nan", "--top-p cannot be nan"),
        ("--temperature 0.5", "Add --sample"),
        ("--sample 2 -k 5", "--beam belongs to beam search"),
    ],
)
def test_the_command_refuses_what_it_cannot_do(cli, flags, message):
    done = cli("translate", FILM, *flags.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_drawing_and_its_view_need_numpy_alone():
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["torch", "plotly", "pandas", "sacrebleu", "streamlit"]))
import seqlens
from seqlens.figures.sampling.view import sampling_data
from seqlens.search.next_token import next_token
translator = seqlens.load("en-fr")
trace = translator.sample({FILM!r}, 50)
tree = sampling_data(trace, next_token(translator.model, trace))["tree"]
print(sum(node["count"] for node in tree if "output" in node))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"50"]
