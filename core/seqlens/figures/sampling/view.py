"""The data of the view `sampling`: one step's distribution, and the draws as a tree."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from seqlens.figures.sampling.captions import CAPTIONS
from seqlens.search.next_token import NextToken, prefix_counts
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.byte_pieces import token_after
from seqlens.text.subwords import END
from seqlens.text.words import group_words, piece_label

ROWS = 10  # outputs in the folded tree, and tokens with a bar of their own
_EXACT = 200  # tokens. The log-probabilities of the rest are rounded, so that many share one


def sampling_data(
    trace: Trace,
    step: NextToken,
    beam: Hypothesis | None = None,
    *,
    glosses: Mapping[str, str] | None = None,
    language: str = "en",
    is_live: bool = True,
) -> dict[str, Any]:
    """What sampling.js draws. `beam` is beam search's choice, and `glosses` are English by text.

    A live view sends "change", with the settings and the prefix that it wants to be shown anew.
    """
    assert trace.sampling, "the trace must come from Translator.sample"
    return {
        "settings": trace.sampling.model_dump(),
        "step": _step(trace, step),
        "tree": _tree(trace, beam, glosses or {}),
        "rows": ROWS,
        "words": CAPTIONS[language],
        "isLive": is_live,
    }


def commonest(trace: Trace, beam: Hypothesis | None = None) -> list[Hypothesis]:
    """The distinct outputs in the order in which the tree admits them. Beam search's is first."""
    counts = Counter(h.ids for h in trace.hypotheses)
    drawn = sorted(trace.hypotheses, key=lambda h: (-counts[h.ids], -h.logprob))
    return list({h.ids: h for h in ([beam, *drawn] if beam else drawn)}.values())


def _step(trace: Trace, step: NextToken) -> dict[str, Any]:
    """The whole distribution, so that the browser can reshape it while a slider is dragged."""
    order = np.argsort(-step.logprobs, kind="stable")[: np.isfinite(step.logprobs).sum()]
    logprobs, pieces = step.logprobs[order], step.target.pieces
    tail, sizes = np.unique(logprobs[_EXACT:].round(3), return_counts=True)
    before = [pieces[i] for i in step.prefix]
    return {
        "prefix": step.prefix,
        "text": step.target.decode(step.prefix),
        "looksAt": _word_in_view(trace, step),
        "labels": [piece_label(token_after(before, pieces[i])) for i in order[:ROWS]],
        "logprobs": [*logprobs[:_EXACT].round(7).tolist(), *tail[::-1].tolist()],
        "sizes": [1] * len(logprobs[:_EXACT]) + sizes[::-1].tolist(),
    }


def _word_in_view(trace: Trace, step: NextToken) -> str | None:
    """The source word that has the most attention, unless that is the end token."""
    if (weights := step.attention) is None:
        return None
    word = max(group_words(trace.source_tokens), key=lambda w: weights[w.start : w.stop].sum())
    return None if word.text == END else word.text


def _tree(trace: Trace, beam: Hypothesis | None, glosses: Mapping[str, str]) -> list[Any]:
    """A node for each prefix, after its parent. `rank` is that of the first output through it."""
    counts = prefix_counts(trace)
    places: dict[tuple[int, ...], int] = {}
    nodes: list[dict[str, Any]] = []
    for rank, output in enumerate(commonest(trace, beam)):
        for length, token in enumerate(output.tokens, 1):
            if (ids := output.ids[:length]) not in places:
                places[ids] = len(nodes)
                known = {"id": ids[-1], "label": piece_label(token), "count": counts[ids]}
                nodes.append(known | {"parent": places.get(ids[:-1], -1), "rank": rank})
        nodes[places[output.ids]]["output"] = {
            "gloss": glosses.get(output.text),
            "finished": output.finished,
            "isBeam": beam is not None and rank == 0,
        }
    return nodes
