"""Byte fallback, and growing a vocabulary."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from seqlens.text.byte_pieces import PART, as_characters
from seqlens.text.cleaning import clean
from seqlens.text.growing import grow
from seqlens.text.subwords import UNK, Vocabulary, join_tokens
from seqlens.text.words import group_words, piece_label

TEXT = 5 * ["the cat sat on the mat", "a rat ate the oats", "no one came"]
WITH_BYTES, WITHOUT = Vocabulary.learn(TEXT, 24, byte_fallback=True), Vocabulary.learn(TEXT, 24)
NEW_WORDS = Counter({"tomato": 9, "l'état": 6, "nonsense": 1, "ça": 1, "😀": 50})
GROWN = grow(WITHOUT, NEW_WORDS, 36)


@given(st.text(st.characters(exclude_characters="▁<")).map(clean))
def test_any_text_survives_and_no_token_or_label_shows_a_byte(text):
    for vocabulary in (WITH_BYTES, GROWN):
        ids, tokens = vocabulary.encode(text)
        assert UNK not in ids
        assert vocabulary.decode(ids) == join_tokens(tokens) == text
        words = group_words(tokens[:-1])
        assert "".join(word.text for word in words) == text.replace(" ", "")
        assert [i for w in words for i in range(w.start, w.stop)] == list(range(len(ids) - 1))
        assert not any("<" in piece_label(vocabulary.pieces[i]) for i in ids[:-1])


def test_a_character_stands_at_its_last_byte_and_is_one_word():
    tokens = WITH_BYTES.encode("the 🦊, ❤\ufe0f").tokens
    assert tokens[:7] == ("▁the", "▁", PART, PART, PART, "🦊", ",")
    assert [word.text for word in group_words(tokens)] == ["the", "🦊", ",", "❤\ufe0f", "</s>"]
    assert [piece_label(token) for token in tokens[2:6]] == ["⋯", "⋯", "⋯", "🦊"]


def test_half_a_character_leaves_a_mark():
    half = ["a", "<0xF0>", "<0x9F>", "t"]
    assert WITH_BYTES.decode([WITH_BYTES.pieces.index(p) for p in half]) == "a\ufffdt"
    assert as_characters([*half, "<0x9F>"]) == ("a", PART, PART, "t", "\ufffd")


def test_only_a_model_that_learnt_bytes_may_write_them_and_only_those_of_text():
    assert WITH_BYTES.byte_ids <= set(WITH_BYTES.banned_ids)
    writer = Vocabulary(WITH_BYTES.proto, writes_bytes=True)
    banned = {writer.pieces[i] for i in writer.banned_ids}
    assert {"<0x0A>", "<0x20>", "<0x61>", "<0xFF>"} <= banned  # "a" has a piece of its own
    assert banned.isdisjoint({"<0x40>", "<0xF0>", "<0x9F>"})


def test_the_bytes_come_on_top_of_the_size():
    assert (WITH_BYTES.size, len(WITH_BYTES), len(WITHOUT)) == (24, 24 + 256, 24)


def test_growing_keeps_every_id_and_makes_the_commonest_words_whole():
    assert (GROWN.pieces[:24], GROWN.size) == (WITHOUT.pieces, 36)
    assert GROWN.encode("tomato").tokens == ("▁tomato", "</s>")
    assert GROWN.has_pieces_for("l'état")
    assert not any(map(GROWN.has_pieces_for, ("ç", "😀")))


@given(st.text("the catsonmr", min_size=1).map(clean))
def test_a_grown_piece_is_always_a_run_of_old_ones(text):
    def cuts(vocabulary):
        tokens = vocabulary.encode(text).tokens
        return {len("".join(tokens[:n])) for n in range(len(tokens))}

    assert cuts(GROWN) <= cuts(WITHOUT)
