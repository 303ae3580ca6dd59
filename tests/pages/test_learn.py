import json

import pytest

from seqlens.lecture.deck import Lecture
from seqlens.lecture.script import LECTURE_FOLDER
from tests.pages.test_views import open_page, text_of
from ui.learn import deck
from ui.state.record import as_query

LECTURE = Lecture()


def shown(monkeypatch, **query):
    sent = []
    monkeypatch.setattr(deck, "show_view", lambda name, data, *_, **__: sent.append(data))
    page = open_page("learn", **query)
    return json.loads(json.dumps(sent[-1])) if sent else text_of(page)


def test_a_link_opens_its_slide_in_its_language_with_its_guess(monkeypatch):
    data = shown(monkeypatch, stop="Attention", lang="ko", guess="2", own="tom likes green tea")
    assert (data["slide"]["title"], data["guess"], data["error"]) == ("어텐션", "2", None)
    assert data["open"]["address"] == "./?text=Tom+likes+green+tea.&model=en-ko&beam=1"


def test_a_refused_sentence_stays_in_its_box_beside_the_example(monkeypatch):
    data = shown(monkeypatch, stop="Attention", own="cat " * 70)
    assert data["own"] == "cat " * 70
    assert "too long" in data["error"]
    assert "Elle a acheté" in data["slide"]["question"]


def test_a_teachers_changes_show_on_the_next_run_and_a_mistake_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv(LECTURE_FOLDER, str(tmp_path))
    (tmp_path / "en.toml").write_text('[slides.Subwords]\ntitle = "Pieces"')
    assert shown(monkeypatch)["slide"]["title"] == "Pieces"
    (tmp_path / "en.toml").write_text('[slides.Subwords]\ntitel = "Pieces"')
    assert "no text named titel" in shown(monkeypatch)


@pytest.mark.parametrize("name", LECTURE.names)
def test_the_full_page_takes_a_slides_link_as_it_is(name):
    link = LECTURE.slide(name)["link"]
    text = text_of(open_page(link["page"], **as_query(link["query"])))
    assert "The link asks for" not in text
    assert "seqlens-message error" not in text
