"""The data of a wall of heatmaps, from traces or from a user's own matrices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from seqlens.evaluation.side_by_side import Attempt, check_size
from seqlens.figures.attention.alignment import Unit, attention_grid
from seqlens.figures.matrices import AttentionMatrix, matrices_json
from seqlens.search.trace import Trace
from seqlens.text.differences import marked_against
from seqlens.text.subwords import WORD_START, join_tokens

Marking = Literal["models", "sentences"]

_NO_ATTENTION = "It has no attention, so no heatmap."
_UNNAMED = "Your model"


class Tile(NamedTuple):
    """One model on one sentence."""

    text: str = ""
    matrix: AttentionMatrix | None = None
    note: str = ""
    language: str = ""


@dataclass(frozen=True)
class Wall:
    """A row of tiles for each sentence, with one under each heading."""

    headings: Sequence[str]
    sentences: Sequence[str]
    tiles: Sequence[Sequence[Tile]]
    marking: Marking = "models"
    remarks: Sequence[str] = ()  # none, or one for each row: its score and all its references

    def remark(self, row: int) -> str:
        """What stands beside the row's sentence, on screen and on paper."""
        return self.remarks[row] if self.remarks else ""

    def marked_words(self, row: int, column: int) -> list[tuple[str, bool]]:
        """A tile's words, each with whether it differs from the tiles that it is compared with.

        Those are the other models of its language, or else the sentence above it or below it.
        """
        own = self.tiles[row][column]
        if self.marking == "models":
            others = [t for t in self.tiles[row] if len({own.language, t.language} - {""}) < 2]
        else:
            neighbour = row - 1 if row else min(1, len(self.tiles) - 1)
            others = [self.tiles[neighbour][column]]
        return marked_against(own.text, [t.text for t in others if t.text])

    @property
    def matrices(self) -> list[AttentionMatrix]:
        return [
            replace(tile.matrix, model=heading, source=sentence)
            for sentence, row in zip(self.sentences, self.tiles, strict=True)
            for heading, tile in zip(self.headings, row, strict=True)
            if tile.matrix
        ]


def wall_of_attempts(
    headings: Sequence[str],
    sentences: Sequence[str],
    columns: Sequence[Sequence[Attempt]],
    unit: Unit = "word",
) -> Wall:
    tiles = [[_tile(attempt, unit) for attempt in row] for row in zip(*columns, strict=True)]
    return Wall(headings, sentences, tiles)


def wall_of_matrices(matrices: Sequence[AttentionMatrix]) -> Wall:
    """A wall with a row for each source among the matrices, and a column for each model."""
    headings = list(dict.fromkeys(matrix.model or _UNNAMED for matrix in matrices))
    rows: list[tuple[str, dict[str, Tile]]] = []
    by_source: dict[str, list[dict[str, Tile]]] = {}
    for matrix in matrices:
        source, model = matrix.source or _joined(matrix.source_tokens), matrix.model or _UNNAMED
        own = by_source.setdefault(source, [])
        if not own or model in own[-1]:  # a model's second matrix of a source starts a new row
            own.append({})
            rows.append((source, own[-1]))
        own[-1][model] = Tile(_joined(matrix.target_tokens), matrix)
    check_size(len(rows), len(headings))
    tiles = [[row.get(heading, Tile()) for heading in headings] for _, row in rows]
    return Wall(headings, [source for source, _ in rows], tiles)


def matrix_of(trace: Trace, unit: Unit = "word") -> AttentionMatrix | None:
    grid = attention_grid(trace, unit=unit)
    labels = tuple(grid.source_labels), tuple(word.text for word in grid.target)
    return AttentionMatrix(*labels, grid.weights) if grid.weights else None


def wall_data(wall: Wall) -> dict[str, Any]:
    """What wall.js draws."""
    rows = [
        {
            "sentence": sentence,
            "remark": wall.remark(r),
            "tiles": [_tile_data(wall, r, c) for c in range(len(wall.headings))],
        }
        for r, sentence in enumerate(wall.sentences)
    ]
    return {"headings": wall.headings, "rows": rows}


def wall_json(wall: Wall) -> str:
    return matrices_json(wall.matrices)


def _tile(attempt: Attempt, unit: Unit) -> Tile:
    trace, notes, language = attempt
    if trace is None:
        return Tile(note=" ".join(notes))
    matrix = matrix_of(trace, unit)
    read = [f"Read as “{trace.source}”"] * trace.was_tidied
    return Tile(
        trace.text, matrix, " ".join([*read, *notes, *[_NO_ATTENTION] * (not matrix)]), language
    )


def _tile_data(wall: Wall, row: int, column: int) -> dict[str, Any]:
    _, matrix, note, _ = wall.tiles[row][column]
    picture = matrix and {
        "columns": matrix.source_tokens,
        "rows": matrix.target_tokens,
        "values": [[round(weight, 3) for weight in weights] for weights in matrix.weights],
        "alt": f"Attention of {wall.headings[column]}",
    }
    return {"words": wall.marked_words(row, column), "note": note, "matrix": picture}


def _joined(tokens: Sequence[str]) -> str:
    """The tokens as a sentence. Tokens that do not mark where words begin are taken as words."""
    has_marks = any(token.startswith(WORD_START) for token in tokens)
    return join_tokens(
        tokens if has_marks else [*(f"{token} " for token in tokens[:-1]), tokens[-1]]
    )
