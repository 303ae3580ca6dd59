"""Attention: score a query against each key, take the softmax, and sum the values."""

import numpy as np

from seqlens.equations.activations import See, unseen
from seqlens.equations.basics import Array, Weights, linear, softmax


def attention_keys(h: Array, kind: str, w: Weights) -> Array:
    """The part of a score that needs no query, and so is worked out once: h, W h or U h."""
    if kind == "general":
        return linear(h, **w["w"])
    return linear(h, **w["u"]) if kind == "additive" else h


def dot_scores(s: Array, keys: Array) -> Array:
    """eᵢ = s · keyᵢ (Luong et al. 2015). The key is hᵢ for "dot", and W hᵢ for "general"."""
    return s @ keys.T  # (source,)


def additive_scores(s: Array, keys: Array, w: Weights) -> Array:
    """eᵢ = v · tanh(W s + U hᵢ) (Bahdanau et al. 2015). The key is U hᵢ."""
    hidden = np.tanh(linear(s, **w["w"])[..., None, :] + keys)  # (source, width)
    v: Array = w["v"]["weight"][0]
    return hidden @ v  # (source,)


def scaled_dot_scores(queries: Array, keys: Array) -> Array:
    """e = q kᵀ / √d (Vaswani et al. 2017)"""
    scale: float = queries.shape[-1] ** -0.5
    return queries @ keys.mT * scale  # (heads, queries, keys)


def masked(scores: Array, hidden: Array) -> Array:
    """A score of −∞ becomes a weight of 0."""
    return np.where(hidden, -np.inf, scores)


def attend(scores: Array, values: Array, see: See = unseen) -> Array:
    """α = softmax(e), and a = Σᵢ αᵢ hᵢ"""
    weights = see("weights", softmax(see("scores", scores)))
    return see("context", weights @ values)
