"""Tidying, learnt from a few model-written sentences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqlens
from seqlens.corpora.catalogue import load_splits
from seqlens.corpora.splits import key
from seqlens.text.cleaning import clean
from seqlens.text.tidying import Tidier, mark_changes
from seqlens.text.truecasing import CaseTable

ENGLISH = Tidier.learn(
    10
    * [
        "Where is the station?",
        "Do you know Tom, my friend?",
        "Do you like the red car?",
        "Do it now.",
        "I think that Tom's car is in the USA.",
        "Tell Bill that I don't pay the bill.",
        "He paid the bill, and I paid the bill.",
        "You like it, don't you?",
        "You like the station.",
        "You know it.",
        "What's in the new car?",
        "My name is Tom, and I like New York.",
    ]
)
FRENCH = Tidier.learn(10 * ["Où est la gare ?", "J'aime Paris !", "Il m'a vu, dit M. Roux."])


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("where is the station", "Where is the station?"),
        ("WHERE IS THE STATION", "Where is the station?"),
        ("Where Is The Station", "Where is the station?"),
        ("do you know tom", "Do you know Tom?"),
        ("do it now", "Do it now."),
        ("you like it, don't you", "You like it, don't you?"),
        ("i don’t like tom’s car", "I don't like Tom's car."),
        ("tom is in the usa", "Tom is in the USA."),
        ("I LIKE the Red car", "I LIKE the Red car."),
        ("where is Red", "Where is Red?"),
        ("He paid in LA.", "He paid in LA."),
        ("Tell Bill Station", "Tell Bill Station."),
        ("i like new york", "I like New York."),
        ("i like the new car", "I like the new car."),
        ("my name is bill", "My name is Bill."),
        ("my name is okonkwo", "My name is Okonkwo."),
        ("my name is in the car", "My name is in the car."),
        ("whats your name", "Whats your name?"),
        ("tell tom@usa.org that", "Tell tom@usa.org that."),
        ("TELL Help@Example.com", "Tell Help@Example.com."),
        ("tom@usa.org is it", "tom@usa.org is it."),
        ("do it at www.usa.org/tom?it,do", "Do it at www.usa.org/tom?it,do."),
        ("tom@usa.org", "tom@usa.org"),
        ("Tell Okonkwo that", "Tell Okonkwo that."),
        ("TELL OKONKWO THAT", "Tell Okonkwo that."),
        ("tell Bill that", "Tell Bill that."),
        ("I like Red.", "I like Red."),
        ("do it. where is it", "Do it. Where is it?"),
        ("tom,where is it ???", "Tom, where is it?"),
        ("do it at 2:30 for 1,000", "Do it at 2:30 for 1,000."),
        ("I think…", "I think..."),
        ("NASA", "NASA."),
        ("?", "?"),
    ],
)
def test_english_is_brought_to_its_usual_form(typed, read):
    assert ENGLISH.tidy(typed) == read


def test_french_gets_its_own_spacing_and_keeps_elision_apart_from_a_title():
    assert FRENCH.tidy("où est paris") == "Où est Paris ?"
    assert FRENCH.tidy("J’aime la gare!") == "J'aime la gare !"
    assert FRENCH.tidy("IL M'A VU, DIT M. ROUX") == "Il m'a vu, dit M. Roux."


def test_a_corpus_without_capitals_and_stops_is_given_none():
    chat = Tidier.learn(10 * ["see you later", "how are you"])
    assert chat.tidy("How are you") == "how are you"


def test_the_first_table_wins_and_the_others_form_stays_right():
    home, chamber = (CaseTable.learn(20 * [text]) for text in ("my house", "the House votes"))
    both = home.over(chamber)
    assert both.recase("THE HOUSE VOTES", capitalise=False) == "the house votes"
    assert both.recase("the House votes", capitalise=False) == "the House votes"


WORDS = [
    "where",
    "is",
    "the",
    "Station",
    "TOM",
    "tom",
    "i",
    "don’t",
    "Bill",
    "usa",
    "Zoë",
    "12",
    ",",
    ".",
    "?",
    "!",
    "'",
    "“",
    "(",
    "물",
    "İ",
    "ß",
]
TEXTS = st.lists(st.sampled_from([*WORDS, " ", " ", " "]), min_size=1).map("".join)


@given(st.one_of(TEXTS, st.text()))
def test_tidying_changes_no_letter_or_digit_and_every_change_is_marked(typed):
    read = ENGLISH.tidy(typed)
    assert key(read.upper()) == key(clean(typed).replace("ʼ", "").upper())
    runs = list(mark_changes(typed, read))
    assert "".join(text for text, _ in runs) == read
    assert all(text in clean(typed) for text, changed in runs if not changed)


def test_changes_are_marked_letter_by_letter():
    assert list(mark_changes("i don’t", "I don't.")) == [
        *[("I", True), (" don", False), ("'", True), ("t", False), (".", True)]
    ]
    assert list(mark_changes("it ?", "it?")) == [("it", False), ("?", True)]


@pytest.mark.parametrize("name", ["en-fr", "fr-en", "en-fr-transformer", "en-ko"])
def test_well_typed_everyday_sentences_keep_their_case(name):
    translator = seqlens.load(name)
    corpus = "-".join(("phrasebook", *translator.model.data.languages))
    typed = [source for source, _ in load_splits(corpus).validation if source[0].isupper()]
    read = map(translator.read, typed)
    recased = [b for a, b in zip(typed, read, strict=True) if a != b and a.lower() == b.lower()]
    assert len(recased) < 0.01 * len(typed), recased
