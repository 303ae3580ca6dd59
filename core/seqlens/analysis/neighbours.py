"""What a vector means: the words whose vectors point the same way, and a flat map of them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from seqlens.corpora.phrasebook import read_lines
from seqlens.corpora.tasks import TASKS
from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.protocols import TranslationModel
from seqlens.model.trained import TrainedModel, as_trained
from seqlens.text.subwords import WORD_START
from seqlens.text.word_counts import RARE

Side = Literal["encoder", "decoder"]

PHRASEBOOK_LANGUAGES = "en", "fr", "ko"
_SHORT = 2  # letters; the counts take the ends of "we're" and "it's" for words


class Neighbour(NamedTuple):
    """A word near a vector. A cosine of 1 is the same direction, and one of 0 is no relation."""

    id: int
    word: str
    cosine: float


class WordMap(NamedTuple):
    """A token's nearest words, with their places on a map."""

    neighbours: list[Neighbour]
    coordinates: Array  # of the token itself, and then of each neighbour


def embedding_table(model: TranslationModel, side: Side = "encoder") -> Array:
    """(vocabulary, width): the embedding of each source token, or of each target token."""
    return as_trained(model).weights[f"{side}.embedding.weight"]


def nearest_words(
    model: TranslationModel, token: int, count: int = 8, side: Side = "encoder"
) -> list[Neighbour]:
    """The whole words whose embeddings are nearest to that of `token`, nearest first.

    Each word comes once, whatever its case, and the token's own word does not come at all.
    """
    own, table = as_trained(model), embedding_table(model, side)
    pieces = (own.source if side == "encoder" else own.target).pieces
    if not 0 <= token < len(pieces):
        raise SeqlensError(f"This model has no token numbered {token}.")
    ids, directions = _whole_words(own, side)
    cosines = directions @ unit(table[token])
    found: dict[str, Neighbour] = {}
    for place in np.argsort(-cosines):
        if len(found) == count:
            break
        piece = pieces[ids[place]]
        if piece.casefold() != pieces[token].casefold():
            neighbour = Neighbour(int(ids[place]), piece[1:], float(cosines[place]))
            found.setdefault(piece.casefold(), neighbour)
    return list(found.values())


def word_map(model: TranslationModel, token: int, side: Side = "encoder") -> WordMap:
    neighbours = nearest_words(model, token, side=side)
    vectors = embedding_table(model, side)[[token, *(neighbour.id for neighbour in neighbours)]]
    return WordMap(neighbours, map_coordinates(vectors))


def map_coordinates(vectors: Array | Sequence[Array]) -> Array:
    """(vectors, 2): the first two principal components of their directions, within ±1."""
    centred = unit(np.asarray(vectors))
    centred = centred - centred.mean(0)
    spreads, axes = np.linalg.eigh(centred @ centred.T)
    flat = np.zeros((len(centred), 2))
    flat[:, : len(centred)] = (axes * np.sqrt(spreads.clip(0)))[:, :-3:-1]
    # An axis has no sign of its own. Fixing it gives the same map on every machine.
    flat *= np.where(flat[0] > 0, -1, 1)
    scaled: Array = flat / max(np.abs(flat).max(), 1e-3)
    return scaled


def unit(vectors: Array) -> Array:
    """Each vector at a length of 1, so that a dot product is a cosine."""
    directions: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
    return directions


@lru_cache(maxsize=4)
def _whole_words(model: TrainedModel, side: Side) -> tuple[Array, Array]:
    """The ids of the pieces that are words, and their embeddings' directions."""
    pieces = (model.source if side == "encoder" else model.target).pieces
    language = model.data.languages[side == "decoder"]
    is_listed = language in PHRASEBOOK_LANGUAGES and model.data.corpus not in TASKS

    def is_word(text: str) -> bool:
        """A piece such as "▁bicy" begins a word, but is none."""
        if side == "encoder" and model.counts and len(text) > _SHORT:
            return (model.counts.count(text) or 0) >= RARE
        return not is_listed or text.casefold() in _phrasebook_words(language)

    starts = ((i, piece[1:]) for i, piece in enumerate(pieces) if piece.startswith(WORD_START))
    ids = [i for i, text in starts if text.isalpha() and is_word(text)]
    return np.array(ids, int), unit(embedding_table(model, side)[ids])


@cache
def _phrasebook_words(language: str) -> frozenset[str]:
    text = " ".join(line[language] for line in read_lines("train")).casefold()
    return frozenset(word.strip('.,!?"') for word in set(text.split()))
