import csv
import io
import math

import numpy as np
import pytest

from seqlens import Hypothesis, SearchSettings, Trace
from seqlens.figures.attention.alignment import attention_grid
from seqlens.figures.attention.heatmap import heatmap_data
from seqlens.figures.chart_csv import figure_csv
from seqlens.figures.style import new_figure
from seqlens.figures.tables import to_csv


def rows(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def test_words_sum_their_columns_and_average_their_rows():
    attention = ((0.5, 0.3, 0.2), (0.1, 0.3, 0.6), (0.0, 0.1, 0.9))
    logprobs = tuple(map(math.log, (0.5, 0.4, 0.9)))
    hypothesis = Hypothesis("xy", ("▁x", "y", "</s>"), (4, 5, 3), logprobs, 0, 0, True, attention)
    trace = Trace("ab", ("▁a", "b", "</s>"), (4, 1, 3), (hypothesis,), SearchSettings())
    grid = attention_grid(trace)
    np.testing.assert_allclose(grid.weights, [[0.6, 0.4], [0.1, 0.9]])
    assert grid.probabilities == pytest.approx([0.2, 0.9])
    assert grid.source_labels == ["⚠ ab", "</s>"]
    assert attention_grid(trace, unit="subword").weights == attention


@pytest.mark.parametrize("text", ["the dog saw the dog", "10 2 1e3", "a"])
def test_every_word_has_its_own_column_in_order(en_fr, text):
    heatmap = heatmap_data(attention_grid(en_fr.translate(text, as_typed=True)))
    assert heatmap["columns"] == [*text.split(), "</s>"]
    assert {len(row) for row in heatmap["values"]} == {len(heatmap["columns"])}
    np.testing.assert_allclose(np.sum(heatmap["values"], 1), 1, atol=1e-3)


def test_a_heatmap_downloads_as_its_matrix(en_fr):
    grid = attention_grid(en_fr.translate("Go away."))
    header, *body = rows(heatmap_data(grid)["csv"])
    assert header == ["", "Go", "away", ".", "</s>"]
    np.testing.assert_allclose(np.array([row[1:] for row in body], float), grid.weights, atol=1e-4)


def test_a_chart_downloads_as_its_points():
    figure = new_figure(xaxis_title="k", yaxis_title="BLEU").add_scatter(x=[1], y=[-2], name="a")
    assert rows(figure_csv(figure)) == [["series", "k", "BLEU"], ["a", "1", "-2"]]


def test_formulas_stay_text_and_numbers_stay_numbers():
    assert rows(to_csv([["=1+1", "@a", "- b", -1.5]])) == [["'=1+1", "'@a", "'- b", "-1.5"]]
