"""Where each candidate of a search stands: a column a step, a row a rank."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from seqlens.errors import SeqlensError
from seqlens.search.trace import Hypothesis, Step, Trace
from seqlens.text.byte_pieces import PART
from seqlens.text.subwords import START
from seqlens.text.words import piece_label

MAX_DRAWN_BEAM = 20
DECIMALS = 6  # so that rounding again for the screen changes nothing
LOSERS = 3  # pruned candidates that a folded column still shows

# In pixels, for the 13-pixel type of beam_tree.css.
_ROOT_WIDTH = 66
_GAP = 24
_PADDING = 54  # a node's margins and its number


def tree_layouts(
    traces: Sequence[Trace], expected: Hypothesis | None = None, losers: int = LOSERS
) -> list[dict[str, Any]]:
    """A tree for each trace, all on the same columns. `expected` is drawn into each."""
    for trace in traces:
        check_drawable(trace)
    trees = [_tree(trace, expected, losers) for trace in traces]
    places = {
        state: _places([tree["widths"][state] for tree in trees]) for state in ("folded", "open")
    }
    return [
        {name: part for name, part in tree.items() if name != "widths"}
        | {"root": _ROOT_WIDTH, "places": places}
        for tree in trees
    ]


def greedy_path(trace: Trace) -> tuple[int, ...]:
    """The ranks of greedy's choices, up to its end or to the step that prunes it."""
    path: list[int] = []
    for step in trace.steps:
        parent = path[-1] if path else 0
        children = [rank for rank, c in enumerate(step.candidates) if c.parent == parent]
        if not children:
            break
        path.append(children[0])
    return tuple(path)


def label_width(label: str) -> int:
    """A label's estimated width in pixels. The script squeezes one that overruns."""
    return round(sum(map(_character_width, label)))


def thousandths(weights: Iterable[float]) -> list[int]:
    return [round(1000 * weight) for weight in weights]


def check_drawable(trace: Trace) -> None:
    if not trace.steps:
        raise SeqlensError("This trace has no recorded steps, so there is no search to draw.")
    check_width(trace.settings.beam)


def check_width(beam: int) -> None:
    if beam > MAX_DRAWN_BEAM:
        raise SeqlensError(f"A beam of {beam} is too wide to draw; the limit is {MAX_DRAWN_BEAM}.")


def _tree(trace: Trace, expected: Hypothesis | None, losers: int) -> dict[str, Any]:
    beam, greedy = trace.settings.beam, greedy_path(trace)
    expected_tokens = expected.tokens if expected else ()
    tokens = [*(c.token for step in trace.steps for c in step.candidates), *expected_tokens]
    numbers = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    marked = [greedy, expected.path if expected else ()]
    columns = [
        _column(step, numbers, beam, losers, {path[t] for path in marked if t < len(path)})
        for t, step in enumerate(trace.steps)
    ]
    every = [[c.token for c in step.candidates] for step in trace.steps]
    shown = [[every[t][rank] for rank in column["shown"]] for t, column in enumerate(columns)]
    return {
        "beam": beam,
        "rows": max(len(column["shown"]) for column in columns),
        "start": START,
        "words": [[piece_label(token), token.replace(PART, "")] for token in numbers],
        "source": [piece_label(token) for token in trace.source_tokens],
        "columns": columns,
        "greedy": greedy,
        "winner": trace.best.path,
        "ghost": expected and _expected_path(expected, numbers),
        "widths": {
            "folded": _widths(shown, expected_tokens),
            "open": _widths(every, expected_tokens),
        },
    }


def _column(
    step: Step, numbers: dict[str, int], beam: int, losers: int, marked: set[int]
) -> dict[str, Any]:
    """One step of the tree.

    A node is [word, parent, log-probability, sum, its place among the parent's proposals].
    """
    nodes = []
    proposed: Counter[int] = Counter()
    for c in step.candidates:
        values = round(c.logprob, DECIMALS), round(c.total, DECIMALS)
        nodes.append([numbers[c.token], c.parent, *values, proposed[c.parent]])
        proposed[c.parent] += 1
    pruned = sorted(range(beam, len(nodes)), key=lambda rank: rank not in marked)
    return {
        "nodes": nodes,
        "shown": [*range(min(beam, len(nodes))), *sorted(pruned[:losers])],
        "ended": [rank for rank, c in enumerate(step.candidates) if c.fate == "finished"],
        "attention": step.attention and {p: thousandths(r) for p, r in step.attention.items()},
    }


def _expected_path(expected: Hypothesis, numbers: dict[str, int]) -> dict[str, Any]:
    steps = zip(
        expected.tokens, expected.token_logprobs, accumulate(expected.token_logprobs), strict=True
    )
    return {
        "path": expected.path,
        "nodes": [
            [numbers[token], 0, round(own, DECIMALS), round(total, DECIMALS), 0]
            for token, own, total in steps
        ],
        "attention": expected.attention and [thousandths(row) for row in expected.attention],
    }


def _widths(columns: Sequence[Sequence[str]], expected: Sequence[str]) -> list[int]:
    steps = range(max(len(columns), len(expected)))
    tokens = [[*(columns[t] if t < len(columns) else ()), *expected[t : t + 1]] for t in steps]
    return [_PADDING + max(label_width(piece_label(token)) for token in set(ts)) for ts in tokens]


def _places(trees: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """The left edge and width of each column that any of the trees has."""
    steps = range(max(map(len, trees)))
    widths = [max(tree[t] for tree in trees if t < len(tree)) for t in steps]
    lefts = accumulate((width + _GAP for width in widths), initial=_ROOT_WIDTH + _GAP)
    return list(zip(lefts, widths, strict=False))


def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 13
    if character in "iljtfrI'’.,:;!·-/":
        return 4.4
    return 10.5 if character in "mwMW" else 8.2 if character.isupper() else 7
