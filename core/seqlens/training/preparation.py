"""Making the model that a run starts from, and the pairs that it trains on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from seqlens.corpora.mixtures import Part
from seqlens.corpora.splits import Splits
from seqlens.errors import SeqlensError
from seqlens.model.config import TrainingData
from seqlens.model.trained import TrainedModel, assemble
from seqlens.model.twins import LiveWeights
from seqlens.networks.building import Network, new_network
from seqlens.text.questions import learn_cues
from seqlens.text.subwords import Vocabulary
from seqlens.text.tidying import Tidying
from seqlens.text.truecasing import CaseTable
from seqlens.text.word_counts import WordCounts
from seqlens.training.batches import EncodedPairs
from seqlens.training.inheritance import inherit_vocabularies, inherit_weights
from seqlens.training.recipe import Recipe

_SHORT = 12  # words; people type few longer sentences without their final mark


def prepare(
    recipe: Recipe,
    splits: Splits,
    corpus_name: str,
    parent: TrainedModel | None = None,
    parts: Sequence[Part] = (),
) -> tuple[TrainedModel, EncodedPairs]:
    """A model to start from, and its pairs. The same recipe and pairs always give the same.

    `parts` are the corpora that make up `splits`, where it is a mixture.
    """
    if not splits.train:
        raise SeqlensError("The corpus has no pairs to train on.")
    if parent:
        source, target = inherit_vocabularies(parent, recipe, parts or [Part(corpus_name, splits)])
    else:
        source, target = _vocabularies(recipe, splits)
    pairs = EncodedPairs.encode(splits.train, source, target).writable().up_to(recipe.max_length)
    if not len(pairs):
        raise SeqlensError(
            f"Nothing is left to train on: all {len(splits.train):,} pairs are longer than "
            f"{recipe.max_length} tokens (max_length)."
        )
    network = initial_network(recipe, source, target)
    data = TrainingData(
        corpus=corpus_name,
        languages=splits.languages,
        pairs=len(pairs),
        long_source=int(np.quantile(pairs.source.lengths - 1, 0.999, method="higher")),
        length_ratio=round(len(pairs.target.ids) / len(pairs.source.ids), 3),
        label_smoothing=recipe.label_smoothing,
        writes_bytes=bool(target.byte_ids)
        and (recipe.augment.emoji > 0 or bool(np.isin(pairs.target.ids, [*target.byte_ids]).any())),
    )
    if parent:
        inherit_weights(network, parent, source, target)
        data = _inherit(data, parent.data).replace(parent=_without_path(recipe.init_from or ""))
    return assemble(recipe.architecture, LiveWeights(network), source, target, data), pairs


def initial_network(recipe: Recipe, source: Vocabulary, target: Vocabulary) -> Network:
    """The random weights that the recipe's seed gives."""
    torch.manual_seed(recipe.seed)
    return new_network(recipe.architecture, len(source), len(target), recipe.dropout)


def learn_tidying(parts: Sequence[Part], parent: TrainedModel | None = None) -> Tidying:
    """How the model is to tidy sentences.

    The first corpus sets the habits. The others, and a parent, add the words that it lacks.
    """
    tidying = Tidying.learn(parts[0].splits.train)
    for part in parts[1:]:
        tidying = tidying.with_words(CaseTable.learn(source for source, _ in part.splits.train))
    cues = tidying.source.question_cues
    if len(parts) > 1:
        sources = [source for part in parts for source, _ in part.splits.train]
        cues = cues and learn_cues([source for source in sources if source.count(" ") < _SHORT])
        # From all corpora at once: in one of titles alone, "Are You" would pass for a name.
        whole = CaseTable.learn(sources)
        cases = tidying.source.cases.replace(phrases=whole.phrases, name_cues=whole.name_cues)
        tidying = tidying.replace(source=tidying.source.replace(cases=cases))
    if parent and parent.tidying:
        cues = parent.tidying.source.question_cues | cues
        tidying = tidying.with_words(parent.tidying.source.cases)
    return tidying.replace(source=tidying.source.replace(question_cues=cues))


def count_words(splits: Splits, parent: TrainedModel | None = None) -> WordCounts | None:
    """How often each source word occurs in training, the parent's included.

    It is None under a parent without counts, since a word that it knows would be called unseen.
    """
    if parent and not parent.counts:
        return None
    counts = WordCounts.learn(source for source, _ in splits.train)
    return counts.joined(parent.counts) if parent and parent.counts else counts


def _vocabularies(recipe: Recipe, splits: Splits) -> list[Vocabulary]:
    sides = zip(*splits.train, strict=True)
    size, byte_fallback = recipe.vocabulary, recipe.byte_fallback
    return [Vocabulary.learn(sentences, size, byte_fallback=byte_fallback) for sentences in sides]


def _inherit(data: TrainingData, parent: TrainingData) -> TrainingData:
    return data.replace(
        languages=data.languages if all(data.languages) else parent.languages,
        long_source=max(data.long_source, parent.long_source),
        writes_bytes=data.writes_bytes or parent.writes_bytes,
    )


def _without_path(model: str) -> str:
    """A model's name without its folders, which those who are given it need not learn."""
    path = Path(model)
    return model if path.parent == Path("study") else path.name or "another model"
