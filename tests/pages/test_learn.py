import pytest

from tests.pages.test_views import open_page, text_of
from ui.learn.lecture import STOPS

SENTENCES = ["Go.", "the the the", "We will never forget that cold winter in Boston.", "🦊 *a* <b>"]


@pytest.mark.parametrize("stop", STOPS, ids=lambda stop: stop.name)
@pytest.mark.parametrize("sentence", SENTENCES)
def test_each_stop_has_its_answer_among_its_choices_for_any_sentence(stop, sentence):
    exercise = stop.exercise(sentence)
    assert exercise.answer().choice in exercise.choices


def test_each_stop_draws_the_readers_own_sentence():
    for stop in STOPS:
        page = open_page("learn", stop=stop.name, own="tom likes green tea", **{stop.guess: "?"})
        assert "seqlens-message success" in text_of(page)
        assert "seqlens-message error" not in text_of(page)


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ({"stop": "Three scores"}, "7. Luong and Bahdanau."),
        ({"guess1": "Just as many"}, "2. Context vector."),
        ({"stop": "Attention", "guess4": "red"}, "on “car” and writes “voiture”"),
    ],
)
def test_released_links_open_the_matching_stop(query, shown):
    assert shown in text_of(open_page("learn", **query))
