"""The beam player's data, and the player as HTML that needs no server and no network."""

import hashlib
import html
from typing import Any

from seqlens.figures.assets import as_literal, stylesheet, view_modules
from seqlens.figures.beam.captions import divisor_formula, frames, ranking_remark
from seqlens.figures.beam.layout import DECIMALS, tree_layouts
from seqlens.search.trace import Hypothesis, Trace

# A shadow root keeps the styles apart from a notebook's.
_EMBEDDED = """<div data-seqlens="{name}"></div>
<script>{modules}.then(([{{ html }}, {{ render }}]) => {{
for (const host of document.querySelectorAll('[data-seqlens="{name}"]')) {{
  if (host.shadowRoot) continue;
  const root = html("div", {{ class: "seqlens" }});
  host.attachShadow({{ mode: "open" }}).append(html("style", {{}}, {style}), root);
  render(root, {data}, () => {{}});
}}
}});</script>"""

_DOCUMENT = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Beam search: {source}</title>
<body style="font-family: system-ui, sans-serif; max-width: 1680px; margin: auto; padding: 0 16px">
<h1 style="font-size: 20px">Beam search with k = {beam}: {source}</h1>
{player}
</body>
</html>
"""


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
    player = embedded_player(player_data(trace, expected) | {"alone": True})
    return _DOCUMENT.format(
        source=html.escape(trace.source), beam=trace.settings.beam, player=player
    )


def embedded_player(data: dict[str, Any]) -> str:
    """The player as a piece of another page, which may hold any number of them."""
    literal = as_literal(data)
    return _EMBEDDED.format(
        name=hashlib.sha256(literal.encode()).hexdigest()[:16],
        modules=view_modules("beam_player"),
        style=as_literal(stylesheet("beam_player")),
        data=literal,
    )


def _ranked(trace: Trace, hypothesis: Hypothesis) -> dict[str, Any]:
    return {
        "step": len(hypothesis.path) - 1,
        "rank": hypothesis.path[-1],
        "sum": round(hypothesis.logprob, DECIMALS),
        "divisor": round(trace.settings.divisor(len(hypothesis.ids)), 2),
        "score": round(hypothesis.score, DECIMALS),
        "remark": ranking_remark(trace, hypothesis),
    }
