"""What the pages decide to show, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from seqlens.runs.training_corpus import stored_splits
from seqlens.storage import app_folder
from ui.controls import as_one_sentence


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
    query = as_one_sentence("It rains. We stay home.")
    assert "Sentence 1 of 2" not in text_of(open_page("translate", **query))
    assert "Sentence 1 of 2" in text_of(open_page("translate", **query | {"text": "Go. Run."}))


@pytest.mark.parametrize("is_owner", [True, False])
def test_only_the_owner_scores_a_run_on_its_own_test_split(finished, monkeypatch, is_owner):
    monkeypatch.setattr("ui.permissions.is_loopback", lambda _: is_owner)
    count = len(stored_splits(finished).examples("test"))
    shown = text_of(open_page("evaluate", model="mine", on="Test split"))
    assert (f"pairs.tsv, test split: {count} sentences" in shown) == is_owner


def test_a_second_model_starts_at_the_firsts_width():
    for rival, width in (("study/always", "3"), ("the same model", "1")):
        page = open_page("evaluate", on="Upload", beam="3", rival=rival)
        assert page.number_input("rival_beam").placeholder == width


def test_a_reference_with_unknown_characters_gets_a_note():
    assert "cannot write 🦊" in text_of(open_page("teacher_forcing", french="Un 🦊."))
