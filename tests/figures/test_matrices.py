"""Other people's attention, and the wall that shows it."""

import json

import numpy as np
import pytest
import torch

import seqlens
from seqlens.errors import SeqlensError
from seqlens.figures.matrices import read_matrices
from seqlens.figures.wall.wall import Tile, Wall, wall_json, wall_of_matrices

SOURCE, TARGET = ["a", "<b>", "c"], ["x", "x"]
WEIGHTS = np.array([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]])


@pytest.mark.parametrize(
    "weights",
    [
        WEIGHTS,
        WEIGHTS.tolist(),
        torch.tensor(WEIGHTS[None], requires_grad=True),
        list(torch.tensor(WEIGHTS[:, None])),
    ],
)
def test_weights_are_taken_as_students_hold_them(weights):
    matrix = seqlens.heatmap(SOURCE, TARGET, weights)
    assert np.array(matrix.weights) == pytest.approx(WEIGHTS)
    assert "<b>&lt;b&gt;</b>" in matrix._repr_html_()


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (WEIGHTS.T, "transposed"),
        (WEIGHTS[:, :2], "start or end token"),
        (np.stack([WEIGHTS] * 4), "head"),
        (np.pad(WEIGHTS, (0, 5)), "padding"),
        (WEIGHTS / WEIGHTS.sum(0), "wrong axis"),
        (np.log(WEIGHTS), "take exp"),
        (WEIGHTS - 0.3, "softmax of each row"),
        (WEIGHTS * 100, "divide by 100"),
        (WEIGHTS * 8, "8 heads"),
        (WEIGHTS * 0.8, "cut off"),
        (WEIGHTS * 1.11, "dropout"),
        (WEIGHTS * np.nan, "not finite"),
        ([[1], [0.5, 0.5]], "equal length"),
    ],
)
def test_a_wrong_matrix_gets_its_likely_cause(weights, cause):
    with pytest.raises(SeqlensError, match=cause):
        seqlens.heatmap(SOURCE, TARGET, weights)


def entry(model, source=SOURCE):
    return {
        "model": model,
        "source_tokens": source,
        "target_tokens": TARGET,
        "weights": WEIGHTS.tolist(),
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_makes_a_wall_that_saves_as_the_same_file(encoding):
    entries = [entry("rnn"), entry("gru"), entry("gru", ["물", "b", "c"]), entry("rnn")]
    wall = wall_of_matrices(read_matrices("m.json", json.dumps(entries).encode(encoding)))
    assert (wall.headings, wall.sentences) == (["rnn", "gru"], ["a <b> c", "물 b c", "a <b> c"])
    assert [[bool(tile.matrix) for tile in row] for row in wall.tiles] == [[1, 1], [0, 1], [1, 0]]
    assert (
        wall_of_matrices(read_matrices("m.json", wall_json(wall).encode())).matrices
        == wall.matrices
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "holds no matrices"),
        ('{"weights": [[1]]}', "must be an object with source_tokens"),
        (json.dumps([entry("a"), entry("a", ["a"])]), "Matrix 2 of m.json: The weights have"),
        (json.dumps([entry(str(n)) for n in range(7)]), "6 models at most"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(content, message):
    with pytest.raises(SeqlensError, match=message):
        wall_of_matrices(read_matrices("m.json", content.encode()))


def test_words_are_marked_only_against_their_own_language():
    row = [
        Tile("le chat", language="fr"),
        Tile("un chat", language="fr"),
        Tile("물", language="ko"),
    ]
    wall = Wall("abc", ["s"], [row])
    assert wall.marked_words(0, 0) == [("le", True), ("chat", False)]
    assert wall.marked_words(0, 2) == [("물", False)]
