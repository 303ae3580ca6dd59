"""The data of families.js: a Transformer beside a recurrent network, on one sentence."""

import math
from typing import Any

from seqlens.analysis.heads import Replay
from seqlens.architecture import CELL_NAMES, RecurrentArchitecture
from seqlens.equations.basics import Array
from seqlens.search.trace import Trace
from seqlens.text.subwords import START
from seqlens.text.words import piece_label


def recurrent_panel(name: str, shape: RecurrentArchitecture, trace: Trace) -> dict[str, Any]:
    """The panel of a recurrent model that has one layer and Luong's attention."""
    return _written(trace) | {
        "name": name,
        "cell": CELL_NAMES[shape.cell],
        "bothWays": shape.bidirectional,
        "source": list(map(piece_label, trace.source_tokens)),
        "fed": [START, *map(piece_label, trace.best.tokens[:-1])],
        "cross": [[[round(weight, 3) for weight in row] for row in trace.best.attention or ()]],
    }


def transformer_panel(name: str, trace: Trace, replay: Replay) -> dict[str, Any]:
    """The Transformer's panel. Each layer's weights are the mean of its heads'."""
    encoder, decoder = replay.stacks["encoder"], replay.stacks["decoder"]
    written = _written(trace)
    given = [{"label": piece_label(t)} for t in decoder.rows[1 : replay.target_lead + 1]]
    return {
        "name": name,
        "source": list(map(piece_label, encoder.rows)),
        "lead": replay.source_lead,
        "fed": list(map(piece_label, decoder.rows)),
        "written": given + written["written"],
        "addsPositions": replay.is_scaled,
        **{kind: _by_layer(stack.weights) for kind, stack in replay.stacks.items()},
    }


def _written(trace: Trace) -> dict[str, Any]:
    steps = zip(trace.best.tokens, trace.best.token_logprobs, strict=True)
    return {"written": [{"label": piece_label(t), "probability": math.exp(p)} for t, p in steps]}


def _by_layer(weights: Array) -> Any:
    return weights.mean(1).astype(float).round(3).tolist()
