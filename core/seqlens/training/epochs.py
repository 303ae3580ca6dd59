"""What each epoch trains on: the run's corpus, its share of the mixed ones, and augmentation."""

from collections.abc import Sequence
from random import Random

import numpy as np

from seqlens.corpora.augmentation import Augmenter
from seqlens.corpora.corpus import Pair
from seqlens.corpora.mixtures import Part, held_out_keys
from seqlens.corpora.splits import key
from seqlens.text.subwords import Vocabulary
from seqlens.training.batches import EncodedPairs
from seqlens.training.recipe import Recipe


class Mixture:
    """The pairs of each epoch. They depend only on the seed and its number, so runs resume."""

    def __init__(
        self, recipe: Recipe, parts: Sequence[Part], source: Vocabulary, target: Vocabulary
    ) -> None:
        self.recipe, self.parts, self.source, self.target = recipe, parts, source, target
        self._held_out = held_out_keys(parts)
        pairs = [pair for part in parts for pair in part.splits.train]
        self._augmenter = Augmenter(recipe.augment, pairs, parts[0].splits.languages, self._spells)

    def pairs(self, epoch: int) -> list[Pair]:
        rng = Random(f"{self.recipe.seed}/{epoch}")
        drawn = [pair for part in self.parts for pair in self._share(part, epoch)]
        varied = [self._vary(pair, rng) for pair in drawn]
        return varied + list(filter(self._is_free, self._augmenter.lone_pairs(len(drawn), rng)))

    def encoded(self, epoch: int) -> EncodedPairs:
        pairs = EncodedPairs.encode(self.pairs(epoch), self.source, self.target)
        return pairs.writable().up_to(self.recipe.max_length)

    def _share(self, part: Part, epoch: int) -> list[Pair]:
        """One epoch's pairs of a corpus. No pair comes twice before all have come once."""
        pairs = part.splits.train
        order = np.random.default_rng(self.recipe.seed).permutation(len(pairs))
        start, stop = (round(n * part.weight * len(pairs)) for n in (epoch, epoch + 1))
        return [pairs[i] for i in order.take(np.arange(start, stop), mode="wrap")]

    def _vary(self, pair: Pair, rng: Random) -> Pair:
        varied = self._augmenter.vary(pair, rng)
        return varied if varied == pair or self._is_free(varied) else pair

    def _is_free(self, pair: Pair) -> bool:
        """Whether neither side is a held-out sentence, which augmentation could make by chance."""
        return self._held_out.isdisjoint(map(key, pair))

    def _spells(self, pair: Pair) -> bool:
        """Whether the vocabularies can take a pair. Bytes are copied, but never translated."""
        knows = Vocabulary.spells if pair[0] == pair[1] else Vocabulary.has_pieces_for
        return knows(self.source, pair[0]) and knows(self.target, pair[1])
