"""The data of the Translate page's views: the shaded translation, the lines and the steps."""

from collections.abc import Collection, Sequence
from typing import Any

from seqlens.analysis.anatomy import Anatomy, NextToken, StepAnatomy, Vector
from seqlens.architecture import AttentionKind
from seqlens.figures.attention.alignment import Grid
from seqlens.figures.attention.formulas import KEY_TEXT, SCORE_TEXT
from seqlens.figures.tables import for_view, to_csv
from seqlens.search.trace import Trace
from seqlens.text.subwords import END, START
from seqlens.text.words import group_words, piece_label

SHOWN_DIMENSIONS = 16
STRUCK = "✕ "


def translation_data(trace: Trace, grid: Grid, chosen: Collection[int] = ()) -> dict[str, Any]:
    """What translation.js draws: each word, shaded by its probability.

    `chosen` are the steps whose token the user chose. The model's own words before them are not.
    """
    words = [
        {
            **word._asdict(),
            "probability": probability,
            "forced": any(word.start <= t < word.stop for t in chosen),
        }
        for word, probability in zip(grid.target, grid.probabilities, strict=True)
    ]
    return {"text": trace.text, "words": words, "finished": trace.best.finished}


def lines_data(grid: Grid) -> dict[str, Any]:
    """What lines.js draws: attention as lines between the two sentences."""
    weights = [for_view(row) for row in grid.weights or ()]
    rows = ([word.text, *row] for word, row in zip(grid.target, weights, strict=True))
    return {
        "source": grid.source_labels,
        "target": [word._asdict() for word in grid.target],
        "weights": weights,
        "csv": to_csv([["", *grid.source_labels], *rows]),
    }


def steps_data(trace: Trace, anatomy: Anatomy, kind: AttentionKind) -> dict[str, Any]:
    """What steps.js draws: each step's vectors, cut to their first numbers."""
    source = [
        token | {"key": _first_numbers(key), "value": _first_numbers(value)}
        for token, key, value in zip(
            source_tokens(trace), anatomy.keys, anatomy.values, strict=True
        )
    ]
    steering = trace.steering
    return {
        "attention": kind,
        "formulas": {"score": SCORE_TEXT[kind], "key": KEY_TEXT[kind]},
        "initial": _first_numbers(anatomy.initial_state),
        "source": source,
        "steps": [_step(trace, t, step) for t, step in enumerate(anatomy.steps)],
        "forced": len(steering.prefix),
        "moved": list(steering.looks),
        "beam": trace.settings.beam,
    }


def source_tokens(trace: Trace) -> list[dict[str, Any]]:
    """Each token's label, with the word that a click on it moves attention to."""
    return [
        {
            "label": "⚠ " * (i in trace.unfamiliar) + piece_label(trace.source_tokens[i]),
            "word": word.text,
            "positions": list(range(word.start, word.stop)),
        }
        for word in group_words(trace.source_tokens)
        for i in range(word.start, word.stop)
    ]


def step_outline(trace: Trace, t: int, candidates: Sequence[NextToken]) -> dict[str, Any]:
    """What any model's step has: the token fed, those that could follow, and the one taken."""
    struck = trace.rules.struck(trace.best.ids[:t], _end_id(candidates)) - {trace.best.ids[t]}
    return {
        "input": piece_label(trace.best.tokens[t - 1]) if t else START,
        "output": piece_label(trace.best.tokens[t]),
        "taken": trace.best.ids[t],
        "candidates": [
            {
                "id": c.id,
                "label": STRUCK * (c.id in struck) + piece_label(c.token),
                "probability": c.probability,
            }
            for c in candidates
        ],
    }


def _end_id(candidates: Sequence[NextToken]) -> int:
    return next((candidate.id for candidate in candidates if candidate.token == END), -1)


def _step(trace: Trace, t: int, step: StepAnatomy) -> dict[str, Any]:
    return step_outline(trace, t, step.candidates) | {
        "query": _first_numbers(step.query),
        "scores": for_view(step.scores),
        "weights": for_view(step.weights),
        "context": _first_numbers(step.context),
    }


def _first_numbers(vector: Vector) -> list[float]:
    return for_view(vector[:SHOWN_DIMENSIONS])
