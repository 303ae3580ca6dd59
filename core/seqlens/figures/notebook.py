"""How a trace, an explanation or a matrix shows itself in a notebook."""

import html
from collections.abc import Sequence

from seqlens.analysis.explanation import Explanation
from seqlens.figures.attention.alignment import Grid, attention_grid
from seqlens.figures.attention.explanation import (
    METHOD_NAMES,
    agreement_sentence,
    explained_grid,
    scale_limit,
)
from seqlens.figures.beam.captions import number
from seqlens.figures.beam.layout import MAX_DRAWN_BEAM
from seqlens.figures.beam.player import player_data
from seqlens.figures.palette import BLUE, ORANGE
from seqlens.figures.standalone import embedded_view
from seqlens.metrics.attention import Rows
from seqlens.search.trace import Trace

_MAX_CANDIDATES = 15_000  # about half a megabyte in the notebook's file
_MAX_CELLS = 5_000

# The scripts read Streamlit's theme; here it is JupyterLab's or VS Code's.
_THEME = (
    "--st-text-color:var(--jp-content-font-color1,var(--vscode-editor-foreground,CanvasText));"
    "--st-background-color:var(--jp-layout-color0,var(--vscode-editor-background,Canvas));"
    "font-family:system-ui,sans-serif;width:100%"
)
_HEATMAP_STYLE = """<style>
.seqlens-heatmap { display: grid; gap: 1px; margin: 8px 0; overflow-x: auto; font-size: 13px }
.seqlens-heatmap > * { min-height: 20px; font-weight: 400 }
.seqlens-heatmap > b { writing-mode: vertical-lr; rotate: 180deg; justify-self: center }
.seqlens-heatmap > span { text-align: right; padding-right: 6px }
</style>"""


def notebook_html(trace: Trace) -> str:
    """The translation and heatmap, which show even where scripts are off, and the beam player."""
    return _in_theme(_translation(trace), _heatmap(attention_grid(trace)), _player(trace))


def _translation(trace: Trace) -> str:
    best = trace.best
    facts = f"log-probability {number(best.logprob)}, score {number(best.score, 3)}"
    return (
        f"<div>{'Read as: ' * trace.was_tidied}{html.escape(trace.source)}</div>"
        f'<div style="font-size:20px;font-weight:600">{html.escape(best.text)}</div>'
        + _remark(facts + ("" if best.finished else "; cut off at the step limit"))
    )


def explanation_html(explanation: Explanation) -> str:
    grid = explained_grid(explanation)
    limit, agreed = scale_limit(grid.attribution), grid.agreement
    scale = f"{METHOD_NAMES[explanation.method]}: full blue from {limit:g} nats, orange below zero"
    return _in_theme(
        _table(grid.attribution, grid.columns, grid.labels, limit),
        _remark(f"{scale}. {agreement_sentence(agreed, 'word') if agreed else ''}"),
    )


def matrix_html(weights: Rows, source: Sequence[str], target: Sequence[str]) -> str:
    return _in_theme(_table(weights, source, target))


def _in_theme(*parts: str) -> str:
    # MathJax would typeset a sentence with two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{_THEME}">{"".join(parts)}</div>'


def _heatmap(grid: Grid) -> str:
    if not grid.weights:
        return ""
    if len(grid.source) * len(grid.target) > _MAX_CELLS:
        return _remark("The heatmap is too large to store here; seqlens figure draws it.")
    return _table(grid.weights, grid.source_labels, [word.text for word in grid.target])


def _table(values: Rows, columns: Sequence[str], rows: Sequence[str], limit: float = 1) -> str:
    cells = ["<span></span>", *(f"<b>{html.escape(label)}</b>" for label in columns)]
    for label, row in zip(rows, values, strict=True):
        cells += [f"<span>{html.escape(label)}</span>", *(_cell(value, limit) for value in row)]
    layout = f"grid-template-columns:max-content repeat({len(columns)},22px)"
    return (
        f'{_HEATMAP_STYLE}<div class="seqlens-heatmap" role="img" style="{layout}" '
        f'aria-label="The source along the top, each word written down the side">'
        f"{''.join(cells)}</div>"
    )


def _cell(value: float, limit: float) -> str:
    opacity = round(255 * (0.05 + 0.95 * min(1.0, abs(value) / limit)))
    colour = ORANGE if value < 0 else BLUE
    return f'<i title="{value:.3f}" style="background:{colour}{opacity:02x}"></i>'


def _player(trace: Trace) -> str:
    if not trace.steps:
        return ""
    if trace.settings.beam > MAX_DRAWN_BEAM:
        return _remark(f"The beam player draws widths up to {MAX_DRAWN_BEAM}.")
    if sum(len(step.candidates) for step in trace.steps) > _MAX_CANDIDATES:
        return _remark("This search is too large to store here; player_html makes a file of it.")
    return embedded_view("beam_player", player_data(trace))


def _remark(text: str) -> str:
    return f'<div style="font-size:13px;opacity:0.75">{text}</div>'
