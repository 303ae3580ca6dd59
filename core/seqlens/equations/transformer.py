"""The Transformer (Vaswani et al. 2017). Each sublayer adds to its input: x + f(LayerNorm(x))."""

import numpy as np

from seqlens.equations.activations import See, unseen, within
from seqlens.equations.attention import attend, masked, scaled_dot_scores
from seqlens.equations.basics import Array, Weights, embed, layer_norm, linear, next_token_logprobs

KeyValues = tuple[Array, ...]  # keys and values, each (heads, positions, head width)


def add_positions(x: Array, first: int = 0) -> Array:
    """Add sin(p / 10000^(2i/d)) at place 2i and the cosine at 2i + 1, for positions p from `first`.

    Attention treats its keys as a set, so without this the order of words would be lost.
    """
    length, width = x.shape[-2:]
    angles = np.arange(first, first + length)[:, None] / 1e4 ** (np.arange(0, width, 2) / width)
    waves = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(length, -1)
    return x + waves[:, :width].astype(x.dtype)


def split_heads(x: Array, heads: int) -> Array:
    """(positions, width) → (heads, positions, head width)"""
    return x.reshape(*x.shape[:-1], heads, -1).swapaxes(-3, -2)


def keys_and_values(x: Array, heads: int, w: Weights, see: See = unseen) -> KeyValues:
    """What each position offers to be found by, and what it hands over when it is."""
    keys, values = (split_heads(linear(x, **w[part]), heads) for part in ("key", "value"))
    return see("keys", keys), see("values", values)


def multi_head_attention(
    x: Array, known: KeyValues, w: Weights, see: See = unseen, *, is_causal: bool = False
) -> Array:
    """Several attentions side by side, each over its own slice of the width."""
    keys, values = known
    queries = see("queries", split_heads(linear(x, **w["query"]), heads=keys.shape[-3]))
    scores = scaled_dot_scores(queries, keys)
    if is_causal:  # a position may not look at later ones
        new, total = scores.shape[-2:]
        scores = masked(scores, ~np.tri(new, total, total - new, dtype=bool))
    contexts = attend(scores, values, see)  # (heads, positions, head width)
    return linear(contexts.swapaxes(-3, -2).reshape(x.shape), **w["output"])


def feed_forward(x: Array, w: Weights, see: See = unseen) -> Array:
    """W₂ relu(W₁ x + b₁) + b₂, for each position on its own."""
    hidden = see("hidden", np.maximum(0, linear(layer_norm(x, **w["norm"]), **w["expand"])))
    return linear(hidden, **w["contract"])


def encode(source: Array, heads: int, w: Weights, see: See = unseen) -> list[KeyValues]:
    """Each source token looks at all the others. Gives what each decoder layer will look at."""
    own, cross = within("encoder", see), within("cross", see)
    x = own("embedding", add_positions(embed(source, **w["encoder"]["embedding"], gain=1)))
    for layer in w["encoder"]["layers"]:
        normed = layer_norm(x, **layer["norm"])
        known = keys_and_values(normed, heads, layer["attention"], own)
        x = own("attended", x + multi_head_attention(normed, known, layer["attention"], own))
        x = own("state", x + feed_forward(x, layer["feed_forward"], own))
    h = layer_norm(x, **w["encoder"]["norm"])  # (source, width)
    return [keys_and_values(h, heads, d["cross_attention"], cross) for d in w["decoder"]["layers"]]


def decode(
    inputs: Array, past: list[KeyValues], memory: list[KeyValues], w: Weights, see: See = unseen
) -> tuple[Array, list[KeyValues]]:
    """Each new token looks at those up to itself, and then at the source.

    `past` is the key-value cache. Gives the log-probabilities, and the cache with the new tokens.
    """
    own, cross = within("decoder", see), within("cross", see)
    heads, first, cache = memory[0][0].shape[-3], past[0][0].shape[-2] if past else 0, []
    x = own("embedding", add_positions(embed(inputs, **w["embedding"], gain=1), first))
    for i, layer in enumerate(w["layers"]):
        normed = layer_norm(x, **layer["norm"])
        known = keys_and_values(normed, heads, layer["attention"], own)
        if past:
            known = tuple(np.concatenate(both, -2) for both in zip(past[i], known, strict=True))
        cache.append(known)
        added = multi_head_attention(normed, known, layer["attention"], own, is_causal=True)
        x = own("attended", x + added)
        normed = layer_norm(x, **layer["cross_norm"])
        added = multi_head_attention(normed, memory[i], layer["cross_attention"], cross)
        x = cross("attended", x + added)
        x = own("state", x + feed_forward(x, layer["feed_forward"], own))
    readout = see("readout", layer_norm(x, **w["norm"]))
    return see("logprobs", next_token_logprobs(readout, w)), cache


def teacher_force(source: Array, inputs: Array, heads: int, w: Weights, see: See = unseen) -> Array:
    """Feed the decoder given inputs. No step waits for another, so all are worked out at once."""
    return decode(inputs, [], encode(source, heads, w, see), w["decoder"], see)[0]
