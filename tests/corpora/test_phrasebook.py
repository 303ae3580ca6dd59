"""The phrasebook is whole, and its held-out lines are really held out."""

from collections import Counter

import pytest

from seqlens.corpora.catalogue import CATALOGUE, load_corpus, load_splits
from seqlens.corpora.phrasebook import read_lines
from seqlens.corpora.splits import bucket, key
from seqlens.text.scripts import main_script

LINES = {split: read_lines(split) for split in ("train", "validation", "test")}


def keys(lines):
    return {key(text) for line in lines for column, text in line.items() if column != "topic"}


def test_every_line_has_its_three_languages_and_chat_spelling_for_all_or_none():
    for line in (line for lines in LINES.values() for line in lines):
        assert len(line) in (4, 7)
        assert main_script(line["en"]) == main_script(line["fr"]) == "Latin"
        assert any("가" <= letter <= "힣" for letter in line["ko"])


def test_a_tenth_of_each_topic_is_the_test_set_and_shares_no_sentence_with_the_rest():
    every = Counter(line["topic"] for lines in LINES.values() for line in lines)
    tested = Counter(line["topic"] for line in LINES["test"])
    assert {t: n / every[t] for t, n in tested.items()} == dict.fromkeys(
        every, pytest.approx(0.1, abs=0.015)
    )
    assert keys(LINES["test"]).isdisjoint(keys(LINES["train"]) | keys(LINES["validation"]))
    assert keys(LINES["validation"]).isdisjoint(keys(LINES["train"]))


@pytest.mark.parametrize(("pair", "reserved"), [("fr-en", 2), ("ko-en", 8)])
def test_targets_are_well_spelt_and_none_is_in_tatoebas_held_out_buckets(pair, reserved):
    name = f"phrasebook-{pair}"
    targets = {target for _, target in load_splits(name).train}
    assert targets == {line["en"] for line in LINES["train"] if bucket(line["en"]) >= reserved}
    assert len(load_corpus(name).pairs) == CATALOGUE[name].size


def test_chat_spelling_is_trained_on_as_tidied_and_tested_as_typed():
    splits = load_splits("phrasebook-en-fr")
    assert all(source[0] == source[0].upper() for source, _ in splits.train)
    typed = {line["en typed"] for line in LINES["test"] if "en typed" in line}
    assert typed <= {source for source, _ in splits.test}
