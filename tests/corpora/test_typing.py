"""Augmentation with what people type: both sides must still say the same."""

import re
from random import Random

import pytest

from seqlens.corpora import amounts, swaps, typing_habits
from seqlens.text.addresses import ADDRESS

SEEDS = range(60)


def swapped(pair, languages):
    return [swaps.fill(pair, amounts.swaps_for(pair, languages, Random(seed))) for seed in SEEDS]


def test_a_price_keeps_its_value_and_currency_in_each_languages_form():
    for english, french in swapped(
        ("It costs ten dollars.", "Ça coûte dix dollars."), ("en", "fr")
    ):
        figure, sign = re.fullmatch(r"Ça coûte (\d[\d ]*(?:,\d\d)?) ([$€£])\.", french).groups()
        value = re.search(r"\d[\d,]*(\.\d\d)?", english)[0].replace(",", "")
        assert float(value) == float(figure.replace(" ", "").replace(",", "."))
        assert sign in english


def test_a_time_is_the_same_on_both_sides():
    drawn = swapped(("3시 30분에 와요.", "Come at 3:30."), ("ko", "en"))
    assert len(set(drawn)) > 20
    for korean, english in drawn:
        hour, minute = re.fullmatch(r"(\d+)시 (\d+)분에 와요\.", korean).groups()
        assert english == f"Come at {hour}:{int(minute):02}."


@pytest.mark.parametrize(
    "pair",
    [
        ("Come at 3:30 p.m.", "Viens à 15 h 30."),
        ("$5 or $6?", "5 $ ou 6 $ ?"),
        ("It cost $5 million.", "Ça a coûté 5 millions de dollars."),
    ],
)
def test_what_cannot_be_matched_safely_stays(pair):
    assert set(swapped(pair, ("en", "fr"))) == {pair}


def test_a_decimal_has_a_comma_in_french():
    for seed in SEEDS:
        english, french = amounts.new_decimal(("en", "fr"), Random(seed))
        assert float(english.replace(",", "")) == float(french.replace(" ", "").replace(",", "."))


def test_brackets_and_emoji_go_to_both_sides():
    pair, aside = ("Are you in?", "Tu viens ?"), ("later.", "plus tard.")
    drawn = {typing_habits.with_brackets(pair, aside, Random(seed)) for seed in SEEDS}
    assert ("Are you in (later)?", "Tu viens (plus tard) ?") in drawn
    for seed in SEEDS:
        english, french = typing_habits.with_emoji(pair, Random(seed))
        assert english.replace(pair[0], "") == french.replace(pair[1], "") != ""


def test_a_new_address_is_one_that_tidying_would_leave_alone():
    assert all(
        ADDRESS.fullmatch(typing_habits.new_address(["Zoé", "kim"], Random(s))) for s in SEEDS
    )


def test_marks_are_left_out_as_people_leave_them_out():
    assert typing_habits.without_accents("Où est ma sœur, 물?") == "Ou est ma soeur, 물?"
    drawn = {typing_habits.without_apostrophes("J'ai dit don't", Random(seed)) for seed in SEEDS}
    assert drawn == {"Jai dit dont", "J ai dit dont"}
    pair = "Hi, well-known 1,000!", "Salut !"
    assert typing_habits.without_commas(pair) == ("Hi well known 1,000.", "Salut.")
