"""Encoded pairs, and batches of similar length drawn from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seqlens.corpora.corpus import Pair
from seqlens.text.subwords import PAD, UNK, Vocabulary

Indices = NDArray[np.int64]
_CHUNK = 20_000  # sentences held as Python lists at a time


class Batch(NamedTuple):
    """The pairs of one update."""

    source: Tensor  # (batch, source), padded
    target: Tensor  # (batch, target), padded, ending in </s>

    def to(self, device: torch.device) -> "Batch":
        return Batch(self.source.to(device), self.target.to(device))


@dataclass(frozen=True)
class Sentences:
    """Many sentences as one array of token ids, since millions would not fit as Python lists."""

    ids: NDArray[np.int32]
    lengths: Indices

    @classmethod
    def encode(cls, vocabulary: Vocabulary, texts: Sequence[str]) -> "Sentences":
        ids = [np.empty(0, np.int32)]
        lengths: list[int] = []
        for start in range(0, len(texts), _CHUNK):
            encoded = vocabulary.encode_ids(texts[start : start + _CHUNK])
            ids.append(np.fromiter(chain.from_iterable(encoded), np.int32))
            lengths += map(len, encoded)
        return cls(np.concatenate(ids), np.array(lengths, np.int64))

    @cached_property
    def starts(self) -> Indices:
        return np.cumsum(self.lengths) - self.lengths

    def where(self, wanted: NDArray[np.bool_]) -> "Sentences":
        return Sentences(self.ids[np.repeat(wanted, self.lengths)], self.lengths[wanted])

    def padded(self, rows: Indices) -> Tensor:
        positions = np.arange(self.lengths[rows].max())
        ids = self.ids.take(self.starts[rows, None] + positions, mode="clip")
        return torch.from_numpy(np.where(positions < self.lengths[rows, None], ids, PAD)).long()

    def split_up(
        self, vocabulary: Vocabulary, rate: float, rng: np.random.Generator
    ) -> "Sentences":
        """Subword dropout: undo merges at random (after Provilkov et al. 2020).

        SentencePiece's own sampling cannot be seeded again, which resuming a run needs.
        """
        halves = np.zeros((len(vocabulary), 2), np.int32)
        for piece, parts in vocabulary.halves.items():
            halves[piece] = parts
        ids, fresh = self.ids, np.ones(len(self.ids), bool)
        owners = np.repeat(np.arange(len(self.lengths)), self.lengths)
        while (undone := fresh & (halves[ids, 0] > 0) & (rng.random(len(ids)) < rate)).any():
            parts_in_order = halves[ids[undone]].ravel()
            ids, owners, fresh = (np.repeat(array, 1 + undone) for array in (ids, owners, undone))
            ids[fresh] = parts_in_order
        return Sentences(ids, np.bincount(owners))


@dataclass(frozen=True)
class EncodedPairs:
    """Training pairs as token ids."""

    source: Sentences
    target: Sentences

    @classmethod
    def encode(
        cls, pairs: Sequence[Pair], source: Vocabulary, target: Vocabulary
    ) -> "EncodedPairs":
        return cls(
            Sentences.encode(source, [pair[0] for pair in pairs]),
            Sentences.encode(target, [pair[1] for pair in pairs]),
        )

    def __len__(self) -> int:
        return len(self.source.lengths)

    def up_to(self, max_length: int) -> "EncodedPairs":
        """The pairs with at most `max_length` tokens a side, not counting </s>."""
        wanted = np.maximum(self.source.lengths, self.target.lengths) <= max_length + 1
        return self._where(wanted)

    def writable(self) -> "EncodedPairs":
        """The pairs whose target is all known characters: the rest would teach writing <unk>."""
        owners = np.repeat(np.arange(len(self)), self.target.lengths)
        return self._where(np.bincount(owners[self.target.ids == UNK], minlength=len(self)) == 0)

    def _where(self, wanted: NDArray[np.bool_]) -> "EncodedPairs":
        return EncodedPairs(self.source.where(wanted), self.target.where(wanted))

    def batch(self, rows: Indices) -> Batch:
        return Batch(self.source.padded(rows), self.target.padded(rows))

    def plan(self, tokens: int, rng: np.random.Generator) -> list[Indices]:
        """Every pair once, in shuffled batches of about `tokens` target tokens."""
        source, target = self.source.lengths, self.target.lengths
        # Source lengths rise and fall in turn, so that a batch across two target lengths is even.
        order = np.lexsort((rng.random(len(self)), np.where(target % 2, source, -source), target))
        cost = np.maximum(target, source // 2)[order]  # a long source must not swell a batch
        numbers = (np.cumsum(cost) - 1) // tokens
        batches = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
        return [batches[i] for i in rng.permutation(len(batches))]
