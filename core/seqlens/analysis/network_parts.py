"""What each kind of part is: its name, equations, shapes, count of parameters and code.

In an equation, `_x` and `_{…}` are subscripts. `{s}` stands for the state's letter: h or s.
"""

from collections.abc import Callable
from functools import cache
from inspect import getsource
from typing import Any

from seqlens.architecture import CELL_NAMES, AttentionKind, Cell
from seqlens.equations import attention, basics, cells, recurrent
from seqlens.model.trained import RecurrentModel

_GATES: dict[Cell, dict[str, str]] = {
    "rnn": {"state": "{s}_t = tanh(W x + U {s}_{t−1} + b)"},
    "gru": {
        "reset": "r = σ(W_r x + U_r {s}_{t−1} + b_r)",
        "update": "z = σ(W_z x + U_z {s}_{t−1} + b_z)",
        "candidate": "n = tanh(W_n x + b_n + r ⊙ (U_n {s}_{t−1} + b_u))",
        "state": "{s}_t = (1 − z) ⊙ n + z ⊙ {s}_{t−1}",
    },
    "lstm": {
        "forget": "f = σ(W_f x + U_f {s}_{t−1} + b_f)",
        "input": "i = σ(W_i x + U_i {s}_{t−1} + b_i)",
        "candidate": "g = tanh(W_g x + U_g {s}_{t−1} + b_g)",
        "output": "o = σ(W_o x + U_o {s}_{t−1} + b_o)",
        "memory": "c_t = f ⊙ c_{t−1} + i ⊙ g",
        "state": "{s}_t = o ⊙ tanh(c_t)",
    },
}
_SCORES: dict[AttentionKind, tuple[str, str]] = {
    "none": ("", ""),
    "dot": ("Luong dot score", "e_i = s_t · h_i"),
    "general": ("Luong general score", "e_i = s_t · W h_i"),
    "additive": ("Bahdanau score", "e_i = v · tanh(W s_{t−1} + U h_i)"),
}


def describe_parts(model: RecurrentModel) -> dict[str, Any]:
    """By the name that network_parts.js gives each kind."""
    shape = model.architecture
    width, vocabulary = shape.width, len(model.target)
    joined, features = ("s_t", width) if shape.attention == "none" else ("[a_t; s_t]", 2 * width)
    score = attention.additive_scores if shape.attention == "additive" else attention.dot_scores
    parts = {
        "source": _embedding("Source", len(model.source), width),
        "target": _embedding("Target", vocabulary, width),
        "context": _part(
            "Context vector",
            "s_0 = h_N" if not shape.bidirectional else "s_0 = [h_N rightward; h_1 leftward]",
            f"{width} numbers",
            _code(recurrent.encoder_layer, recurrent.first_state),
        ),
        "score": _part(
            *_SCORES[shape.attention],
            f"query {width} and key {width} → 1",
            _code(score, attention.attention_keys),
            _count(model, "decoder.attention."),
        ),
        "weight": _part(
            "Attention weight",
            "α_i = exp(e_i) / Σ_j exp(e_j)",
            "one for each source token",
            _code(basics.softmax),
        ),
        "sum": _part(
            "Weighted sum",
            "a_t = Σ_i α_i h_i",
            f"{width} numbers, anew at each step",
            _code(attention.attend),
        ),
        "readout": _part(
            "Readout",
            f"o_t = LayerNorm(tanh(W {joined} + b))",
            f"{features} → {width}",
            _code(recurrent.readout),
            _count(model, "decoder.combine.", "decoder.norm."),
        ),
        "softmax": _part(
            "Softmax",
            "P(y_t) = softmax(E o_t + b); E holds the target embeddings",
            f"{width} → {vocabulary:,}",
            _code(basics.next_token_logprobs),
            vocabulary,
        ),
    }
    for i in range(shape.layers):
        parts[f"decoder{i}"] = _cell(model, "Decoder", "s", f"decoder.layers.{i}.")
        parts[f"encoder{i}"] = _cell(model, "Encoder", "h", f"encoder.layers.{i}.rightward.")
    return parts


def _part(title: str, equation: str, shapes: str, code: str, count: int = 0) -> dict[str, Any]:
    facts = {"title": title, "equation": equation, "shapes": shapes, "parameters": count}
    return facts | {"code": code}


@cache
def _code(*functions: Callable[..., Any]) -> str:
    return "\n".join(map(getsource, functions))


def _count(model: RecurrentModel, *prefixes: str) -> int:
    return sum(w.size for name, w in model.weights.items() if name.startswith(prefixes))


def _embedding(side: str, size: int, width: int) -> dict[str, Any]:
    equation = f"x = ½ √{width} · E[token], a row of a learnt table"
    shapes = f"one of {size:,} tokens → {width}"
    return _part(f"{side} embedding", equation, shapes, _code(basics.embed), size * width)


def _cell(model: RecurrentModel, side: str, letter: str, prefix: str) -> dict[str, Any]:
    cell = model.architecture.cell
    inputs, state = (model.weights[f"{prefix}rnn.weight_{p}_l0"].shape[1] for p in ("ih", "hh"))
    shapes, code = f"input {inputs} and state {state} → {state}", _code(cells.CELLS[cell])
    gates = {name: text.replace("{s}", letter) for name, text in _GATES[cell].items()}
    title = f"{side} {CELL_NAMES[cell]} cell"
    return _part(title, "", shapes, code, _count(model, prefix)) | {"gates": gates}
