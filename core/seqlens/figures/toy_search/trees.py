"""Greedy, beam and exhaustive search on the toy model, each over the whole tree of outputs."""

import math
from collections.abc import Iterator
from typing import Any

from seqlens.analysis.toy_model import CHOICES, PIECES, STEPS, ToyModel, ToySearches
from seqlens.figures.palette import GREY, beam_colour
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.subwords import EOS
from seqlens.text.words import piece_label

_Ids = tuple[int, ...]


def toy_data(results: ToySearches) -> dict[str, Any]:
    """What beam_toy.js draws."""
    prefixes = list(_prefixes(()))
    model, greedy, wider, best = results
    beam = wider.settings.beam
    everything = dict.fromkeys(prefixes, "kept")
    searches = [
        ("Greedy", beam_colour(1), _fates(greedy), greedy.best, greedy.expanded),
        (f"Beam search, k = {beam}", beam_colour(beam), _fates(wider), wider.best, wider.expanded),
        ("Exhaustive search", GREY, everything, best, len(prefixes) // len(CHOICES)),
    ]
    leaves = [prefix for prefix in prefixes if _is_leaf(prefix)]
    return {
        "rows": len(leaves),
        "nodes": [_node(model, prefix, prefixes, leaves) for prefix in prefixes],
        "searches": [
            {
                "name": name,
                "colour": colour,
                "fates": [_fate(prefix, fates, found) for prefix in prefixes],
                "result": _result(found, best),
                "work": f"{expanded * len(CHOICES)} continuations scored",
            }
            for name, colour, fates, found, expanded in searches
        ],
    }


def _prefixes(prefix: _Ids) -> Iterator[_Ids]:
    for token in CHOICES:
        yield (*prefix, token)
        if not _is_leaf((*prefix, token)):
            yield from _prefixes((*prefix, token))


def _is_leaf(prefix: _Ids) -> bool:
    return prefix[-1] == EOS or len(prefix) == STEPS


def _node(
    model: ToyModel, prefix: _Ids, prefixes: list[_Ids], leaves: list[_Ids]
) -> dict[str, Any]:
    """One node of the tree, which stands midway between the leaves below it."""
    rows = [row for row, leaf in enumerate(leaves) if leaf[: len(prefix)] == prefix]
    factors = [model.probabilities(prefix[:t])[CHOICES.index(i)] for t, i in enumerate(prefix)]
    return {
        "label": piece_label(PIECES[prefix[-1]]),
        "step": len(prefix) - 1,
        "row": (rows[0] + rows[-1]) / 2,
        "parent": prefixes.index(prefix[:-1]) if len(prefix) > 1 else None,
        "own": factors[-1],
        "product": math.prod(factors),
    }


def _fates(trace: Trace) -> dict[_Ids, str]:
    fates: dict[_Ids, str] = {}
    before: list[_Ids] = [()]
    for step in trace.steps:
        before = [(*before[c.parent], c.id) for c in step.candidates]
        fates |= {ids: c.fate for ids, c in zip(before, step.candidates, strict=True)}
    return fates


def _fate(prefix: _Ids, fates: dict[_Ids, str], found: Hypothesis) -> str:
    return "chosen" if found.ids[: len(prefix)] == prefix else fates.get(prefix, "unseen")


def _result(found: Hypothesis, best: Hypothesis) -> str:
    verdict = "the best there is" if found.ids == best.ids else f"misses “{best.text}”"
    return f"“{found.text}”, probability {math.exp(found.logprob):.3f}: {verdict}"
