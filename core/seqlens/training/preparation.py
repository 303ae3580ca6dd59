"""From a recipe and its corpus to an untrained model and the pairs to train it on."""

import numpy as np
import torch

from seqlens.errors import SeqlensError
from seqlens.model.checkpoint import Model
from seqlens.model.config import TrainingData
from seqlens.model.network import Seq2Seq
from seqlens.text.splits import Splits
from seqlens.text.subwords import Vocabulary
from seqlens.training.batches import EncodedPairs
from seqlens.training.recipe import Recipe


def prepare(recipe: Recipe, splits: Splits, corpus_name: str) -> tuple[Model, EncodedPairs]:
    """The same recipe and pairs always give the same vocabularies and initial weights."""
    if not splits.train:
        raise SeqlensError("The corpus has no pairs to train on.")
    source, target = (
        Vocabulary.learn([pair[side] for pair in splits.train], recipe.vocabulary)
        for side in (0, 1)
    )
    pairs = EncodedPairs.encode(splits.train, source, target).up_to(recipe.max_length)
    if not len(pairs):
        raise SeqlensError(
            f"Nothing is left to train on: all {len(splits.train):,} pairs are longer than "
            f"{recipe.max_length} tokens (max_length)."
        )
    torch.manual_seed(recipe.seed)
    network = Seq2Seq(recipe.architecture, len(source), len(target), recipe.dropout)
    data = TrainingData(
        corpus=corpus_name,
        languages=splits.languages,
        pairs=len(pairs),
        long_source=int(np.quantile(pairs.source.lengths - 1, 0.999, method="higher")),
        length_ratio=round(len(pairs.target.ids) / len(pairs.source.ids), 3),
        label_smoothing=recipe.label_smoothing,
    )
    return Model(network, source, target, data), pairs
