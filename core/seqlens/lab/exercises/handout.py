"""Build a translation model from its equations, in NumPy.

Replace each `raise NotImplementedError` with your own code, in any order. Then check your work:

    seqlens check lab.py

It tries each function on many inputs, and shows the first place where yours departs from the right
one. It then runs your functions inside a real English-to-French model.

D is the width of an input, H that of a state, S the length of the source and V the size of the
vocabulary. A vector has one axis, so W @ x is a matrix times a vector.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray
Cell = Callable[[Array, Any], tuple[Array, Any]]  # cell(x, state) gives (h, next state)
Model = Callable[[list[int]], Array]  # model(prefix) gives the next token's (V,) log-probabilities


def rnn_cell(x: Array, h: Array, W: Array, U: Array, b: Array) -> Array:
    """One step of a plain RNN. Return the next state, tanh(W x + U h + b).

    x is (D,), h is (H,), W is (H, D), U is (H, H) and b is (H,).
    """
    raise NotImplementedError


def gru_cell(x: Array, h: Array, W: Array, U: Array, b_w: Array, b_u: Array) -> Array:
    """One step of a GRU. Return the next state, (1 − z) * n + z * h.

    W is (3H, D), U is (3H, H), and both biases are (3H,). Split W x + b_w into three parts x_r, x_z
    and x_n, and U h + b_u into h_r, h_z and h_n. The reset gate is r = σ(x_r + h_r), the update
    gate is z = σ(x_z + h_z), and the candidate is n = tanh(x_n + r * h_n).
    """
    raise NotImplementedError


def lstm_cell(x: Array, h: Array, c: Array, W: Array, U: Array, b: Array) -> tuple[Array, Array]:
    """One step of an LSTM. Return the next state and the next memory, (h', c').

    W is (4H, D), U is (4H, H) and b is (4H,). Split W x + U h + b into four parts i, f, g and o.
    Then c' = σ(f) * c + σ(i) * tanh(g), and h' = σ(o) * tanh(c').
    """
    raise NotImplementedError


def encoder(inputs: Array, cell: Cell, state: Any) -> Array:
    """Run a cell over the (S, D) inputs, from the first to the last. Return the (S, H) states.

    `state` is the first state. Each call `h, state = cell(x, state)` gives one row, h.
    """
    raise NotImplementedError


def dot_scores(s: Array, states: Array) -> Array:
    """Luong's dot score, e_i = s · h_i. Return the (S,) scores.

    s is the decoder's (H,) state, and the rows of the (S, H) `states` are the encoder's h_i.
    """
    raise NotImplementedError


def general_scores(s: Array, states: Array, W: Array) -> Array:
    """Luong's general score, e_i = s · (W h_i), where W is (H, H). Return the (S,) scores."""
    raise NotImplementedError


def additive_scores(s: Array, states: Array, W: Array, U: Array, v: Array) -> Array:
    """Bahdanau's score, e_i = v · tanh(W s + U h_i). Return the (S,) scores.

    W and U are (H, H), and v is (H,).
    """
    raise NotImplementedError


def attention(scores: Array, states: Array, padding: Array) -> tuple[Array, Array]:
    """Return the (S,) weights α = softmax(scores), and the (H,) context vector Σ α_i h_i.

    Where the (S,) booleans `padding` are true, the weight must be 0. The others sum to 1.
    Scores can be as large as 1,000.
    """
    raise NotImplementedError


def decoder_step(
    x: Array, state: Any, cell: Cell, attend: Callable[..., Array]
) -> tuple[Array, Any]:
    """One step of Luong's decoder. Return the (2H,) features [a; s], and the next state.

    x is the embedding of the last token. The cell reads it and gives s. Then `attend(s)` gives the
    context vector a.
    """
    raise NotImplementedError


def teacher_forced_loss(model: Model, target: list[int]) -> float:
    """Return the mean, over the target's tokens, of −log p(token | the target's tokens before it).

    The first token is predicted from the empty prefix, `model([])`.
    """
    raise NotImplementedError


def greedy_search(model: Model, end: int, max_steps: int) -> list[int]:
    """Write the likeliest token at each step, and return the tokens.

    Stop after writing the token `end`, which is part of the result, or after `max_steps` tokens.
    """
    raise NotImplementedError


def beam_search(model: Model, end: int, k: int, max_steps: int) -> list[tuple[list[int], float]]:
    """Return up to k finished hypotheses as (tokens, summed log-probability), the best first.

    Begin with one empty hypothesis. At each step, extend every live hypothesis by every token, and
    keep the k extensions with the highest sums. Those of them that end in `end` are finished, and
    the others stay live. Stop when k or more have finished, when none is live, or after
    `max_steps` steps. If none has finished by then, return the live ones.
    """
    raise NotImplementedError


def normalised_score(logprob: float, length: int, alpha: float) -> float:
    """Length normalisation. Return the log-probability divided by the length to the power alpha."""
    raise NotImplementedError


def clipped_precision(candidate: list[str], references: list[list[str]], n: int) -> float:
    """BLEU's precision. Return the share of the candidate's n-grams that match; 0 if it has none.

    An n-gram counts no more often than it occurs in the one reference that has it most often.
    """
    raise NotImplementedError


def brevity_penalty(candidate_length: int, reference_lengths: list[int]) -> float:
    """BLEU's penalty for a short candidate. Return exp(1 − r / c) if c < r, and else 1.

    c is the candidate's length, and r is the reference length closest to it: the shorter on a tie.
    """
    raise NotImplementedError


def self_attention(X: Array, W_q: Array, W_k: Array, W_v: Array) -> tuple[Array, Array]:
    """One head of a Transformer's decoder. Return the (S, S) weights and the (S, d) outputs.

    X is (S, D) and each W is (D, d), so that Q = X W_q, K = X W_k and V = X W_v. The weights are
    softmax(Q Kᵀ / √d) along each row, and a position may look only at itself and earlier ones.
    The outputs are the weights times V.
    """
    raise NotImplementedError
