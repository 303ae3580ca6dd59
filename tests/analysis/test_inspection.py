"""The data of the network's drawing, for either family."""

import subprocess
import sys
from base64 import b64decode

import numpy as np
import pytest

import seqlens
from seqlens.analysis.ablation import Head
from seqlens.analysis.inspection import inspect
from seqlens.analysis.neighbours import nearest_words
from seqlens.figures.network.drawing import network_data
from tests.toys import toy_translator

WITHOUT_LIBRARIES = """
import json, sys
sys.modules.update(dict.fromkeys(["torch", "streamlit", "plotly", "pandas"]))
import seqlens
from seqlens.analysis.inspection import inspect
from seqlens.analysis.state_neighbours import state_bank
from seqlens.figures.network.drawing import network_data
for translator in map(seqlens.load, ("study/gru", "study/transformer")):
    data = network_data(inspect(translator, "I like tea.", gradients=False))
    json.dumps(data, allow_nan=False)
    print(data["family"], bool(data.get("hasGradients")), len(state_bank(translator, 9).pairs))
"""


def percents(data, kind):
    layers, heads, *size = data["stacks"][kind]["shape"]
    drawn = np.frombuffer(b64decode(data["stacks"][kind]["percents"]), np.uint8)
    return drawn.reshape(layers, heads + 1, *size)


def test_both_families_are_drawn_with_numpy_alone():
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_LIBRARIES], text=True)
    assert printed.splitlines() == ["recurrent False 9", "transformer False 9"]


def test_a_transformers_weights_and_parameters_are_the_models():
    translator = toy_translator(family="transformer", heads=2, layers=3)
    data = network_data(inspect(translator, "a b", "x y"))
    forced = translator.score("a b", "x y").best
    means = percents(data, "cross")[:, -1].mean(0) / 100
    assert means == pytest.approx(np.array(forced.attention), abs=0.0051)
    assert [-step["loss"] for step in data["steps"]] == list(forced.token_logprobs)
    assert not np.triu(percents(data, "decoder"), 1).any()
    # Both sides have a feed-forward layer in each layer, and a last normalisation.
    times = {"encoder": 3, "decoder": 3, "cross": 3, "feed": 6, "readout": 2}
    counts = [part["parameters"] * times.get(name, 1) for name, part in data["parts"].items()]
    assert sum(counts) == translator.model.parameter_count


def test_the_mean_leaves_out_the_heads_that_are_off():
    translator = toy_translator(family="transformer", heads=2)
    off = [Head("cross", 0, 0), Head("cross", 1, 0), Head("cross", 1, 1)]
    data = network_data(inspect(translator, "a b", off=off))
    first, second = percents(data, "cross")
    assert (first[-1] == first[1]).all()
    assert not second[-1].any()
    assert next(m for m in data["moments"] if m.phase == "cross1").caption.endswith("switched off.")


def test_a_reversed_source_has_each_tokens_own_neighbours():
    translator = seqlens.load("study/reversed")
    data = network_data(inspect(translator, "I like tea.", gradients=False))
    nearest = nearest_words(translator.model, translator.model.source.pieces.index("▁I"))
    rows = data["words"]["encoder"][data["source"].index("I")]["rows"]
    assert [row["word"] for row in rows] == [neighbour.word for neighbour in nearest]
