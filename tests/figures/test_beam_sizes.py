from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seqlens
from seqlens.figures.beam_widths.comparison import (
    differences,
    parting_step,
    sweep_figure,
    timeline_data,
)
from tests.toys import toy_translator
from ui.examples import BEAM_EXAMPLES

SHOP = "The shop closes at noon."
EXAMPLES = [
    ("-".join(languages), label, sentence)
    for languages, examples in BEAM_EXAMPLES.items()
    for label, sentence in examples.items()
]
load = cache(seqlens.load)


@pytest.mark.parametrize(("model", "label", "sentence"), EXAMPLES)
def test_each_example_still_shows_what_its_label_says(model, label, sentence):
    one, two, five, ten = (load(model).translate(sentence, k) for k in (1, 2, 5, 10))
    if label == "Normalising decides":
        assert load(model).translate(sentence, 5, length_norm="none").text != five.text
    elif label == "Three widths, three answers":
        assert len({trace.text for trace in (one, two, five, ten)}) == 3
    elif label == "Two is not enough":
        assert one.text == two.text != five.text
    else:
        assert one.text != five.text
        assert one.best.score < five.best.score


def test_differences_from_greedy(first_en_fr):
    greedy, two, five = (first_en_fr.translate(SHOP, k).best for k in (1, 2, 5))
    assert differences(greedy, greedy) == [("same", " Le magasin se ferme à midi.")]
    assert differences(two, greedy) == [("new", " La boutique"), ("same", " ferme à midi.")]
    assert differences(five, greedy)[1] == ("gone", " se")


@settings(max_examples=20)
@given(st.integers(0, 999), st.integers(2, 5))
def test_the_spans_spell_the_translation(seed, k):
    translator = toy_translator(seed)
    greedy, wider = (translator.translate("a b", n, max_steps=6) for n in (1, k))
    spans = differences(wider.best, greedy.best)
    assert "".join(text for kind, text in spans if kind != "gone").split() == wider.text.split()
    assert len(timeline_data([greedy, wider])["lanes"]) == 2


def test_where_the_widths_part(first_en_fr):
    greedy, five, ten = (first_en_fr.translate(SHOP, k) for k in (1, 5, 10))
    assert parting_step([five, ten]) is None
    data = timeline_data([greedy, five, ten])
    assert data["caption"] == (
        "The winners part at step 3: “Le magasin se” for k = 1; “Le magasin ferme” for k = 5, 10."
    )
    assert "at step 3 it lost what k = 5 finds" in data["lanes"][0]["remark"]
    assert data["lanes"][0]["tree"]["places"] == data["lanes"][2]["tree"]["places"]


def test_the_curves_equal_separate_searches_with_and_without_normalisation(first_en_fr):
    source, widths = "The cat is sleeping under the table.", (1, 5, 20)
    traces = [first_en_fr.translate(source, k) for k in widths]
    raw = [first_en_fr.translate(source, k, length_norm="none").best for k in widths]
    normalised, without = sweep_figure(traces, "length").data
    assert normalised.y == tuple(len(trace.best.ids) for trace in traces)
    assert without.y == tuple(len(best.ids) for best in raw) != normalised.y
    sums = sweep_figure(traces, "logprob").data[1].y
    assert sums == pytest.approx([best.logprob for best in raw], abs=1e-3)
