"""One step of a recurrent cell: from an input x and the last state to the next state."""

import numpy as np

from seqlens.equations.activations import See, unseen
from seqlens.equations.basics import Array, Weights, linear, sigmoid

State = tuple[Array, ...]  # (h,), or (h, c) for an LSTM


def rnn_cell(x: Array, state: State, w: Weights, see: See = unseen) -> State:
    """The plain RNN (Elman 1990) rewrites its whole state at every step."""
    (h,) = state
    h = see("state", np.tanh(linear(x, **w["input"]) + linear(h, **w["state"])))
    return (h,)


def gru_cell(x: Array, state: State, w: Weights, see: See = unseen) -> State:
    """The GRU (Cho et al. 2014) blends its old state with a candidate."""
    (h,) = state
    x_r, x_z, x_n = np.split(linear(x, **w["input"]), 3, axis=-1)
    h_r, h_z, h_n = np.split(linear(h, **w["state"]), 3, axis=-1)
    r = see("reset", sigmoid(x_r + h_r))
    z = see("update", sigmoid(x_z + h_z))
    n = see("candidate", np.tanh(x_n + r * h_n))
    h = see("state", (1 - z) * n + z * h)
    return (h,)


def lstm_cell(x: Array, state: State, w: Weights, see: See = unseen) -> State:
    """The LSTM (Hochreiter and Schmidhuber 1997) adds to a memory c."""
    h, c = state
    both = linear(x, **w["input"]) + linear(h, **w["state"])
    i, f, g, o = np.split(both, 4, axis=-1)
    f = see("forget", sigmoid(f))
    i = see("input", sigmoid(i))
    g = see("candidate", np.tanh(g))
    o = see("output", sigmoid(o))
    c = see("memory", f * c + i * g)
    h = see("state", o * np.tanh(c))
    return h, c


CELLS = {"rnn": rnn_cell, "gru": gru_cell, "lstm": lstm_cell}
