"""The ways in which subword pieces can spell one text, and which of them a model prefers."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from seqlens.model.protocols import Ids, StepModel, Tokenizer
from seqlens.text.byte_pieces import BYTES
from seqlens.text.subwords import WORD_START

_BEAM_WIDTH = 32  # partial spellings a step; nearly all the probability is in the first few

Fold = Callable[[str], str]  # makes texts equal that are to count as the same


class _Partial(NamedTuple):
    """A spelling of the text's beginning."""

    total: float
    ids: tuple[int, ...]
    position: int  # bytes spelt
    parent: int


def likely_spellings(
    network: StepModel, target: Tokenizer, source: Ids, text: str, limit: int, fold: Fold = str
) -> list[tuple[float, tuple[int, ...]]]:
    """The log-probability and ids of outputs of up to `limit` tokens that read as `text`.

    The tokenizer gives one split, but a search may write "voit ·ure" as well as "voiture".
    """
    moves, end = _next_pieces(target, text, fold), target.end_id
    state = network.begin([source])
    live, found = [_Partial(0.0, (), 1, 0)], []
    while live and len(live[0].ids) < limit:
        last = [partial.ids[-1] if partial.ids else target.start_id for partial in live]
        prediction = network.step(np.array([last]), state)
        logprobs = prediction.logprobs[0]
        longer = [
            _Partial(partial.total + logprobs.item(row, token), (*partial.ids, token), stop, row)
            for row, partial in enumerate(live)
            for token, stop in moves[partial.position]
        ]
        found += [(partial.total, partial.ids) for partial in longer if partial.ids[-1] == end]
        live = sorted((p for p in longer if p.ids[-1] != end), reverse=True)[:_BEAM_WIDTH]
        state = prediction.state.select(np.array([p.parent for p in live], np.int64))
    return found


def _next_pieces(target: Tokenizer, text: str, fold: Fold) -> list[list[tuple[int, int]]]:
    """For each byte of " the text ", the tokens that can come next and where they lead."""
    spelt = f" {fold(text)} ".encode()
    special, ids = {*target.banned_ids, target.end_id}, defaultdict(list)
    for i, piece in enumerate(target.pieces):
        if i not in special:
            ids[BYTES.get(piece) or fold(piece).replace(WORD_START, " ").encode()].append(i)
    longest = max(map(len, ids))
    moves: list[list[tuple[int, int]]] = [[]]
    for position in range(1, len(spelt) + 1):
        # Spaces collapse when pieces are joined, so a piece may repeat the space just written.
        starts = [position, position - 1] if spelt[position - 1] == ord(" ") else [position]
        stops = range(position, min(len(spelt), position + longest) + 1)
        spans = [(spelt[start:stop], stop) for start in starts for stop in stops if start < stop]
        moves.append([(i, stop) for piece, stop in spans for i in ids.get(piece, ())])
    for position in (len(spelt) - 1, len(spelt)):
        moves[position].append((target.end_id, position))
    return moves
