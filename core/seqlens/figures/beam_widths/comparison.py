"""Several widths on one sentence: side by side, on one timeline, and as curves."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any, Literal

import plotly.graph_objects as go

from seqlens.analysis.diagnosis import falling_step
from seqlens.figures.attention.alignment import attention_grid
from seqlens.figures.beam.captions import number, quote, ranking_remark, raw_winner
from seqlens.figures.beam.layout import thousandths, tree_layouts
from seqlens.figures.palette import GREY, VERMILION, beam_colour
from seqlens.figures.style import as_text, new_figure
from seqlens.figures.tables import for_view, to_csv
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.byte_pieces import PART
from seqlens.text.subwords import WORD_START
from seqlens.text.words import group_words

Measure = Literal["logprob", "score", "length"]

_AXIS_TITLES = {"logprob": "Raw score (sum)", "score": "Normalised score", "length": "Tokens"}


def columns_data(
    traces: Sequence[Trace], greedy: Trace, seconds: Mapping[int, float]
) -> dict[str, Any]:
    """What beam_columns.js draws. `seconds` is by width."""
    columns = [_column(trace, greedy, seconds[trace.settings.beam]) for trace in traces]
    return {"source": greedy.source, "columns": columns}


def differences(hypothesis: Hypothesis, greedy: Hypothesis) -> list[tuple[str, str]]:
    """The text in spans, each "same" or "new", with greedy's words that it leaves out as "gone"."""
    ours, theirs = _words(hypothesis), _words(greedy)
    before, after = ([word.strip() for word in words] for words in (theirs, ours))
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    spans = []
    for change, i, j, start, stop in matcher.get_opcodes():
        words = theirs[i:j] if change == "delete" else ours[start:stop]
        spans.append(({"equal": "same", "delete": "gone"}.get(change, "new"), "".join(words)))
    return spans


def parting_step(traces: Sequence[Trace]) -> int | None:
    """The first step, from 0, at which the winners do not all have the same token."""
    steps = enumerate(zip(*(trace.best.ids for trace in traces), strict=False))
    return next((t for t, tokens in steps if len(set(tokens)) > 1), None)


def timeline_data(traces: Sequence[Trace]) -> dict[str, Any]:
    """What beam_timeline.js draws."""
    trees = tree_layouts(traces, losers=1)
    leader = max(traces, key=lambda trace: (trace.best.finished, round(trace.best.score, 4)))
    lanes = [
        {
            "tree": tree,
            "name": _name(trace),
            "colour": beam_colour(trace.settings.beam),
            "remark": _lane_remark(trace, leader),
        }
        for trace, tree in zip(traces, trees, strict=True)
    ]
    return {"lanes": lanes, "parting": parting_step(traces), "caption": _parting_caption(traces)}


def sweep_figure(traces: Sequence[Trace], measure: Measure) -> go.Figure:
    """The winner's `measure` at each width, when picked with normalisation and without."""
    widths = [trace.settings.beam for trace in traces]
    figure = new_figure(
        270,
        xaxis={"title": "Beam width k", "type": "log", "tickvals": [1, 2, 5, 10, 20, 50]},
        yaxis={"title": _AXIS_TITLES[measure]},
        hovermode="x unified",
    )
    series = (
        ("With normalisation", VERMILION, "solid", {"size": 7}, [trace.best for trace in traces]),
        (
            "Without",
            GREY,
            "dash",
            {"size": 13, "symbol": "circle-open"},
            [raw_winner(trace) for trace in traces],
        ),
    )
    for name, colour, dash, marker, winners in series:
        values = [len(h.ids) if measure == "length" else getattr(h, measure) for h in winners]
        figure.add_scatter(
            x=widths,
            y=for_view(values),
            name=name,
            text=[as_text(winner.text) for winner in winners],
            hovertemplate="%{y:.3~f}: %{text}<extra></extra>",
            mode="lines+markers",
            line={"color": colour, "dash": dash},
            marker=marker,
        )
    if measure == "length":
        figure.update_yaxes(rangemode="tozero")
    return figure.update_xaxes(automargin=True).update_yaxes(automargin=True)


def _name(trace: Trace) -> str:
    return "Greedy, k = 1" if trace.settings.beam == 1 else f"k = {trace.settings.beam}"


def _column(trace: Trace, greedy: Trace, seconds: float) -> dict[str, Any]:
    best = trace.best
    return {
        "beam": trace.settings.beam,
        "name": _name(trace),
        "colour": beam_colour(trace.settings.beam),
        "text": best.text,
        "spans": differences(best, greedy.best),
        "finished": best.finished,
        "facts": {
            "Raw score": number(best.logprob),
            "Normalised": number(best.score, 3),
            "Tokens": f"{len(best.ids)}",
            "Hypotheses": f"{trace.expanded:,}",
            "Time": f"{1000 * seconds:,.0f} ms",
        },
        "best": [
            [h.text, ranking_remark(trace, h), number(h.logprob), number(h.score, 3)]
            for h in trace.hypotheses
        ],
        "heatmap": _heatmap(trace),
    }


def _heatmap(trace: Trace) -> dict[str, Any] | None:
    grid = attention_grid(trace)
    if not grid.weights:
        return None
    target = [word.text for word in grid.target]
    rows = zip(target, grid.weights, strict=True)
    table = [[word, *for_view(weights)] for word, weights in rows]
    return {
        "source": grid.source_labels,
        "target": target,
        "weights": [thousandths(row) for row in grid.weights],
        "csv": to_csv([["", *grid.source_labels], *table]),
    }


def _words(hypothesis: Hypothesis) -> list[str]:
    """A hypothesis's words, each with the space before it if it has one."""
    tokens = hypothesis.tokens[: -1 if hypothesis.finished else None]
    words = group_words(tokens)
    return [
        "".join(tokens[w.start : w.stop]).replace(WORD_START, " ").replace(PART, "") for w in words
    ]


def _lane_remark(trace: Trace, leader: Trace) -> str:
    """A width's translation, and why it missed the best that any of the widths found."""
    if trace.text == leader.text:
        return trace.text
    step = falling_step(trace, leader.best.ids)
    fate = "stopped before the end of" if step is None else f"at step {step + 1} it lost"
    return f"{trace.text}  ({fate} what k = {leader.settings.beam} finds, which scores higher)"


def _parting_caption(traces: Sequence[Trace]) -> str:
    step = parting_step(traces)
    if step is None:
        return "All these widths write the same tokens, so the wider ones' extra work buys nothing."
    sides: dict[tuple[str, ...], list[str]] = {}
    for trace in traces:
        sides.setdefault(trace.best.tokens[: step + 1], []).append(str(trace.settings.beam))
    choices = (f"{quote(tokens)} for k = {', '.join(widths)}" for tokens, widths in sides.items())
    return f"The winners part at step {step + 1}: {'; '.join(choices)}."
