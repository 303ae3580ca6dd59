"""The classic mistakes. One is named when a student's results equal its own on every input."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from seqlens.equations.basics import Array, sigmoid, softmax
from seqlens.lab.exercises import references as right
from seqlens.lab.exercises.handout import Model
from seqlens.metrics.worksheet_matching import ngrams


def _reordered(order: tuple[int, ...], *parts: Array) -> Any:
    return [np.concatenate([np.split(part, len(order))[i] for i in order]) for part in parts]


def _gru(x: Array, h: Array, *w: Array, mistake: str) -> Array:
    W, U, b_w, b_u = w
    (x_r, x_z, x_n), (h_r, h_z, h_n) = np.split(W @ x + b_w, 3), np.split(U @ h + b_u, 3)
    r, z = sigmoid(x_r + h_r), sigmoid(x_z + h_z)
    n = np.tanh(x_n + (h_n if mistake == "reset" else r * h_n))
    return np.asarray(z * n + (1 - z) * h if mistake == "update" else (1 - z) * n + z * h)


def _lstm(x: Array, h: Array, c: Array, *w: Array, mistake: str) -> tuple[Array, Array]:
    W, U, b = w
    i, f, g, o = np.split(W @ x + U @ h + b, 4)
    new = sigmoid(f) * c + sigmoid(i) * (sigmoid(g) if mistake == "candidate" else np.tanh(g))
    shown = {"old": np.tanh(c), "bare": new}.get(mistake, np.tanh(new))
    return sigmoid(o) * shown, new


def _forgetful(inputs: Array, cell: Any, state: Any) -> Array:
    return np.stack([cell(x, state)[0] for x in inputs])


def _last_state(*arguments: Any) -> Any:
    return right.encoder(*arguments)[-1]


def _weighted(weights: Array, states: Array) -> tuple[Array, Array]:
    return weights, weights @ states


def _unsteady(scores: Array, states: Array, padding: Array) -> tuple[Array, Array]:
    powers = np.exp(scores) * ~padding
    return _weighted(powers / powers.sum(), states)


def _looking_first(x: Array, state: Any, cell: Any, attend: Any) -> tuple[Array, Any]:
    s, new = cell(x, state)
    return np.concatenate([attend(state[0]), s]), new


def _turned(x: Array, state: Any, cell: Any, attend: Any) -> tuple[Array, Any]:
    s, new = cell(x, state)
    return np.concatenate([s, attend(s)]), new


def _free_running_loss(model: Model, target: list[int]) -> float:
    own = right.greedy_search(model, -1, len(target))
    return -float(np.mean([model(own[:t])[token] for t, token in enumerate(target)]))


def _beam(model: Model, end: int, k: int, max_steps: int, mistake: str) -> list[Any]:
    live: list[tuple[list[int], float]] = [([], 0.0)]
    done: list[tuple[list[int], float]] = []
    for _ in range(max_steps):
        longer = [([*p, i], s + x, x) for p, s in live for i, x in enumerate(model(p))]
        longer.sort(key=lambda one: -(one[2] if mistake == "last" else one[1]))
        kept = [(p, s) for p, s, _ in longer[: k - len(done) * (mistake == "shrinks")]]
        done += [one for one in kept if one[0][-1] == end]
        live = [one for one in kept if one[0][-1] != end or mistake == "goes on"]
        if len(done) >= (1 if mistake == "first" else k) or not live:
            break
    found = sorted(done or live, key=lambda one: -one[1])[:k]
    return done[:k] or live if mistake == "unsorted" else found


def _precision(candidate: list[str], references: list[list[str]], n: int, mistake: str) -> float:
    grams = Counter(ngrams(candidate, n))
    allowed = Counter(gram for reference in references for gram in ngrams(reference, n))
    if mistake == "unclipped":
        allowed = Counter({gram: grams[gram] for gram in allowed})
    return (grams & allowed).total() / max(1, grams.total())


def _penalty(c: int, r: float) -> float:
    return math.exp(1 - r / c) if c < r else 1.0


def _self_attention(X: Array, *w: Array, mistake: str) -> tuple[Array, Array]:
    Q, K, V = (X @ W for W in w)
    scale = {"unscaled": 1, "d": Q.shape[1], "D": X.shape[1] ** 0.5}.get(mistake, Q.shape[1] ** 0.5)
    seen = np.tri(len(X), k={"open": len(X), "ahead": 1}.get(mistake, 0), dtype=bool)
    scores = np.where(seen.T if mistake == "mirrored" else seen, Q @ K.T / scale, -np.inf)
    return _weighted(softmax(scores.T).T if mistake == "axis" else softmax(scores), V)


def _with(function: Callable[..., Any], mistake: str) -> Callable[..., Any]:
    return lambda *arguments: function(*arguments, mistake=mistake)


MISTAKES: dict[str, dict[str, Callable[..., Any]]] = {
    "rnn_cell": {
        "The tanh is missing.": lambda x, h, W, U, b: W @ x + U @ h + b,
        "The bias is missing.": lambda x, h, W, U, b: np.tanh(W @ x + U @ h),
        "U is transposed: use U @ h.": lambda x, h, W, U, b: np.tanh(W @ x + h @ U + b),
        "W and U are transposed: use W @ x.": lambda x, h, W, U, b: np.tanh(x @ W + h @ U + b),
    },
    "gru_cell": {
        "z and 1 − z are exchanged: here z is what the old state keeps.": _with(_gru, "update"),
        "The reset gate is not used.": _with(_gru, "reset"),
        "The gates are exchanged: r comes first.": lambda x, h, *w: right.gru_cell(
            x, h, *_reordered((1, 0, 2), *w)
        ),
    },
    "lstm_cell": {
        "The state is made from the old memory c, not from c'.": _with(_lstm, "old"),
        "The memory does not pass through tanh on its way to the state.": _with(_lstm, "bare"),
        "The candidate g needs tanh, not σ.": _with(_lstm, "candidate"),
        "The results are exchanged: the state comes first.": lambda *a: right.lstm_cell(*a)[::-1],
        "The gates are exchanged: i comes before f.": lambda x, h, c, *w: right.lstm_cell(
            x, h, c, *_reordered((1, 0, 2, 3), *w)
        ),
        "The gates are exchanged: g comes before o.": lambda x, h, c, *w: right.lstm_cell(
            x, h, c, *_reordered((0, 1, 3, 2), *w)
        ),
    },
    "encoder": {
        "Every step begins from the first state: pass on the one that the cell gives.": _forgetful,
        "Only the last state is returned, but attention needs all.": _last_state,
    },
    "dot_scores": {
        "The softmax is taken too early.": lambda *a: softmax(right.dot_scores(*a)),
        "The products are not summed: use @, not *.": lambda *a: np.multiply(*a),
    },
    "general_scores": {
        "W is transposed: it multiplies h_i, not s.": lambda s, h, W: h @ (W @ s),
        "W is not used.": lambda s, h, W: h @ s,
    },
    "additive_scores": {
        "The tanh is missing.": lambda s, h, W, U, v: (W @ s + h @ U.T) @ v,
        "U is transposed: use states @ U.T.": lambda s, h, W, U, v: np.tanh(W @ s + h @ U) @ v,
        "W and U are exchanged.": lambda s, h, W, U, v: right.additive_scores(s, h, U, W, v),
    },
    "attention": {
        "The padding is not masked.": lambda e, h, padding: _weighted(softmax(e), h),
        "The mask is the wrong way round.": lambda e, h, padding: right.attention(e, h, ~padding),
        "Padded scores are set to 0, which still gets a weight. Set them to −∞.": (
            lambda e, h, padding: _weighted(softmax(e * ~padding), h)
        ),
        "The mask comes after the softmax, so the weights no longer sum to 1.": (
            lambda e, h, padding: _weighted(softmax(e) * ~padding, h)
        ),
        "exp overflows on large scores. Take the largest score from all of them first.": _unsteady,
    },
    "decoder_step": {
        "Attention is given the old state, as Bahdanau's is, not the new one.": _looking_first,
        "The features are in the order [s; a], not [a; s].": _turned,
        "The old state is returned.": lambda x, s, *a: (right.decoder_step(x, s, *a)[0], s),
    },
    "teacher_forced_loss": {
        "The losses are summed, not averaged.": lambda m, t: (
            right.teacher_forced_loss(m, t) * len(t)
        ),
        "The minus sign is missing.": lambda m, t: -right.teacher_forced_loss(m, t),
        "The model is fed its own predictions, not the target's tokens.": _free_running_loss,
        "The prefix already holds the token that is to be predicted.": (
            lambda m, t: -np.mean([m(t[: i + 1])[token] for i, token in enumerate(t)])
        ),
    },
    "greedy_search": {
        "The search goes on after the end token.": lambda m, end, n: right.greedy_search(m, -1, n),
        "The end token is left out of the result.": (
            lambda m, end, n: [i for i in right.greedy_search(m, end, n) if i != end]
        ),
        "One token too many is written.": lambda m, end, n: right.greedy_search(m, end, n + 1),
    },
    "beam_search": {
        "Extensions are ranked by their last token alone, not by their sum.": _with(_beam, "last"),
        "Finished hypotheses are extended again.": _with(_beam, "goes on"),
        "The search stops at the first finished hypothesis.": _with(_beam, "first"),
        "The beam shrinks as hypotheses finish. Here every step keeps k.": _with(_beam, "shrinks"),
        "The finished hypotheses are not sorted.": _with(_beam, "unsorted"),
    },
    "normalised_score": {
        "alpha is not used.": lambda p, n, alpha: p / n,
        "The power is taken after dividing.": lambda p, n, alpha: -((-p / n) ** alpha),
        "The length multiplies, where it should divide.": lambda p, n, alpha: p * n**alpha,
    },
    "clipped_precision": {
        "The counts are not clipped.": _with(_precision, "unclipped"),
        "The references' counts are added up. Take their maximum.": _with(_precision, "added"),
        "Only the first reference is used.": lambda c, r, n: right.clipped_precision(c, r[:1], n),
    },
    "brevity_penalty": {
        "r is the shortest reference's length, not the closest.": lambda c, r: _penalty(c, min(r)),
        "r is the mean length, not the closest.": lambda c, r: _penalty(c, sum(r) / len(r)),
        "A tie does not go to the shorter reference.": (
            lambda c, r: _penalty(c, min(r, key=lambda n: abs(n - c)))
        ),
        "A long candidate gets a bonus, but the penalty is never above 1.": (
            lambda c, r: math.exp(1 - min(r, key=lambda n: (abs(n - c), n)) / c)
        ),
    },
    "self_attention": {
        "The scores are not divided by √d.": _with(_self_attention, "unscaled"),
        "The scores are divided by d, not by √d.": _with(_self_attention, "d"),
        "The scores are divided by √D, not by √d.": _with(_self_attention, "D"),
        "Later positions are not masked.": _with(_self_attention, "open"),
        "The mask is off by one, so a position sees the next.": _with(_self_attention, "ahead"),
        "The mask hides the past, not the future.": _with(_self_attention, "mirrored"),
        "The softmax runs down the columns, not along the rows.": _with(_self_attention, "axis"),
    },
}
