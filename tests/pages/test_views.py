"""What the pages decide to show, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from seqlens.runs.training_corpus import stored_splits
from seqlens.storage import app_folder
from ui.examples import FIRST_SENTENCE


def open_page(route, **query):
    page = AppTest.from_file(str(app_folder() / "app.py"), default_timeout=180)
    page.query_params.update(query)
    page = page.switch_page(f"pages/{route}.py").run()
    assert not page.exception
    return page


def text_of(page):
    bodies = [element.proto.body for element in (*page.get("html"), *page.markdown)]
    return " ".join(bodies).replace("\\", "").replace("\u2060", "")


def test_a_scored_line_opens_unsplit_until_it_is_edited():
    page = open_page("translate", text="It rains. We stay home.", whole="true")
    assert "are read as one" in text_of(page)
    assert "Sentence 1 of 2" in text_of(page.text_input[0].set_value("Go. Run.").run())


def test_new_text_opens_on_its_first_sentence():
    page = open_page("translate", text="It rains. We stay home.", sentence="2")
    assert "Sentence 2 of 2" in text_of(page)
    assert "Sentence 1 of 2" in text_of(page.text_input[0].set_value("Go. Run.").run())


def test_the_usual_sentence_stays_in_the_link_of_another_model():
    page = open_page("translate", model="fr-en")
    page.text_input[0].set_value(FIRST_SENTENCE).run()
    assert open_page("translate", **page.query_params).text_input[0].value == FIRST_SENTENCE


def test_what_cannot_be_shown_is_named_with_what_is():
    shown = text_of(open_page("translate", model="gone", beam="50", norm="best"))
    assert "model “gone”. There is no such choice, so the page shows en-fr." in shown
    assert "beam width “50”. There is no such choice, so the page shows 20." in shown
    assert "normalisation “best”" in shown


def test_exactly_this_translation_adds_nothing():
    shown = text_of(open_page("translate", prefix="elle a une voiture", exact="true"))
    assert "Left alone, it writes" in shown
    page = open_page("translate", prefix="elle a une voiture", exact="true")
    assert any("is exactly “Elle a une voiture" in button.label for button in page.button)


def test_a_probe_with_nothing_to_show_says_why():
    assert "so nothing follows word 50" in text_of(open_page("teacher_forcing", slip="50"))
    assert "writes anyway" in text_of(
        open_page("teacher_forcing", text=FIRST_SENTENCE, slip="1", wrong="Elle")
    )


def test_a_gradient_chart_is_never_empty():
    assert "Choose at least one" in text_of(open_page("architectures", probed="", models=""))
    page = open_page("architectures", probed="plain-rnn-slow", over="bottleneck", models="")
    assert "has been measured on this corpus" in text_of(page)


def test_a_search_too_large_to_draw_is_refused_with_its_limit():
    page = open_page("beam_sizes", text="word " * 120, widths=["1", "20"], steps="300")
    assert "set the step limit T to" in text_of(page)


@pytest.mark.parametrize("is_owner", [True, False])
def test_only_the_owner_uploads_and_downloads(monkeypatch, is_owner):
    monkeypatch.setattr("ui.server.permissions.is_loopback", lambda _: is_owner)
    assert bool(open_page("evaluate", on="Upload").get("file_uploader")) == is_owner
    assert bool(open_page("compare", on="Matrices").get("file_uploader")) == is_owner
    buttons = [button.label for button in open_page("evaluate", on="Test split").button]
    assert ("Download" in buttons) == is_owner


@pytest.mark.parametrize("is_owner", [True, False])
def test_only_the_owner_scores_a_run_on_its_own_test_split(finished, monkeypatch, is_owner):
    monkeypatch.setattr("ui.server.permissions.is_loopback", lambda _: is_owner)
    count = len(stored_splits(finished).examples("test"))
    shown = text_of(open_page("evaluate", model="mine", on="Test split"))
    assert (f"pairs.tsv, test split: {count} sentences" in shown) == is_owner


def test_a_second_model_starts_at_the_firsts_width():
    for rival, width in (("study/always", "3"), ("the same model", "1")):
        page = open_page("evaluate", on="Upload", beam="3", rival=rival)
        assert page.number_input("rival_beam").placeholder == width


def test_a_reference_with_unknown_characters_gets_a_note():
    assert "cannot write 🦊" in text_of(open_page("teacher_forcing", french="Un 🦊."))
