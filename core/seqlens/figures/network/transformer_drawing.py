"""The data of a Transformer's drawing, and the moments of its animation."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from seqlens.analysis.ablation import Head
from seqlens.analysis.heads import Replay
from seqlens.analysis.transformer_parts import describe_transformer_parts
from seqlens.equations.basics import Array
from seqlens.figures.network.moments import Moment, prediction_caption
from seqlens.figures.network.vectors import shown
from seqlens.model.protocols import Kind, TranslationModel
from seqlens.search.trace import Trace
from seqlens.text.words import piece_label


def transformer_data(
    model: TranslationModel, trace: Trace, replay: Replay, off: Sequence[Head], has_reference: bool
) -> dict[str, Any]:
    """What network.js draws of a Transformer. Its steps are the positions of the decoder."""
    source = [piece_label(token) for token in replay.stacks["encoder"].rows]
    steps = [_step(trace, replay, t) for t in range(len(replay.stacks["decoder"].rows))]
    means = {kind: _mean(stack.weights, kind, off) for kind, stack in replay.stacks.items()}
    moments = list(_encoding(replay))
    for t, step in enumerate(steps):
        feeding = _feeding_caption(step["fed"], t, t <= replay.target_lead, has_reference)
        moments += [Moment("cell", t, feeding), *_decoding(means, source, steps, t, has_reference)]
    return {
        "family": "transformer",
        "source": source,
        "embeddings": [_vector(replay, "encoder.embedding", 0, i) for i in range(len(source))],
        "states": {
            name: [list(map(shown, layer)) for layer in layers]
            for name, layers in replay.states.items()
            if name.endswith((".attended", ".state"))
        },
        "stacks": {kind: _stack(replay.stacks[kind].weights, mean) for kind, mean in means.items()},
        "focus": _opening_token(replay),
        "steps": steps,
        "hasReference": has_reference,
        "moments": moments,
        "parts": describe_transformer_parts(model, replay),
    }


def _vector(replay: Replay, name: str, layer: int, position: int) -> list[float]:
    return shown(replay.states[name][layer, position]) if name in replay.states else []


def _mean(weights: Array, kind: Kind, off: Sequence[Head]) -> Array:
    """(layers, queries, keys): the mean of each layer's heads, without those that are off."""
    is_on = np.ones((*weights.shape[:2], 1, 1))
    for head in off:
        is_on[head.layer, head.number] *= head.kind != kind
    mean: Array = (weights * is_on).sum(1) / is_on.sum(1).clip(1)
    return mean


def _stack(weights: Array, mean: Array) -> dict[str, Any]:
    """Weights as whole per cents, a byte each, since a large model has millions of them."""
    percents = np.rint(100 * np.concatenate([weights, mean[:, None]], 1)).astype(np.uint8)
    return {"shape": weights.shape, "percents": b64encode(percents.tobytes()).decode()}


def _step(trace: Trace, replay: Replay, t: int) -> dict[str, Any]:
    """One position of the decoder. Where the next token is given, nothing is predicted."""
    written = t - replay.target_lead
    candidates = replay.candidates[written][:5] if written >= 0 else ()
    return {
        "fed": piece_label(replay.stacks["decoder"].rows[t]),
        "embedding": _vector(replay, "decoder.embedding", 0, t),
        "readout": _vector(replay, "readout", 0, t),
        "candidates": [[piece_label(c.token), c.probability] for c in candidates],
        "wanted": piece_label(replay.stacks["cross"].rows[t]),
        "loss": -trace.best.token_logprobs[written] if candidates else None,
    }


def _opening_token(replay: Replay) -> int:
    """The source token whose self-attention is worth seeing: the word most drawn to another."""
    stack = replay.stacks["encoder"]
    is_word = np.array([token[1:].isalpha() and len(token) > 3 for token in stack.rows])
    is_word[: replay.source_lead] = False
    mean = stack.weights.mean(1)
    keys = mean.argmax(-1)  # (layers, queries)
    is_drawn_away = is_word[keys] & (keys != np.arange(len(is_word)))
    return int((is_word * (1 + (mean.max(-1) * is_drawn_away).sum(0))).argmax())


def _strongest(weights: Array, labels: list[str]) -> str:
    if not weights.any():
        return "All its heads are switched off."
    return f"“{labels[weights.argmax()]}” gets {weights.max():.0%}, in the mean of the heads."


def _encoding(replay: Replay) -> Iterator[Moment]:
    order = (
        "Its position is added to it, as attention alone knows no order."
        if replay.is_scaled
        else "Order will come from a bias by distance in the scores."
    )
    yield Moment("read", 0, f"Every token becomes a vector, its embedding, all at once. {order}")
    for layer in range(len(replay.stacks["encoder"].weights)):
        yield Moment(
            "read",
            2 * layer + 1,
            f"Self-attention {layer + 1}: each token looks straight at every other.",
        )
        yield Moment(
            "read",
            2 * layer + 2,
            f"Feed-forward {layer + 1}: one small network works on each token by itself, and its "
            "result is added to the token's state.",
        )


def _decoding(
    means: dict[Kind, Array],
    source: list[str],
    steps: list[dict[str, Any]],
    t: int,
    has_reference: bool,
) -> Iterator[Moment]:
    step, fed = steps[t], [step["fed"] for step in steps]
    for layer in range(len(means["decoder"])):
        looks = (
            f"“{fed[t]}” looks at itself and the tokens before it, never at later ones. "
            + _strongest(means["decoder"][layer, t], fed)
            if t
            else "the first token has only itself to look at."
        )
        yield Moment(f"self{layer}", t, f"Self-attention {layer + 1}: {looks}")
        yield Moment(
            f"cross{layer}",
            t,
            f"Cross-attention {layer + 1}: the decoder looks at the encoder's top states. "
            + _strongest(means["cross"][layer, t], source),
        )
        yield Moment(
            f"feed{layer}",
            t,
            f"Feed-forward {layer + 1}: a small network works on what the token has gathered.",
        )
    given = f"“{step['wanted']}” is given to this model, so nothing is predicted here."
    yield Moment(
        "predict", t, prediction_caption(step, has_reference) if step["candidates"] else given
    )


def _feeding_caption(token: str, t: int, is_given: bool, has_reference: bool) -> str:
    if t == 0:
        return f"The decoder is fed the start mark {token}. No state is handed to it."
    if is_given:
        return f"The decoder is fed “{token}”, which is given to it."
    if has_reference:
        return (
            f"The decoder is fed the reference's last token, “{token}”. In training, all these "
            "columns are worked out at once."
        )
    return f"The decoder is fed its own last token, “{token}”."
