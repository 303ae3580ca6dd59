"""What each kind of part is: its name, equations, shapes and count of parameters.

In an equation, `_x` and `_{…}` are subscripts. `{s}` stands for the state's letter: h or s.
"""

from typing import Any

from torch import nn

from seqlens.model.recurrent.architecture import CELL_NAMES, AttentionKind, Cell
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
    shape, (encoder, decoder) = model.architecture, (model.network.encoder, model.network.decoder)
    width, vocabulary = shape.width, len(model.target)
    joined, features = ("s_t", width) if decoder.attention is None else ("[a_t; s_t]", 2 * width)
    parts = {
        "source": _embedding("Source", len(model.source), width, encoder.embedding),
        "target": _embedding("Target", vocabulary, width, decoder.embedding),
        "context": _part(
            "Context vector",
            "s_0 = h_N" if not shape.bidirectional else "s_0 = [h_N rightward; h_1 leftward]",
            f"{width} numbers",
        ),
        "score": _part(
            *_SCORES[shape.attention], f"query {width} and key {width} → 1", decoder.attention
        ),
        "weight": _part(
            "Attention weight", "α_i = exp(e_i) / Σ_j exp(e_j)", "one for each source token"
        ),
        "sum": _part("Weighted sum", "a_t = Σ_i α_i h_i", f"{width} numbers, anew at each step"),
        "readout": _part(
            "Readout",
            f"o_t = LayerNorm(tanh(W {joined} + b))",
            f"{features} → {width}",
            decoder.combine,
            decoder.norm,
        ),
        "softmax": _part(
            "Softmax",
            "P(y_t) = softmax(E o_t + b); E holds the target embeddings",
            f"{width} → {vocabulary:,}",
        )
        | {"parameters": vocabulary},
    }
    for number, layer in enumerate(decoder.layers):
        parts[f"decoder{number}"] = _cell("Decoder", "s", layer, shape.cell)
    for number, layer in enumerate(encoder.layers):
        parts[f"encoder{number}"] = _cell(
            "Encoder", "h", layer.get_submodule("rightward"), shape.cell
        )
    return parts


def _part(title: str, equation: str, shapes: str, *modules: nn.Module | None) -> dict[str, Any]:
    count = sum(p.numel() for module in modules if module for p in module.parameters())
    return {"title": title, "equation": equation, "shapes": shapes, "parameters": count}


def _embedding(side: str, size: int, width: int, module: nn.Module) -> dict[str, Any]:
    equation = f"x = ½ √{width} · E[token], a row of a learnt table"
    return _part(f"{side} embedding", equation, f"one of {size:,} tokens → {width}", module)


def _cell(side: str, letter: str, layer: nn.Module, cell: Cell) -> dict[str, Any]:
    rnn = layer.get_submodule("rnn")
    shapes = f"input {rnn.input_size} and state {rnn.hidden_size} → {rnn.hidden_size}"
    gates = {name: text.replace("{s}", letter) for name, text in _GATES[cell].items()}
    return _part(f"{side} {CELL_NAMES[cell]} cell", "", shapes, layer) | {"gates": gates}
