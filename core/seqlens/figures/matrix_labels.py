"""The labels of a user's own matrix: its tokens as words, or as the pieces of words."""

from collections.abc import Sequence
from dataclasses import replace

from seqlens.figures.attention.alignment import Unit
from seqlens.figures.matrices import AttentionMatrix
from seqlens.figures.wall.wall import Wall, wall_of_matrices
from seqlens.metrics.attention import pooled
from seqlens.text.marks import as_pieces
from seqlens.text.scripts import main_script
from seqlens.text.subwords import WORD_START
from seqlens.text.words import Word, group_words, piece_label

_UNSPACED = {"Chinese", "Japanese", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"}


def has_subwords(matrix: AttentionMatrix) -> bool:
    return bool(as_pieces(matrix.source_tokens) or as_pieces(matrix.target_tokens))


def labelled(matrix: AttentionMatrix, unit: Unit) -> AttentionMatrix:
    """The matrix by word or by subword. A word sums its pieces' columns and averages their rows."""
    if not has_subwords(matrix):
        return matrix
    source, target = _labels(matrix.source_tokens, unit), _labels(matrix.target_tokens, unit)
    return replace(
        matrix,
        source_tokens=tuple(word.text for word in source),
        target_tokens=tuple(word.text for word in target),
        weights=pooled(matrix.weights, target, source),
    )


def labelled_wall(matrices: Sequence[AttentionMatrix], unit: Unit) -> Wall:
    """A wall on which models share the row of a sentence, however each of them splits it."""
    wall = wall_of_matrices([_in_pieces(matrix) for matrix in matrices])
    tiles = [
        [tile._replace(matrix=tile.matrix and labelled(tile.matrix, unit)) for tile in row]
        for row in wall.tiles
    ]
    return replace(wall, tiles=tiles)


def _in_pieces(matrix: AttentionMatrix) -> AttentionMatrix:
    sides = matrix.source_tokens, matrix.target_tokens
    source, target = (tuple(as_pieces(tokens) or tokens) for tokens in sides)
    return replace(matrix, source_tokens=source, target_tokens=target)


def _labels(tokens: Sequence[str], unit: Unit) -> list[Word]:
    if not (pieces := as_pieces(tokens)):
        return [Word(token, n, n + 1) for n, token in enumerate(tokens)]
    if unit == "subword":
        return [Word(piece_label(piece), n, n + 1) for n, piece in enumerate(pieces)]
    # In a script without spaces, the whole sentence would be one word.
    return group_words([WORD_START * (main_script(p) in _UNSPACED) + p for p in pieces])
