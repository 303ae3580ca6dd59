"""The data of the views of heads: all of them, one enlarged, and one query's computation."""

from base64 import b64encode
from typing import Any, NamedTuple

import numpy as np

from seqlens.analysis.heads import Replay
from seqlens.equations.basics import Array
from seqlens.figures.attention.heatmap import matrix_data
from seqlens.figures.attention.steps import SHOWN_DIMENSIONS, source_tokens, step_outline
from seqlens.figures.tables import for_view
from seqlens.model.protocols import Kind
from seqlens.search.trace import Trace
from seqlens.text.words import piece_label

KIND_NAMES: dict[Kind, str] = {
    "cross": "Cross-attention",
    "encoder": "Encoder self-attention",
    "decoder": "Decoder self-attention",
}
_HEAD_HEIGHT = 230  # pixels; about that of the query's rows beside it


class Place(NamedTuple):
    """One query of one head. All count from 0."""

    kind: Kind
    layer: int
    head: int
    query: int


def grid_data(replay: Replay, place: Place) -> dict[str, Any]:
    """What head_grid.js draws. A byte a weight is all that a thumbnail can show."""
    weights = replay.stacks[place.kind].weights
    return {
        "shape": weights.shape,
        "bytes": b64encode(np.rint(255 * weights).astype(np.uint8).tobytes()).decode(),
        "causal": place.kind == "decoder",
        "chosen": [place.layer, place.head],
        "kind": place.kind,
        "kinds": {
            kind: [KIND_NAMES[kind], *stack.weights.shape[:2]]
            for kind, stack in replay.stacks.items()
        },
    }


def head_data(replay: Replay, place: Place) -> dict[str, Any]:
    """What heatmap.js draws of one head."""
    stack = replay.stacks[place.kind]
    weights = stack.weights[place.layer, place.head].tolist()
    columns, rows = (list(map(piece_label, tokens)) for tokens in (stack.columns, stack.rows))
    return matrix_data(weights, columns, rows) | {
        "alt": f"{KIND_NAMES[place.kind]}, layer {place.layer + 1}, head {place.head + 1}",
        "causal": place.kind == "decoder",
        "lead": 0 if place.kind == "decoder" else replay.source_lead,
        "chosenRow": place.query,
        "height": _HEAD_HEIGHT,
    }


def query_data(replay: Replay, place: Place) -> dict[str, Any]:
    """What head_query.js draws: one query against each key."""
    stack, at = replay.stacks[place.kind], (place.layer, place.head)
    weights, scores = stack.weights[at][place.query], stack.scores[at][place.query]
    rows = [
        {
            "label": piece_label(token),
            "key": _shown(stack.keys[at][i]),
            "score": float(scores[i]) if np.isfinite(scores[i]) else None,
            "weight": float(weights[i]),
            "value": _shown(weights[i] * stack.values[at][i]),
        }
        for i, token in enumerate(stack.columns)
    ]
    return {
        "verb": "To write" if place.kind == "cross" else "At",
        "token": piece_label(stack.rows[place.query]),
        "query": _shown(stack.queries[at][place.query]),
        "formula": replay.score_formula(place.kind),
        "rows": rows,
        "context": _shown(weights @ stack.values[at]),
    }


def transformer_steps_data(trace: Trace, replay: Replay) -> dict[str, Any]:
    """What steps.js draws for a Transformer: each layer's weights, and their mean."""
    cross = replay.stacks["cross"].weights[:, :, replay.target_lead :].mean(1)
    own, lead = cross[..., replay.source_lead :], cross[..., : replay.source_lead].sum(-1)
    steps = [
        step_outline(trace, t, candidates)
        | {"weights": for_view(row), "layers": own[:, t].T.astype(float).round(3).tolist()}
        | {"lead": lead[:, t].astype(float).round(3).tolist() if replay.source_lead else None}
        for t, (candidates, row) in enumerate(
            zip(replay.candidates, trace.best.attention or (), strict=True)
        )
    ]
    return {
        "attention": "heads",
        "source": source_tokens(trace),
        "steps": steps,
        "forced": len(trace.steering.prefix),
        "moved": list(trace.steering.looks),
        "beam": trace.settings.beam,
    }


def _shown(vector: Array) -> list[float]:
    return for_view(vector[:SHOWN_DIMENSIONS].tolist())
