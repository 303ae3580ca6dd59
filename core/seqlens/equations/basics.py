"""The functions that every network is built from. Each works along an array's last axis."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = Mapping[str, Any]  # arrays, or further dictionaries and lists of them

SLICE = 512  # rows of a matrix


def linear(x: Array, weight: Array, bias: Array | float = 0) -> Array:
    """W x + b"""
    return (weight @ x if x.ndim == 1 else times_each(weight, x)) + bias


def embed(tokens: Array, weight: Array, gain: float) -> Array:
    """Each token's row of a learnt table, scaled up by gain · √width."""
    scale: float = gain * weight.shape[1] ** 0.5
    return weight[tokens] * scale


def sigmoid(x: Array) -> Array:
    """σ(x) = 1 / (1 + exp(−x)), in a form that cannot overflow."""
    return (1 + np.tanh(x / 2)) / 2


def softmax(x: Array) -> Array:
    """exp(xᵢ) / Σⱼ exp(xⱼ). Taking the maximum away changes nothing, but prevents overflow."""
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def log_softmax(x: Array) -> Array:
    """xᵢ − log Σⱼ exp(xⱼ)"""
    x = x - x.max(-1, keepdims=True)
    return x - np.log(np.exp(x).sum(-1, keepdims=True))


def layer_norm(x: Array, weight: Array, bias: Array) -> Array:
    """Bring x to a mean of 0 and a variance of 1, and then scale and shift it."""
    x = x - x.mean(-1, keepdims=True)
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5) * weight + bias


def next_token_logprobs(o: Array, w: Weights) -> Array:
    """log P(y) = log softmax(E o + b), where E is the table of target embeddings."""
    return log_softmax(linear(o, w["embedding"]["weight"], w["output_bias"]))


def times_each(weight: Array, x: Array) -> Array:
    """x @ weight.T, which for a beam's few rows is fastest with a slice of W at a time."""
    columns = x.reshape(-1, x.shape[-1]).T.copy()
    slices = [weight[i : i + SLICE] @ columns for i in range(0, len(weight), SLICE)]
    return np.concatenate(slices).T.copy().reshape(*x.shape[:-1], -1)
