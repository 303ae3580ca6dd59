"""The beam player's data, and the player as HTML that needs no server and no network."""

from typing import Any

from seqlens.figures.beam.captions import divisor_formula, frames, ranking_remark
from seqlens.figures.beam.layout import DECIMALS, tree_layouts
from seqlens.figures.standalone import standalone_html
from seqlens.search.trace import Hypothesis, Trace


def player_data(trace: Trace, expected: Hypothesis | None = None) -> dict[str, Any]:
    """What beam_player.js draws. `expected` is a diagnosis's expected translation."""
    [tree] = tree_layouts([trace], expected)
    return {
        "tree": tree,
        "frames": frames(trace),
        "divisor": divisor_formula(trace),
        "ranking": [_ranked(trace, h) for h in trace.hypotheses + trace.outranked],
    }


def player_html(trace: Trace, expected: Hypothesis | None = None) -> str:
    """The player as one self-contained HTML file."""
    title = f"Beam search with k = {trace.settings.beam}: {trace.source}"
    return standalone_html("beam_player", player_data(trace, expected) | {"alone": True}, title)


def _ranked(trace: Trace, hypothesis: Hypothesis) -> dict[str, Any]:
    return {
        "step": len(hypothesis.path) - 1,
        "rank": hypothesis.path[-1],
        "sum": round(hypothesis.logprob, DECIMALS),
        "divisor": round(trace.settings.divisor(len(hypothesis.ids)), 2),
        "score": round(hypothesis.score, DECIMALS),
        "remark": ranking_remark(trace, hypothesis),
    }
