"""Released search functions, in terms of today's. Each docstring is its warning's advice."""

from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor

from seqlens.analysis import spellings
from seqlens.model import protocols
from seqlens.model.protocols import Ids, Prediction
from seqlens.model.recurrent.attention import Memory
from seqlens.model.recurrent.decoder import State
from seqlens.model.recurrent.network import Seq2Seq
from seqlens.model.recurrent.stepping import Stepping, even_attention
from seqlens.search import backtracking, forced_decoding
from seqlens.search.beam_search import History
from seqlens.search.beam_search import beam_search as search_with_beam
from seqlens.search.exhaustive_search import exhaustive_search as search_all
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.subwords import Encoding, Pieces


class Searchable(Protocol):
    """Use seqlens.model.protocols.StepModel."""

    @property
    def device(self) -> torch.device: ...

    def encode(self, source: Tensor) -> tuple[Memory, State]: ...

    def predict(
        self, tokens: Tensor, state: State, memory: Memory, weights: Tensor | None = None
    ) -> Prediction: ...


class _Steps(Stepping):
    def __init__(self, network: Searchable) -> None:
        self.network = network

    @property
    def device(self) -> torch.device:
        return self.network.device

    def encode(self, source: Tensor) -> tuple[Memory, State]:
        return self.network.encode(source)

    def predict(
        self, tokens: Tensor, state: State, memory: Memory, weights: Tensor | None = None
    ) -> Prediction:
        logprobs, state, attention = self.network.predict(tokens, state, memory, weights)
        return Prediction(logprobs.clone(), state, attention)


def beam_search(
    network: Searchable,
    sources: Sequence[Ids],
    limits: Sequence[int],
    beam: int,
    *,
    record: bool = False,
    steering: Steering | None = None,
) -> list[History]:
    """Use seqlens.search.beam_search.beam_search, which also takes the tokenizer."""
    return search_with_beam(
        _Steps(network), Pieces([]), sources, limits, beam, record=record, steering=steering
    )


def proposals(logprobs: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Use seqlens.model.protocols.proposals, which also takes the banned ids."""
    return protocols.proposals(logprobs.clone(), count, Pieces.banned_ids)


def imposed_weights(steering: Steering, step: int, memory: Memory) -> Tensor | None:
    """Use seqlens.model.recurrent.stepping.even_attention."""
    return even_attention(steering.positions_at(step), memory)


def build_trace(
    source: str,
    encoding: Encoding,
    history: History,
    pieces: Sequence[str],
    settings: SearchSettings,
    *,
    record: bool,
    steering: Steering | None = None,
) -> Trace:
    """Use seqlens.search.backtracking.build_trace, which takes the tokenizer."""
    return backtracking.build_trace(
        source, encoding, history, Pieces(pieces), settings, record=record, steering=steering
    )


def force(network: Seq2Seq, source: Ids, target: Encoding, settings: SearchSettings) -> Hypothesis:
    """Use Translator.force."""
    spelt = dict(zip(*target, strict=True))
    pieces = Pieces([spelt.get(i, "") for i in range(max(target.ids) + 1)])
    return forced_decoding.force(network, pieces, source, target, settings)


def exhaustive_search(
    network: Searchable, source: Ids, pieces: Sequence[str], settings: SearchSettings
) -> list[Hypothesis]:
    """Use seqlens.search.exhaustive_search.exhaustive_search, which takes the tokenizer."""
    return search_all(_Steps(network), Pieces(pieces), source, settings)


def likely_spellings(
    network: Searchable, source: Ids, pieces: Sequence[str], text: str, limit: int
) -> list[tuple[float, tuple[int, ...]]]:
    """Use seqlens.analysis.spellings.likely_spellings, which takes the tokenizer."""
    return spellings.likely_spellings(_Steps(network), Pieces(pieces), source, text, limit)
