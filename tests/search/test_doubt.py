"""Each sign of a wrong translation, on traces that are written out here."""

import pytest

from seqlens.model.config import TrainingData
from seqlens.search.doubt import doubt
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.word_counts import WordCounts

DATA = TrainingData(languages=("en", "fr"), doubt_below=-2)
COUNTS = WordCounts.learn(["I am years old, it costs at p.m., mail the green car, meet"])


def reason(source, text, logprobs=(), skipped=None, data=DATA):
    """Attention is even, but for the `skipped` source word."""
    read, tokens = ((*(f"▁{word}" for word in side.split()), "</s>") for side in (source, text))
    row = tuple(0 if token == f"▁{skipped}" else 1 / len(read) for token in read)
    logprobs = (*logprobs, *[0.0] * (len(tokens) - len(logprobs)))
    ids = tuple(range(len(tokens)))
    best = Hypothesis(text, tokens, ids, logprobs, sum(logprobs), 0, True, (row,) * len(tokens))
    line = doubt(Trace(source, read, ids, (best,), SearchSettings()), data, COUNTS)
    return line and line.removeprefix("This translation may be wrong: ")


@pytest.mark.parametrize(
    ("source", "text", "lost"),
    [
        ("I am 21 years old", "Je suis vieux", "21"),
        ("It costs 4.50", "Ça coûte 4 50", "4.50"),
        ("It costs 4.50", "Ça coûte 4,50", None),
        ("It costs 12,500", "Ça coûte 12 500", None),
        ("It costs 2", "Ça coûte deux", None),
        ("It costs 2", "Ça coûte 3", "2"),
        ("at 3:00 p.m.", "à 15 h", None),
        ("at 15:05", "à 3 h 05", None),
        ("mail a1@example.com", "écris à a1@example.com", None),
        ("mail a1@example.com", "écris à a1@exemple.com", "a1@example.com"),
    ],
)
def test_a_number_or_an_address_must_come_through(source, text, lost):
    assert reason(source, text) == (lost and f"it leaves out or changes “{lost}”.")


def test_an_unseen_word_is_named_but_not_a_name_that_was_copied():
    assert reason("the zorb", "le zorb") == "the model never saw “zorb” in training."
    assert reason("meet Okonkwo", "voici Okonkwo") is None
    assert reason("meet Okonkwo", "voici Okonko") == "the model never saw “Okonkwo” in training."


def test_a_word_that_got_no_attention_is_named_unless_it_is_a_short_one():
    assert "hardly looked at “green”" in reason("the green car", "la voiture", skipped="green")
    assert reason("the green car", "voiture verte", skipped="the") is None


def test_low_confidence_names_the_weakest_word_and_allows_for_label_smoothing():
    sentence = "the car", "la voiture", (-0.3, -1.9)
    assert reason(*sentence) == "the model is unsure of it, most of all at “voiture”."
    assert reason(*sentence, data=DATA.replace(label_smoothing=0.1)) is None


def test_a_reply_need_not_repeat_a_number():
    assert reason("I am 21", "good", data=DATA.replace(languages=("en", "en"))) is None
