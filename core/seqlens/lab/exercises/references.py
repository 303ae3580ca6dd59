"""The right answers: the product's own functions, under the exercises' signatures."""

from dataclasses import dataclass

import numpy as np

from seqlens.architecture import RecurrentArchitecture
from seqlens.equations import attention as attending
from seqlens.equations import cells, recurrent
from seqlens.equations.activations import Recorder
from seqlens.equations.basics import Array, Weights
from seqlens.lab.exercises.handout import Model
from seqlens.metrics.worksheet import build_worksheet
from seqlens.metrics.worksheet_matching import tallies
from seqlens.model.prefix_model import PrefixModel
from seqlens.search import beam_search as searching
from seqlens.search.backtracking import build_trace
from seqlens.search.forced_decoding import force
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Trace
from seqlens.text.subwords import Encoding, Pieces


@dataclass(frozen=True)
class GivenCell:
    """The `cell` that an exercise is handed: an LSTM."""

    w: Weights

    def __call__(self, x: Array, state: cells.State) -> tuple[Array, cells.State]:
        state = cells.lstm_cell(x, state, self.w)
        return state[0], state

    def __repr__(self) -> str:
        return "an LSTM"


@dataclass(frozen=True)
class GivenAttention:
    """The `attend` that an exercise is handed."""

    states: Array

    def __call__(self, s: Array) -> Array:
        return attending.attend(attending.dot_scores(s, self.states), self.states)

    def __repr__(self) -> str:
        return "dot attention"


def cell_weights(W: Array, U: Array, b: Array, b_u: Array | float = 0) -> Weights:
    return {"input": {"weight": W, "bias": b}, "state": {"weight": U, "bias": b_u}}


def rnn_cell(x: Array, h: Array, W: Array, U: Array, b: Array) -> Array:
    return cells.rnn_cell(x, (h,), cell_weights(W, U, b))[0]


def gru_cell(x: Array, h: Array, W: Array, U: Array, b_w: Array, b_u: Array) -> Array:
    return cells.gru_cell(x, (h,), cell_weights(W, U, b_w, b_u))[0]


def lstm_cell(x: Array, h: Array, c: Array, W: Array, U: Array, b: Array) -> cells.State:
    return cells.lstm_cell(x, (h, c), cell_weights(W, U, b))


def encoder(inputs: Array, cell: GivenCell, state: cells.State) -> Array:
    """The encoder's states. The first state is always zeros."""
    return recurrent.sweep(inputs, "lstm", cell.w)


def dot_scores(s: Array, states: Array) -> Array:
    return attending.dot_scores(s, states)


def general_scores(s: Array, states: Array, W: Array) -> Array:
    keys = attending.attention_keys(states, "general", {"w": {"weight": W}})
    return attending.dot_scores(s, keys)


def additive_scores(s: Array, states: Array, W: Array, U: Array, v: Array) -> Array:
    w = {"w": {"weight": W}, "u": {"weight": U}, "v": {"weight": v[None]}}
    return attending.additive_scores(s, attending.attention_keys(states, "additive", w), w)


def attention(scores: Array, states: Array, padding: Array) -> tuple[Array, Array]:
    see = Recorder({})
    context = attending.attend(attending.masked(scores, padding), states, see)
    return see.stacked("weights")[0], context


def decoder_step(
    x: Array, state: cells.State, cell: GivenCell, attend: GivenAttention
) -> tuple[Array, cells.State]:
    w = {"embedding": {"weight": x[None]}, "layers": [cell.w]}
    memory = recurrent.Memory(attend.states, attend.states)
    shape, see = (
        RecurrentArchitecture(attention="dot"),
        Recorder({"decoder.embedding": lambda *_: x}),
    )
    features, (state,) = recurrent.decoder_step(np.array(0), [state], memory, shape, w, see)
    return features, state


def teacher_forced_loss(model: Model, target: list[int]) -> float:
    wanted, tokens = Encoding(tuple(target), ("",) * len(target)), _Numbers(model, -1)
    return -force(PrefixModel(model), tokens, (), wanted, SearchSettings()).score


def greedy_search(model: Model, end: int, max_steps: int) -> list[int]:
    return list(_search(model, end, 1, max_steps).best.ids)


def beam_search(model: Model, end: int, k: int, max_steps: int) -> list[tuple[list[int], float]]:
    return [(list(h.ids), h.logprob) for h in _search(model, end, k, max_steps).hypotheses]


def normalised_score(logprob: float, length: int, alpha: float) -> float:
    return logprob / SearchSettings(alpha=alpha).divisor(length)


def clipped_precision(candidate: list[str], references: list[list[str]], n: int) -> float:
    found = tallies(candidate, references, n)
    total = sum(tally.written for tally in found)
    return sum(min(tally.written, tally.allowed) for tally in found) / total if total else 0.0


def brevity_penalty(candidate_length: int, reference_lengths: list[int]) -> float:
    references = ["a " * length for length in reference_lengths]
    return build_worksheet(["a " * candidate_length], [references]).corpus.brevity_penalty


def self_attention(X: Array, W_q: Array, W_k: Array, W_v: Array) -> tuple[Array, Array]:
    scores = attending.scaled_dot_scores(X @ W_q, X @ W_k)
    return attention(scores, X @ W_v, ~np.tri(len(X), dtype=bool))


class _Numbers(Pieces):
    """A vocabulary of bare numbers, of which any may be written."""

    start_id, banned_ids = -1, ()

    def __init__(self, model: Model, end: int) -> None:
        super().__init__([f"▁{i}" for i in range(len(model([])))])
        self.end_id = end


def _search(model: Model, end: int, k: int, max_steps: int) -> Trace:
    tokens, settings = _Numbers(model, end), SearchSettings(beam=k, length_norm="none")
    (history,) = searching.beam_search(PrefixModel(model), tokens, [()], [max_steps], k)
    return build_trace("", Encoding((), ()), history, tokens, settings, record=False)
