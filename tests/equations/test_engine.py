"""The NumPy equations against hand calculations and their torch twins."""

import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqlens.equations.attention import attend, masked, scaled_dot_scores
from seqlens.equations.transformer import add_positions
from seqlens.model.engine import engine_for
from seqlens.model.protocols import step_through
from seqlens.model.twins import Batched, LiveWeights
from seqlens.text.subwords import BOS, EOS
from tests.toys import ATTENTIONS, CELLS, toy_network

PAIR = [4, 7, 5, EOS], [BOS, 5, 4, 6]
sentences = st.lists(st.integers(4, 6), max_size=6)


def engine_of(twin):
    return engine_for(twin.architecture, LiveWeights(twin))


def assert_equal_twins(twin, source, inputs):
    assert dict(twin.architecture.weight_sizes(9, 7)) == {
        name: tensor.shape for name, tensor in twin.state_dict().items()
    }
    engine, pair = engine_of(twin), ([*source, EOS], [BOS, *inputs])
    logprobs, attention = step_through(Batched(twin), *pair)
    for found in (engine.teacher_force(*pair), step_through(engine, *pair)):
        assert found[0].dtype == np.float32
        np.testing.assert_allclose(found[0], logprobs, atol=1e-4)
        assert found[1] is attention or np.allclose(found[1], attention, atol=1e-4)


@pytest.mark.parametrize("bidirectional", [False, True])
@pytest.mark.parametrize("attention", ATTENTIONS)
@pytest.mark.parametrize("cell", CELLS)
@settings(max_examples=6)
@given(st.integers(0, 99), st.integers(1, 3), st.booleans(), sentences, sentences)
def test_a_recurrent_network_equals_its_twin(
    cell, attention, bidirectional, seed, layers, reverse, source, inputs
):
    wiring = {"cell": cell, "attention": attention, "bidirectional": bidirectional}
    twin = toy_network(seed, **wiring, layers=layers, reverse_source=reverse)
    assert_equal_twins(twin, source, inputs)


@given(st.integers(0, 99), st.integers(1, 3), st.sampled_from([1, 3, 9]), sentences, sentences)
def test_a_transformer_equals_its_twin(seed, layers, heads, source, inputs):
    shape = {"layers": layers, "heads": heads, "width": 9, "feed_forward": 5}
    assert_equal_twins(toy_network(seed, family="transformer", **shape), source, inputs)


def test_attention_by_hand():
    query = np.array([[2.0, 0, 0, 0]])
    keys = np.array([[math.log(3), 5, 0, 0], [0, 1, 0, 0], [9, 0, 0, 0]])
    scores = masked(scaled_dot_scores(query, keys), np.array([False, False, True]))
    assert attend(scores, np.eye(3))[0] == pytest.approx([3 / 4, 1 / 4, 0])  # 2 ln 3 / √4 = ln 3


def test_positions_by_hand():
    wanted = [math.sin(3), math.cos(3), math.sin(0.03), math.cos(0.03)]
    assert add_positions(np.zeros((2, 4)), first=2)[1] == pytest.approx(wanted)


@pytest.mark.parametrize(
    "shape",
    [
        {"cell": "lstm", "attention": "general", "layers": 2},
        {"cell": "gru", "attention": "additive"},
        {"family": "transformer", "heads": 2},
    ],
    ids=str,
)
def test_replacing_any_activation_changes_the_prediction(shape):
    engine, noise = engine_of(toy_network(**shape)), np.random.default_rng(0)
    plain = engine.activations(*PAIR, {})
    for name in plain:
        found = engine.activations(*PAIR, {name: lambda x, _: x + noise.normal(size=x.shape)})
        assert not np.allclose(found["logprobs"], plain["logprobs"], atol=1e-3), name


def test_a_replacement_at_one_turn_leaves_the_steps_before_it_alone():
    engine = engine_of(toy_network())
    plain = engine.activations(*PAIR, {})["logprobs"][0]
    forgets = {"decoder.0.forget": lambda gate, step: gate * (step != 2)}
    changed = engine.activations(*PAIR, forgets)["logprobs"][0]
    assert np.isclose(plain, changed).all(1).tolist() == [True, True, False, False]


def test_every_shipped_model_translates_and_is_drawn_without_torch():
    program = """
import sys
sys.modules["torch"] = None
import seqlens
from seqlens.figures.beam.player import player_html
from seqlens.model.registry import list_models
for listing in list_models():
    model = seqlens.load(listing.name)
    trace = model.translate("Paris", beam=2, max_steps=5)
    print(trace.best.logprob < 0, "Paris" in trace._repr_html_(), "<html" in player_html(trace))
    model.notes(trace)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert set(done.stdout.split()) == {"True"}, done.stderr
    assert done.returncode == 0, done.stderr
