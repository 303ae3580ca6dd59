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
    for number, stop in enumerate(STOPS, 1):
        shown = {f"guess{number}": "?"}
        page = open_page("learn", stop=stop.name, own="tom likes green tea", **shown)
        assert "seqlens-message success" in text_of(page)
        assert "seqlens-message error" not in text_of(page)


def test_a_link_opens_its_stop_with_its_guess():
    page = open_page("learn", stop="Attention", guess5="red")
    assert "on “car” and writes “voiture”" in text_of(page)
