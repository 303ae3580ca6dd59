from random import Random

import pytest

from seqlens.corpora import swaps
from seqlens.corpora.augmentation import Augment, Augmenter
from seqlens.corpora.glossary import mine_glossary
from seqlens.corpora.names import ending


def swapped(pair, slots):
    return swaps.fill(pair, dict.fromkeys(slots, ("X", "X")))


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (("Anna saw Paul.", "Paul a été vu par Anna."), ("X saw X.", "X a été vu par X.")),
        (("Tom's dog.", "Le chien de Tom."), ("X's dog.", "Le chien de X.")),
        (("Iran voted.", "L'Iran a voté."), None),
        (("We left Canada.", "On a quitté le Canada."), None),
        (("Rain in France.", "Pluie en France."), None),
        (("Anna's dog.", "Le chien d'Anna."), None),
        (("Tom met Tom.", "Tom a vu Tom."), None),
    ],
)
def test_only_a_name_that_follows_no_article_is_swapped(pair, expected):
    assert swapped(pair, swaps.name_slots(pair, set())) == (expected or pair)


def test_a_word_that_is_often_in_lower_case_is_no_name():
    pairs = [("Impossible!", "Impossible !"), ("It is impossible now.", "Tom dit non.")]
    assert swaps.common_words(pairs) == {"Impossible"}


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (("I have 12 cats.", "J'ai 12 chats."), ("I have X cats.", "J'ai X chats.")),
        (("I am 12.", "나는 12살이야."), ("I am X.", "나는 X살이야.")),
        (("I have 1 cat.", "J'ai 1 chat."), None),
        (("At 2:30.", "À 2 h 30."), None),
        (("It is 4,000 km.", "C'est à 4 000 km."), None),
        (("It is 3.5 m.", "C'est 3,5 m."), None),
    ],
)
def test_only_a_whole_plural_number_is_swapped(pair, expected):
    assert swapped(pair, swaps.number_slots(pair)) == (expected or pair)


def test_a_spelt_number_is_swapped_unless_it_is_part_of_a_larger_one():
    cats, more = ("I have two cats.", "J'ai deux chats."), ("For two hundred.", "Pour deux cents.")
    assert swapped(cats, swaps.spelt_number_slots(cats, ("en", "fr")))[1] == "J'ai X chats."
    assert not swaps.spelt_number_slots(more, ("en", "fr"))


def test_a_korean_name_is_found_before_its_particle_but_not_inside_a_word():
    spellings = {"Tom": ["톰"]}
    pair, other = ("Tom ran.", "톰이 달렸다."), ("Tom ran.", "톰슨이 달렸다.")
    assert swapped(pair, swaps.hangul_name_slots(pair, set(), spellings))[1] == "X이 달렸다."
    assert not swaps.hangul_name_slots(other, set(), spellings)
    assert [ending(name) for name in ("메리", "폴", "톰")] == ["vowel", "l", "consonant"]


def test_a_glossary_holds_single_words_and_no_half_of_a_phrase():
    nouns = {"cat": "chat", "water": "l'eau", "potato": "pomme terre"}
    verbs = {"see": "voir", "want": "vouloir", "take": "prendre"}
    pairs = [(f"{v} {n}", f"{verbs[v]} {nouns[n]}") for v in verbs for n in nouns]
    assert dict(mine_glossary(pairs)) == {"cat": "chat", "water": "eau", **verbs}


def test_a_lone_number_is_its_own_translation():
    augmenter = Augmenter(Augment(lone_numbers=0.5), [("a", "b")], ("en", "fr"), lambda _: True)
    pairs = augmenter.lone_pairs(20, Random(0))
    assert len(pairs) == 10
    assert all(source == target and source[:-1].isdigit() for source, target in pairs)
