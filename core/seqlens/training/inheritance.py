"""What a run takes over from its parent: the vocabularies, grown if asked, and the weights."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from seqlens.corpora.mixtures import Part
from seqlens.model.trained import TrainedModel
from seqlens.networks.building import Network
from seqlens.text.byte_pieces import BYTES
from seqlens.text.growing import grow
from seqlens.text.scripts import main_script
from seqlens.text.subwords import SPECIAL_COUNT, Vocabulary
from seqlens.training.recipe import Recipe

_SAMPLE = 500  # sentences that tell a side's script


def inherit_vocabularies(
    parent: TrainedModel, recipe: Recipe, parts: Sequence[Part]
) -> list[Vocabulary]:
    """The parent's own, unless the recipe asks for more pieces than they have."""
    olds = [parent.source, parent.target]
    if recipe.vocabulary <= max(old.size for old in olds):
        return olds
    return [_larger(old, recipe.vocabulary, parts, side) for side, old in enumerate(olds)]


def extends(new: Vocabulary, old: Vocabulary) -> bool:
    """Whether every old piece has kept its id."""
    return new.pieces[: len(old)] == old.pieces


def inherit_weights(
    network: Network, parent: TrainedModel, source: Vocabulary, target: Vocabulary
) -> None:
    """Give `network` the parent's weights. A piece with no known parts keeps its random row."""
    weights, fresh = parent.twin.state_dict(), network.state_dict()
    for name, old, new in (
        ("encoder.embedding.weight", parent.source, source),
        ("decoder.embedding.weight", parent.target, target),
        ("decoder.output_bias", parent.target, target),
    ):
        weights[name] = _rows(weights[name], fresh[name], _spellings(new, old))
    network.load_state_dict(weights)


def _larger(old: Vocabulary, size: int, parts: Sequence[Part], side: int) -> Vocabulary:
    """`old` grown, or a new vocabulary where the text is in another script."""
    sentences = [pair[side] for part in parts for pair in part.splits.train]
    script = main_script("".join(sentences[:: len(sentences) // _SAMPLE + 1]))
    if script != main_script("".join(p for p in old.pieces[SPECIAL_COUNT:] if p not in BYTES)):
        return Vocabulary.learn(sentences, size, byte_fallback=True)
    words: dict[str, float] = {}
    for part in parts:
        counts = Counter(word for pair in part.splits.train for word in pair[side].split())
        for word, count in counts.items():
            words[word] = words.get(word, 0) + part.weight * count
    return grow(old, words, size)


def _spellings(new: Vocabulary, old: Vocabulary) -> list[list[int]]:
    """For each new piece, the old pieces that spell it; none if they cannot."""
    known = {piece: i for i, piece in enumerate(old.pieces)}

    def spell(i: int) -> list[int]:
        if new.pieces[i] in known:
            return [known[new.pieces[i]]]
        halves = [spell(half) for half in new.halves.get(i, ())]
        return [*halves[0], *halves[1]] if halves and all(halves) else []

    return [spell(i) for i in range(len(new))]


def _rows(old: Tensor, fresh: Tensor, spellings: list[list[int]]) -> Tensor:
    """A new piece's row is the mean of its parts' rows."""
    if old.dim() == 2:
        fresh = fresh * (old[SPECIAL_COUNT:].std() / fresh.std())
    return torch.stack([old[ids].mean(0) if ids else fresh[i] for i, ids in enumerate(spellings)])
