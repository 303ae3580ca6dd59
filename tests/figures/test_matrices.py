"""Other people's attention, and the wall that shows it."""

import io
import json

import numpy as np
import pytest
import torch

import seqlens
from seqlens.errors import SeqlensError
from seqlens.figures.matrix_files import read_matrices
from seqlens.figures.matrix_labels import labelled, labelled_wall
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


def read(content):
    return read_matrices([("m.json", content)]).found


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
    wall = wall_of_matrices(read(json.dumps(entries).encode(encoding)))
    assert (wall.headings, wall.sentences) == (["rnn", "gru"], ["a <b> c", "물 b c", "a <b> c"])
    assert [[bool(tile.matrix) for tile in row] for row in wall.tiles] == [[1, 1], [0, 1], [1, 0]]
    assert wall_of_matrices(read(wall_json(wall).encode())).matrices == wall.matrices


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no matrices"),
        ("[" * 50_000, "not valid JSON"),
        ("[]", "holds no matrices"),
        ('{"weights": [[1]]}', "must be an object with source_tokens"),
        (json.dumps([entry("a", ["a"])]), "Matrix 1 of m.json: The weights have"),
        (json.dumps([entry(str(n)) for n in range(7)]), "6 models at most"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named(content, message):
    with pytest.raises(SeqlensError, match=message):
        wall_of_matrices(read(content.encode()))


def test_words_are_marked_only_against_their_own_language():
    row = [
        Tile("le chat", language="fr"),
        Tile("un chat", language="fr"),
        Tile("물", language="ko"),
    ]
    wall = Wall("abc", ["s"], [row])
    assert wall.marked_words(0, 0) == [("le", True), ("chat", False)]
    assert wall.marked_words(0, 2) == [("물", False)]


@pytest.mark.parametrize("decimals", [1, 2, 3])
@pytest.mark.parametrize(("side", "sharpness"), [(40, 1), (40, 5), (300, 3)])
def test_a_rounded_softmax_is_accepted(side, sharpness, decimals):
    scores = sharpness * torch.randn(side, side, generator=torch.Generator().manual_seed(0))
    rounded = scores.softmax(1).round(decimals=decimals)
    matrix = seqlens.heatmap(range(side), range(side), rounded)
    assert np.array(matrix.weights) == pytest.approx(rounded.numpy())


def test_rounding_excuses_no_more_than_it_can_cause():
    for weights in (np.eye(40) * 1.11, np.eye(40) * 0.71, np.eye(40) * 0.951234):
        with pytest.raises(SeqlensError, match="must sum to 1"):
            seqlens.heatmap(range(40), range(40), weights)
    with pytest.raises(SeqlensError, match="transposed"):
        seqlens.heatmap("a b", "x y", [[0.8, 0.3], [0.2, 0.7]])


def test_a_bad_matrix_or_file_costs_only_itself():
    bad = entry("b") | {"weights": (WEIGHTS * np.nan).tolist()}
    content = json.dumps([entry("a"), bad, entry("c")]).encode()
    found, faults = read_matrices([("cut.json", content[:-5]), ("m.json", content)])
    assert [matrix.model for matrix in found] == ["a", "c"]
    assert [fault.split(":")[0][:18] for fault in faults] == [
        "cut.json is not va",
        "Matrix 2 of m.json",
    ]


@pytest.mark.parametrize("field", ["model", "source", "source_tokens", "target_tokens"])
def test_an_endless_label_is_refused(field):
    label = "a" * 200_000
    with pytest.raises(SeqlensError, match="200,000 characters; the limit"):
        read(json.dumps(entry("a") | {field: [label] if "_" in field else label}).encode())


@pytest.mark.parametrize(
    ("start", "part", "count"),
    [('{"weights": [', "0.1,", 2_000_000), ("[", "[],", 100_000), ("0 ||| a", " 0", 2_000_000)],
)
def test_too_much_is_refused_unparsed(start, part, count):
    """None of these could be parsed, so only counting can have refused them."""
    with pytest.raises(SeqlensError, match="too many"):
        read((start + part * count).encode())


ROWS = "0.1 0.8 0.1 \n0.7 0.2 0.1\n0 0 1\n"
TOOLKITS = {
    "Nematus": f"0 ||| chat noir ||| 0.4 ||| black cat ||| 3 3\n{ROWS}\n",
    "Sockeye": f"1 ||| chat noir ||| 0.4 ||| black cat </s> ||| 3 ||| 3\n{ROWS}".replace(
        "\n", "\r\n"
    ),
    "JSON Lines": json.dumps(
        {
            "source_sent": "black cat </s>",
            "target_sent": "chat noir </s>",
            "matrix": np.loadtxt(io.StringIO(ROWS)).tolist(),
        }
    )
    + "\n",
}


@pytest.mark.parametrize("toolkit", TOOLKITS)
def test_a_toolkits_matrices_end_in_the_end_token(toolkit):
    weights = np.loadtxt(io.StringIO(ROWS))
    wanted = seqlens.heatmap("black cat </s>", "chat noir </s>", weights)
    assert read(2 * TOOLKITS[toolkit].encode()) == [wanted, wanted]


@pytest.mark.parametrize(
    "save",
    [
        np.save,
        np.savez,
        np.savetxt,
        lambda file, weights: torch.save(torch.tensor(weights), file),
        lambda file, weights: file.write(json.dumps(weights.tolist()).encode()),
        lambda file, _: file.write(b"chat noir ||| 0.1,0.9 0.8,0.2\n"),
    ],
)
def test_bare_weights_are_told_how_to_get_their_tokens(save):
    save(file := io.BytesIO(), WEIGHTS)
    with pytest.raises(SeqlensError, match=r"seqlens\.heatmap\(source_tokens"):
        read(file.getvalue())


@pytest.mark.parametrize(
    "tokens",
    [
        "▁un ▁thé ière </s>",
        "un ĠthÃ© iÃ¨re </s>",
        "un Ġthé ière </s>",
        "un thé@@ ière </s>",
        "un thé ##ière </s>",
        "un</w> thé ière</w> </s>",
    ],
)
def test_marked_tokens_read_as_words(tokens):
    weights = [[0.4, 0.3, 0.2, 0.1], [0, 1, 0, 0], [0.5, 0, 0.5, 0], [0, 0, 0, 1]]
    matrix = seqlens.heatmap(tokens, tokens, weights)
    words = labelled(matrix, "word")
    assert words.source_tokens == words.target_tokens == ("un", "théière", "</s>")
    assert np.allclose(words.weights, [[0.4, 0.5, 0.1], [0.25, 0.75, 0], [0, 0, 1]])
    plain = seqlens.heatmap("un théière", "x", [[1, 0]], model="by word")
    wall = labelled_wall([matrix, plain], "subword")
    assert (wall.sentences, wall.tiles[0][0].text) == (["un théière"], "un théière")
    assert wall.matrices[0].source_tokens == ("un", "thé", "·ière", "</s>")
    assert "<b>·ière</b>" in matrix._repr_html_()


@pytest.mark.parametrize(
    ("tokens", "words"),
    [
        ("<s> Tea Ġis Ġë¬ ¼ </s>", "<s> Tea is 물 </s>"),
        ("fra_Latn ▁th <0xC3> <0xA9>", "fra_Latn thé"),
        ("▁我 喝 茶", "我 喝 茶"),
        ("Ġanni ma jafx xejn ?", "Ġanni ma jafx xejn ?"),
        ("# ## @ été", "# ## @ été"),
    ],
)
def test_other_tokens_keep_their_words(tokens, words):
    count = len(tokens.split())
    matrix = labelled(seqlens.heatmap(tokens, "x", [[1 / count] * count]), "word")
    assert matrix.source_tokens == tuple(words.split())
