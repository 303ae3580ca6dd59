"""The recurrent twin against its equations, written out again in 64 bits for one sentence."""

import numpy as np
import pytest
import torch

from seqlens.networks.layers import Dropout
from seqlens.networks.recurrent.attention import (
    AdditiveAttention,
    Attention,
    GeneralAttention,
    Memory,
)
from seqlens.networks.tokens import pad
from tests.toys import ATTENTIONS, CELLS, toy_network

SOURCE, INPUTS = [4, 7, 5, 8, 3], [2, 4, 6, 5]
SHAPES = [
    {"bidirectional": False},
    {"layers": 2},
    {"layers": 2, "bidirectional": False, "reverse_source": True},
    {"reverse_source": True},
]


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x) / np.exp(x).sum()


def cell_step(cell, weights, name, x, h, c):
    from_x = weights[f"{name}.rnn.weight_ih_l0"] @ x + weights[f"{name}.rnn.bias_ih_l0"]
    from_h = weights[f"{name}.rnn.weight_hh_l0"] @ h + weights[f"{name}.rnn.bias_hh_l0"]
    if cell == "rnn":
        return np.tanh(from_x + from_h), c
    if cell == "gru":
        (xr, xz, xn), (hr, hz, hn) = np.split(from_x, 3), np.split(from_h, 3)
        z = sigmoid(xz + hz)
        return (1 - z) * np.tanh(xn + sigmoid(xr + hr) * hn) + z * h, c
    i, f, g, o = np.split(from_x + from_h, 4)
    c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
    return sigmoid(o) * np.tanh(c), c


def run(cell, weights, name, inputs):
    h = c = np.zeros(weights[f"{name}.rnn.weight_hh_l0"].shape[1])
    states = []
    for x in inputs:
        h, c = cell_step(cell, weights, name, x, h, c)
        states.append(h)
    return np.array(states)


def encode(shape, weights):
    order = [3, 2, 1, 0, 4] if shape.reverse_source else [0, 1, 2, 3, 4]
    states = weights["encoder.embedding.weight"][SOURCE][order] * 0.5 * 8**0.5
    contexts = []
    for layer in range(shape.layers):
        passes = [run(shape.cell, weights, f"encoder.layers.{layer}.rightward", states)]
        finals = [passes[0][-1]]
        if shape.bidirectional:
            leftward = run(shape.cell, weights, f"encoder.layers.{layer}.leftward", states[::-1])
            passes.append(leftward[::-1])
            finals.append(leftward[-1])
        states = np.concatenate(passes, 1)
        contexts.append(np.concatenate(finals))
    return states[order], contexts


def attend(kind, weights, s, states):
    w, u, v = (weights.get(f"decoder.attention.{name}.weight") for name in "wuv")
    score = {
        "dot": lambda h: s @ h,
        "general": lambda h: s @ w @ h,
        "additive": lambda h: v[0] @ np.tanh(w @ s + u @ h),
    }[kind]
    alpha = softmax(np.array([score(h) for h in states]))
    return alpha, alpha @ states


def predict(weights, features):
    o = np.tanh(weights["decoder.combine.weight"] @ features + weights["decoder.combine.bias"])
    o = (o - o.mean()) / np.sqrt(o.var() + 1e-5)
    o = o * weights["decoder.norm.weight"] + weights["decoder.norm.bias"]
    return np.log(softmax(weights["decoder.embedding.weight"] @ o + weights["decoder.output_bias"]))


def by_hand(network):
    shape, kind = network.architecture, network.architecture.attention
    weights = {name: tensor.double().numpy() for name, tensor in network.state_dict().items()}
    states, contexts = encode(shape, weights)
    h, c = list(contexts), list(contexts)
    for token in INPUTS:
        x = weights["decoder.embedding.weight"][token] * 0.5 * 8**0.5
        alpha, a = None, []
        if kind == "additive":
            alpha, a = attend(kind, weights, h[-1], states)
            x = np.concatenate([x, a])
        for i in range(shape.layers):
            h[i], c[i] = cell_step(shape.cell, weights, f"decoder.layers.{i}", x, h[i], c[i])
            x = h[i]
        if kind in ("dot", "general"):
            alpha, a = attend(kind, weights, h[-1], states)
        yield predict(weights, np.concatenate([a, h[-1]])), alpha


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("attention", ATTENTIONS)
@pytest.mark.parametrize("cell", CELLS)
def test_fused_pass_and_single_steps_follow_the_equations(cell, attention, shape):
    network = toy_network(cell=cell, attention=attention, **shape)
    source = pad([SOURCE, [5] * 8 + [3]])  # beside a longer sentence, so that it is padded
    fused = network.logits(network.features(source, pad([INPUTS, INPUTS]))).log_softmax(-1)
    state = network.encode(source)
    for t, (logprobs, alpha) in enumerate(by_hand(network)):
        stepped, state, looked = network.step(pad([[INPUTS[t]]] * 2), state)
        np.testing.assert_allclose(fused[0, t], logprobs, atol=2e-4)
        np.testing.assert_allclose(stepped[0, 0], logprobs, atol=2e-4)
        if attention == "none":
            assert looked is None
        else:
            np.testing.assert_allclose(looked[0, 0], [*alpha, 0, 0, 0, 0], atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "weights", "scores"),
    [
        (Attention, {}, [1, 2]),
        (GeneralAttention, {"w.weight": [[0.0, 3], [1, 0]]}, [2, 3]),
        (
            AdditiveAttention,
            {
                "w.weight": [[1.0, 0], [0, 0]],
                "u.weight": [[-1.0, 0], [0, 1]],
                "v.weight": [[1.0, 2]],
            },
            [0, 3 * np.tanh(1)],
        ),
    ],
)
def test_scores_on_numbers_small_enough_for_paper(kind, weights, scores):
    attention = kind(2).requires_grad_(False)
    attention.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    states = torch.eye(2)[None]
    memory = Memory(states, attention.keys(states), torch.zeros(1, 1, 2, dtype=torch.bool))
    query = torch.tensor([[[1.0, 2]]])
    np.testing.assert_allclose(attention.score(query, memory.keys)[0, 0], scores, atol=1e-6)
    np.testing.assert_allclose(
        attention(query, memory)[0][0, 0], softmax(np.array(scores)), atol=1e-6
    )


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropped = Dropout(rate)(torch.ones(333, 1001))
    assert (dropped == 0).float().mean() == pytest.approx(rate, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.02)
    assert Dropout(rate).eval()(torch.ones(9)).tolist() == [1] * 9
