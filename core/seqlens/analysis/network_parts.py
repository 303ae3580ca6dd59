"""What each kind of part of a recurrent network is: its equations, shapes, parameters and code.

In an equation, `_x` and `_{…}` are subscripts. `{s}` stands for the state's letter: h or s.
"""

from collections.abc import Callable
from functools import cache
from inspect import getsource
from typing import Any

from seqlens.architecture import CELL_NAMES, AttentionKind, Cell
from seqlens.equations import attention, basics, cells, recurrent
from seqlens.model.trained import RecurrentModel, TrainedModel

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
    """The facts about each kind of part, by the name that network_parts.js gives it."""
    shape = model.architecture
    width, vocabulary = shape.width, len(model.target)
    joined, features = ("s_t", width) if shape.attention == "none" else ("[a_t; s_t]", 2 * width)
    score = attention.additive_scores if shape.attention == "additive" else attention.dot_scores
    parts = {
        "source": _embedding("Source", len(model.source), width),
        "target": _embedding("Target", vocabulary, width),
        "context": part(
            "Context vector",
            "s_0 = h_N" if not shape.bidirectional else "s_0 = [h_N rightward; h_1 leftward]",
            f"{width} numbers",
            code_of(recurrent.encoder_layer, recurrent.first_state),
        ),
        "score": part(
            *_SCORES[shape.attention],
            f"query {width} and key {width} → 1",
            code_of(score, attention.attention_keys),
            count_of(model, "decoder.attention."),
        ),
        "weight": part(
            "Attention weight",
            "α_i = exp(e_i) / Σ_j exp(e_j)",
            "one for each source token",
            code_of(basics.softmax),
        ),
        "sum": part(
            "Weighted sum",
            "a_t = Σ_i α_i h_i",
            f"{width} numbers, anew at each step",
            code_of(attention.attend),
        ),
        "readout": part(
            "Readout",
            f"o_t = LayerNorm(tanh(W {joined} + b))",
            f"{features} → {width}",
            code_of(recurrent.readout),
            count_of(model, "decoder.combine.", "decoder.norm."),
        ),
        "softmax": softmax_part(width, vocabulary),
    }
    for i in range(shape.layers):
        parts[f"decoder{i}"] = _cell(model, "Decoder", "s", f"decoder.layers.{i}.")
        parts[f"encoder{i}"] = _cell(model, "Encoder", "h", f"encoder.layers.{i}.rightward.")
    return parts


def part(
    title: str, equation: str, shapes: str, code: dict[str, str], count: int | None = 0
) -> dict[str, Any]:
    """The facts about one kind of part. Its `count` of parameters is None if it is not known."""
    facts = {"title": title, "equation": equation, "shapes": shapes, "parameters": count}
    return facts | {"code": code}


def softmax_part(width: int, vocabulary: int) -> dict[str, Any]:
    equation = "P(y_t) = softmax(E o_t + b); E holds the target embeddings"
    code = code_of(basics.next_token_logprobs)
    return part("Softmax", equation, f"{width} → {vocabulary:,}", code, vocabulary)


@cache
def code_of(*functions: Callable[..., Any]) -> dict[str, str]:
    """The source of each function, by its name."""
    return {function.__name__: getsource(function) for function in functions}


def count_of(model: TrainedModel, *prefixes: str) -> int:
    """The number of parameters in the weights whose names begin so."""
    return sum(w.size for name, w in model.weights.items() if name.startswith(prefixes))


def _embedding(side: str, size: int, width: int) -> dict[str, Any]:
    equation = f"x = ½ √{width} · E[token], a row of a learnt table"
    shapes = f"one of {size:,} tokens → {width}"
    return part(f"{side} embedding", equation, shapes, code_of(basics.embed), size * width)


def _cell(model: RecurrentModel, side: str, letter: str, prefix: str) -> dict[str, Any]:
    cell = model.architecture.cell
    inputs, state = (model.weights[f"{prefix}rnn.weight_{p}_l0"].shape[1] for p in ("ih", "hh"))
    shapes, code = f"input {inputs} and state {state} → {state}", code_of(cells.CELLS[cell])
    gates = {name: text.replace("{s}", letter) for name, text in _GATES[cell].items()}
    title = f"{side} {CELL_NAMES[cell]} cell"
    return part(title, "", shapes, code, count_of(model, prefix)) | {"gates": gates}
