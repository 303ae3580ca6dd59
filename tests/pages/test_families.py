"""Every page opens for every family of model."""

import pytest

from seqlens.model.loaders import open_pretrained
from seqlens.model.pretrained import added_models
from seqlens.model.pretrained.names import PretrainedName
from tests.outside import save_tiny
from tests.pages.test_views import open_page, text_of

SHORT = {"text": "the cat sees", "steps": "5", "beam": "2"}
VIEWS = [
    ("translate", {"whatif": "look-1-1"}),
    ("translate", {"view": "heads", "attention": "decoder"}),
    ("translate", {"view": "explain", "method": "gradient"}),
    ("network", {"forced": "true", "reference": "le chat"}),
    ("beam_search", {"mine": "le chat"}),
    ("beam_sizes", {"widths": ["1", "2"]}),
    ("evaluate", {"on": "Samples"}),
    ("compare", {"lines": "the {cat|dog}"}),
]


@pytest.fixture(params=["en-fr-transformer", "t5", "nllb"])
def model(request, tmp_path):
    if request.param == "en-fr-transformer":
        return request.param
    name = save_tiny(request.param, tmp_path)
    return added_models.add(PretrainedName.parse(name), open_pretrained(name).data)


def test_every_view_opens_without_an_error(model):
    for route, query in VIEWS:
        shown = text_of(open_page(route, model=model, net=model, models=model, **SHORT, **query))
        assert "message error" not in shown, (route, query)
        assert "no such choice" not in shown, (route, query)


@pytest.mark.parametrize("is_owner", [True, False])
def test_only_the_owner_adds_models_and_searches_private_pairs(finished, monkeypatch, is_owner):
    monkeypatch.setattr("ui.server.permissions.is_loopback", lambda _: is_owner)
    page = open_page("translate", model="mine", view="explain", text="red cat")
    assert ("Add a model" in [button.label for button in page.button]) == is_owner
    assert ("Nearest source" in text_of(page)) == is_owner


def test_explain_marks_rare_words_and_offers_the_missing_corpus():
    page = open_page("translate", view="explain", text="Zorblax opened the door.")
    assert "**Zorblax** ⚠ never" in text_of(page)
    assert "Download the corpus" in [button.label for button in page.button]


def test_a_wall_past_its_limit_is_refused():
    assert "makes 64 sentences; the limit is 48" in text_of(open_page("compare", lines="{a|b}" * 6))
    assert "6,000 characters at most" in text_of(open_page("compare", lines="word " * 2000))
