"""The ways in which subword pieces can spell one text, and which of them a model prefers."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from seqlens.model.decoder import select_rows
from seqlens.model.network import pad
from seqlens.search.beam import Searchable
from seqlens.text.subwords import BOS, EOS, SPECIAL_COUNT, WORD_START

_KEPT = 32  # partial spellings a step; nearly all the probability is in the first few


class _Partial(NamedTuple):
    total: float
    ids: tuple[int, ...]
    position: int  # characters spelt
    parent: int


@torch.inference_mode()
def likely_spellings(
    network: Searchable, source: Sequence[int], pieces: Sequence[str], text: str, limit: int
) -> list[tuple[float, tuple[int, ...]]]:
    """The log-probability and ids of outputs of up to `limit` tokens that read as `text`.

    The tokenizer gives one split, but a search may write "voit ·ure" as well as "voiture".
    """
    moves = _moves(pieces, text)
    memory, state = network.encode(pad([source], network.device))
    live, found = [_Partial(0.0, (), 1, 0)], []
    while live and len(live[0].ids) < limit:
        last = [partial.ids[-1] if partial.ids else BOS for partial in live]
        prediction = network.predict(pad([last], network.device), state, memory)
        logprobs = prediction.logprobs[0].cpu().numpy()
        longer = [
            _Partial(partial.total + logprobs.item(row, token), (*partial.ids, token), stop, row)
            for row, partial in enumerate(live)
            for token, stop in moves[partial.position]
        ]
        found += [(partial.total, partial.ids) for partial in longer if partial.ids[-1] == EOS]
        live = sorted((p for p in longer if p.ids[-1] != EOS), reverse=True)[:_KEPT]
        rows = torch.tensor([p.parent for p in live], dtype=torch.long, device=network.device)
        state = select_rows(prediction.state, rows)
    return found


def _moves(pieces: Sequence[str], text: str) -> list[list[tuple[int, int]]]:
    """For each position in "▁the▁text▁", the tokens that can come next and where they lead."""
    spelt = WORD_START + text.replace(" ", WORD_START) + WORD_START
    ids = {piece: i for i, piece in enumerate(pieces) if i >= SPECIAL_COUNT}
    longest = max(map(len, ids))
    moves: list[list[tuple[int, int]]] = [[]]
    for position in range(1, len(spelt) + 1):
        # Spaces collapse when pieces are joined, so a piece may repeat the space just written.
        starts = [position, position - 1] if spelt[position - 1] == WORD_START else [position]
        stops = range(position, min(len(spelt), position + longest) + 1)
        spans = [(spelt[start:stop], stop) for start in starts for stop in stops]
        moves.append([(ids[piece], stop) for piece, stop in spans if piece in ids])
    for position in (len(spelt) - 1, len(spelt)):
        moves[position].append((EOS, position))
    return moves
