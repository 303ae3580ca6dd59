import hashlib
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlens.corpora.corpus import Corpus, clean_pairs
from seqlens.corpora.splits import Example, Shares, Splits, bucket, key, split_corpus
from seqlens.text.cleaning import clean
from seqlens.text.sentences import split_sentences
from seqlens.text.subwords import UNK, Vocabulary, join_tokens
from seqlens.text.words import group_words, piece_label

FIVE = ["the cat sat", "a dog ran", "ㅋㅋㅠㅠ 3 m²…", "birds sing", "<s> a </s>"]


def test_cleaning():
    assert clean("ㅋㅋㅠㅠ 3 m²…") == "ㅋㅋㅠㅠ 3 m²…"
    assert clean(unicodedata.normalize("NFD", "Köln 잔다")) == "Köln 잔다"
    assert clean("\ufeff a\u00adb\u200b \u202f\u2028c\r\n") == "ab c"


@given(st.text())
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


def test_dropped_pairs_are_counted():
    pairs, dropped = clean_pairs([("a", "b"), ("a ", "b"), ("\u200b", "c")])
    assert (pairs, dropped) == ([("a", "b")], {"repeated pair": 1, "empty side": 1})


@given(st.text())
def test_the_bucket_follows_its_definition(text):
    letters = "".join(filter(str.isalnum, text.casefold()))
    assert bucket(text) == int(hashlib.sha256(letters.encode()).hexdigest()[:16], 16) % 100


def test_no_sentence_is_in_two_splits():
    pairs = [(form.format(n), "x") for n in range(500) for form in ("Go {}.", "go {} !")]
    splits = split_corpus(Corpus("", pairs), Shares(10, 10))
    keys = [{key(s) for s, _ in part} for part in (splits.train, splits.validation, splits.test)]
    assert all(keys)
    assert sum(map(len, keys)) == 500


def test_examples_group_references_and_leave_out_seen_sources():
    splits = Splits([("va", "Go")], [], [("Va !", "Go!"), ("Oui", "Yes"), ("Oui", "Yeah")])
    assert splits.examples("test") == [Example("Oui", ("Yes", "Yeah"))]


@pytest.mark.parametrize("size", [1, 20, 8000])
def test_a_vocabulary_adjusts_its_size_and_spells_its_text(size):
    vocabulary = Vocabulary.learn(FIVE, size)
    assert 20 < len(vocabulary) < 200
    for sentence in FIVE:
        ids, tokens = vocabulary.encode(sentence)
        assert UNK not in ids
        assert ids.count(3) == 1
        assert join_tokens(tokens) == sentence


@pytest.mark.parametrize(
    ("tokens", "words"),
    [
        ("▁voit ure ▁rouge . </s>", "voiture rouge . </s>"),
        ("▁I ▁don ' t ▁know ? ! </s>", "I don't know ? ! </s>"),
        ("▁Est - ce ▁ ? </s>", "Est-ce ? </s>"),
        ('▁" Go , " ▁ 1 9 - 2', '" Go , " 19 - 2'),
        ("▁ 벗 어 ▁the ▁the ▁", "벗어 the the ␣"),
    ],
)
def test_pieces_group_into_words(tokens, words):
    assert [word.text for word in group_words(tokens.split())] == words.split()


@given(st.lists(st.sampled_from(["▁", "▁a", "b", "'", "-", ".", "1", "▁("])))
def test_words_cover_each_piece_once(tokens):
    words = group_words(tokens)
    assert [i for word in words for i in range(word.start, word.stop)] == list(range(len(tokens)))
    assert not any("▁" in text for text in [*(w.text for w in words), *map(piece_label, tokens)])


@pytest.mark.parametrize(
    "sentences",
    [
        ["Go.", "Is it far?", "Yes!"],
        ["Mr. Smith met J. Doe at 3.30 p.m. in the U.S. Senate.", "So did I.", "You too"],
        ["i have a dog.", "his name is max."],
        ["hi!", "how are you?", "i met dr. smith at 8 a.m. today"],
        ["Come at 8 a.m. Friday.", "See Fig. 3 and so on, etc. if you like."],
        ["It costs $4.50.", "write to help@example.com.", "Wait... what?"],
        ["salut !", "ça va ?", "M. Roux est là."],
        ["你好。", "再见。"],
        ['"Stop!" she said.', '"No."', "Then he left."],
        ["« Va ! »", "Il part."],
        ["비가 와요.", "집에 가요."],
    ],
)
def test_sentences_are_split(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(st.lists(st.sampled_from([*'ab A.!?…。"«»()😀물', "Dr. ", "\n"])).map("".join))
def test_splitting_loses_nothing(text):
    sentences = split_sentences(text)
    assert all(sentences)
    assert "".join(sentences).replace(" ", "") == "".join(text.split())


def test_blank_text_has_no_sentences():
    assert split_sentences(" \u200b\n") == []
