"""A recurrent encoder and decoder, with Luong's attention, Bahdanau's or none.

The decoder takes one token, or one for each hypothesis of a beam.
"""

from typing import NamedTuple

import numpy as np

from seqlens.architecture import Cell, RecurrentArchitecture
from seqlens.equations.activations import See, unseen, within
from seqlens.equations.attention import additive_scores, attend, attention_keys, dot_scores
from seqlens.equations.basics import Array, Weights, embed, layer_norm, linear, next_token_logprobs
from seqlens.equations.cells import CELLS, State

GAIN = 0.5  # of the embeddings


class Memory(NamedTuple):
    """The encoded source, in the sentence's own order."""

    values: Array  # (source, width): the encoder's states h₁ … h_N
    keys: Array  # (source, width)


def reading_order(length: int, *, reverse: bool) -> list[int]:
    """A reversed source (Sutskever et al. 2014) still ends in </s>."""
    return [*range(length - 2, -1, -1), length - 1] if reverse else list(range(length))


def first_state(context: Array, cell: Cell) -> State:
    """s₀ is the encoder's final state. An LSTM takes it as its memory too."""
    return (context, context) if cell == "lstm" else (context,)


def sweep(inputs: Array, cell: Cell, w: Weights, see: See = unseen) -> Array:
    """Run one cell over all the inputs in turn, from a state of zeros."""
    state, outputs = first_state(np.zeros_like(w["state"]["weight"][0]), cell), []
    for x in inputs:
        state = CELLS[cell](x, state, w, see)
        outputs.append(state[0])
    return np.stack(outputs)  # (source, width)


def encoder_layer(inputs: Array, cell: Cell, w: Weights, see: See = unseen) -> tuple[Array, Array]:
    """Each position's state, and the final one. Two directions are joined side by side."""
    right = sweep(inputs, cell, w["rightward"], within("rightward", see))
    if "leftward" not in w:
        return right, right[-1]
    left = sweep(inputs[::-1], cell, w["leftward"], within("leftward", see))[::-1]
    return np.concatenate([right, left], -1), np.concatenate([right[-1], left[0]], -1)


def encode(
    source: Array, shape: RecurrentArchitecture, w: Weights, see: See = unseen
) -> tuple[Memory, list[State]]:
    """Read the source. Gives what attention looks at, and each decoder layer's first state."""
    order = reading_order(len(source), reverse=shape.reverse_source)
    h = see("encoder.embedding", embed(source[order], **w["encoder"]["embedding"], gain=GAIN))
    states = []
    for i, layer in enumerate(w["encoder"]["layers"]):
        h, final = encoder_layer(h, shape.cell, layer, within(f"encoder.{i}", see))
        states.append(first_state(see("encoder.final", final), shape.cell))
    values = see("attention.values", h[order])
    keys = attention_keys(values, shape.attention, w["decoder"].get("attention"))
    return Memory(values, see("attention.keys", keys)), states


def decoder_step(
    token: Array,
    states: list[State],
    memory: Memory,
    shape: RecurrentArchitecture,
    w: Weights,
    see: See = unseen,
) -> tuple[Array, list[State]]:
    """Feed the last token. Gives [aₜ; sₜ], or sₜ alone without attention, and the new states."""
    x = see("decoder.embedding", embed(token, **w["embedding"], gain=GAIN))
    context, look = [], within("attention", see)
    if shape.attention == "additive":  # Bahdanau looks with sₜ₋₁, and feeds aₜ to the cell
        scores = additive_scores(look("query", states[-1][0]), memory.keys, w["attention"])
        context = [attend(scores, memory.values, look)]
        x = np.concatenate([x, *context], -1)
    new_states = []
    for i, (layer, state) in enumerate(zip(w["layers"], states, strict=True)):
        new_states.append(CELLS[shape.cell](x, state, layer, within(f"decoder.{i}", see)))
        x = new_states[-1][0]
    if shape.attention in ("dot", "general"):  # Luong looks with sₜ
        context = [attend(dot_scores(look("query", x), memory.keys), memory.values, look)]
    return np.concatenate([*context, x], -1), new_states


def readout(features: Array, w: Weights) -> Array:
    """oₜ = LayerNorm(tanh(W [aₜ; sₜ] + b))"""
    return layer_norm(np.tanh(linear(features, **w["combine"])), **w["norm"])


def predict(features: Array, w: Weights, see: See = unseen) -> Array:
    """The log-probability of every token that could come next."""
    return see("logprobs", next_token_logprobs(see("readout", readout(features, w)), w))


def teacher_force(
    source: Array, inputs: Array, shape: RecurrentArchitecture, w: Weights, see: See = unseen
) -> Array:
    """Feed the decoder given inputs, whatever it predicts."""
    memory, states = encode(source, shape, w, see)
    features = []
    for token in inputs:
        step, states = decoder_step(token, states, memory, shape, w["decoder"], see)
        features.append(step)
    return predict(np.stack(features), w["decoder"], see)  # (target, vocabulary)
