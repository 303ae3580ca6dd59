import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlens.errors import SeqlensError
from seqlens.text.cleaning import clean
from seqlens.text.differences import marked_against
from seqlens.text.templates import escaped, expand
from seqlens.text.word_counts import WordCounts
from seqlens.text.words import spaced_words


def test_a_template_gives_every_choice_in_order():
    assert expand(["The {a|b} is {|not } {c}.", " \r"], 4) == [
        *("The a is {c}.", "The a is not {c}.", "The b is {c}.", "The b is not {c}.")
    ]


@pytest.mark.parametrize(
    ("template", "fault"),
    [
        ("The {cat|dog sleeps.", "The { of “{cat|dog sleeps.” is never closed"),
        ("{A|The} {cat sleeps.", "The { of “{cat sleeps.” is never closed"),
        ("The {cat|dog {eats|sleeps}.", "The { of “{cat|dog {eats|sleeps}.” is never closed"),
        ("The cat|dog} sleeps.", "The } of “The cat|dog}” is never opened"),
        ("A {cat|{big|small} dog}.", "The { of “{cat|{big|small} dog}.” has braces inside it"),
    ],
)
def test_a_brace_without_its_partner_is_named(template, fault):
    with pytest.raises(SeqlensError, match=re.escape(fault)):
        expand(["A good line.", template], 48)


def test_an_escaped_brace_needs_no_partner():
    assert expand([r"\{ {a|b}", r"a \}", r"\{x|y}"], 48) == ["{ a", "{ b", "a }", "{x|y}"]


def test_too_many_sentences_are_counted_and_never_made():
    with pytest.raises(SeqlensError, match="over a billion sentences; the limit is 48"):
        expand(["{a|b}" * 500], 48)


@given(st.text("a {|}\\", min_size=1).filter(clean))
def test_an_escaped_sentence_stands_for_itself(sentence):
    assert expand([escaped(sentence)], 1) == [clean(sentence)]


@given(*[st.lists(st.sampled_from("abc"), max_size=6).map(" ".join)] * 2)
def test_two_texts_share_the_same_words_from_either_side(first, second):
    def shared(text, other):
        return [word for word, differs in marked_against(text, [other]) if not differs]

    assert shared(first, second) == shared(second, first)
    assert shared(first, first) == first.split()


def test_counts_ignore_case_and_punctuation_and_join_without_doubling():
    counts = WordCounts.learn(["L'ami dort.", "« Dort-il ? »", "물을 마셔요."])
    assert [counts.count(w) for w in ("DORT!", "l’ami", "물을", "chat", "?")] == [2, 1, 1, 0, None]
    assert counts.joined(counts).count("dort") == 2


def test_spaced_words_hold_all_their_own_pieces(en_fr):
    text = "Zoë's 4312 🦊 tickets, (really) ?"
    tokens, words = (
        en_fr.model.source.encode(text).tokens,
        spaced_words(text, en_fr.model.source.encode),
    )
    spelt = ["".join(tokens[w.start : w.stop]).replace("<part>", "") for w in words]
    assert spelt == [f"▁{w}" for w in text.split()]
