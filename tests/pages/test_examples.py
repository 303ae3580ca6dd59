"""The example sentences still show what their labels promise."""

import pytest

import seqlens
from seqlens.figures.attention.alignment import attention_grid
from ui.examples import EXAMPLES


@pytest.mark.parametrize(
    ("model", "label", "written", "looked_at"),
    [
        ("en-fr", "Adjective swap", "voiture rouge", "car red"),
        ("en-fr", "One word, several", "pommes de terre", "potatoes potatoes potatoes"),
        ("en-fr", "Negation", "jamais", "never"),
        ("fr-en", "Adjective swap", "red car", "rouge voiture"),
        ("fr-en", "Several words, one", "potatoes", "pommes"),
        ("fr-en", "A failure", "rabbit", "lapin"),
        ("en-ko", "Verb last", "어제 먹었어", "yesterday ate"),
    ],
)
def test_an_example_attends_as_its_label_says(model, label, written, looked_at):
    sentence = EXAMPLES[tuple(model.split("-"))][label]
    grid = attention_grid(seqlens.load(model).translate(sentence))
    strongest = {
        word.text: grid.source[row.index(max(row))].text
        for word, row in zip(grid.target, grid.weights, strict=True)
    }
    assert [strongest.get(word) for word in written.split()] == looked_at.split()
