"""What each kind of part of a Transformer is. network_parts.py explains the notation."""

from typing import Any

from seqlens.analysis.heads import Replay
from seqlens.analysis.network_parts import code_of, count_of, part, softmax_part
from seqlens.equations import attention, basics, transformer
from seqlens.model.protocols import Kind, TranslationModel
from seqlens.model.trained import TrainedModel

_ATTENTIONS: dict[Kind, tuple[str, str]] = {
    "encoder": ("Encoder self-attention", "q, k and v are all made from the source tokens"),
    "decoder": ("Masked self-attention", "q, k and v are made from the tokens so far"),
    "cross": ("Cross-attention", "q is made from this token, and k and v from the source"),
}
_PREFIXES: dict[Kind, tuple[str, str]] = {
    "encoder": ("encoder.layers.0.norm.", "encoder.layers.0.attention."),
    "decoder": ("decoder.layers.0.norm.", "decoder.layers.0.attention."),
    "cross": ("decoder.layers.0.cross_norm.", "decoder.layers.0.cross_attention."),
}
_NOT_SHOWN = "An outside model shows only its heads, so this part has no numbers or neighbours."


def describe_transformer_parts(model: TranslationModel, replay: Replay) -> dict[str, Any]:
    """The facts about each kind of part, by the name that transformer_parts.js gives it."""
    if not isinstance(model, TrainedModel):
        return _outside_parts(model, replay)
    width = model.architecture.width
    hidden = len(model.weights["encoder.layers.0.feed_forward.expand.weight"])
    code = code_of(transformer.multi_head_attention, attention.scaled_dot_scores, attention.attend)
    return {
        "source": _embedding("Source", len(model.source), width),
        "target": _embedding("Target", len(model.target), width),
        **{
            kind: part(*_attention(replay, kind), code, count_of(model, *prefixes))
            for kind, prefixes in _PREFIXES.items()
        },
        "feed": part(
            "Feed-forward layer",
            "x ← x + W_2 relu(W_1 LayerNorm(x) + b_1) + b_2",
            f"{width} → {hidden} → {width}",
            code_of(transformer.feed_forward),
            count_of(model, "encoder.layers.0.feed_forward."),
        ),
        "readout": part(
            "Readout",
            "o_t = LayerNorm(x)",
            f"{width} → {width}",
            code_of(basics.layer_norm),
            count_of(model, "decoder.norm."),
        ),
        "softmax": softmax_part(width, len(model.target)),
    }


def _embedding(side: str, size: int, width: int) -> dict[str, Any]:
    return part(
        f"{side} embedding",
        f"x = √{width} · E[token] + the waves of its position",
        f"one of {size:,} tokens → {width}",
        code_of(basics.embed, transformer.add_positions),
        size * width,
    )


def _attention(replay: Replay, kind: Kind) -> tuple[str, str, str]:
    """Its title, equation and shapes."""
    title, inputs = _ATTENTIONS[kind]
    _, heads, _, width = replay.stacks[kind].keys.shape
    equation = f"α = softmax({replay.score_formula(kind)}) and x ← x + W [Σ_i α_i v_i of each head]"
    return title, f"{equation}; {inputs}", f"{heads} heads of {width} numbers"


def _outside_parts(model: TranslationModel, replay: Replay) -> dict[str, Any]:
    """The library computes these, so neither its code nor its counts are given."""
    sources, targets = len(model.source.pieces), len(model.target.pieces)
    facts: dict[str, tuple[str, str, str]] = {
        "source": ("Source embedding", "x = E[token]", f"one of {sources:,} tokens"),
        "target": ("Target embedding", "x = E[token]", f"one of {targets:,} tokens"),
        "feed": ("Feed-forward layer", "x ← x + W_2 f(W_1 x)", "each token on its own"),
        "readout": ("Readout", "o_t = x, normalised", "the top layer's state"),
    }
    shown: dict[str, tuple[str, str, str]] = {k: _attention(replay, k) for k in _ATTENTIONS}
    shown["softmax"] = "Softmax", "P(y_t) = softmax(W o_t)", f"over {targets:,} tokens"
    parts = {name: part(*fact, {}, None) for name, fact in (facts | shown).items()}
    return parts | {name: parts[name] | {"note": _NOT_SHOWN} for name in facts}
