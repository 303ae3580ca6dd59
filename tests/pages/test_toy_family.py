"""A page draws what a model offers, and says what it leaves out, whatever the model's family."""

import pytest

from seqlens.model.loaders import LOADERS
from tests.pages.test_views import open_page, text_of
from tests.toy_family import load_reverser, save_reverser
from ui.navigation import PAGES


@pytest.fixture(autouse=True)
def toy(home, monkeypatch):
    monkeypatch.setitem(LOADERS, "reverser", load_reverser)
    save_reverser(home / "runs" / "toy")


@pytest.mark.parametrize("route", PAGES)
def test_every_page_opens_with_it(route):
    own = {"compare": {"models": ["toy"], "lines": "a b c"}, "evaluate": {"on": "Samples"}}
    page = open_page(route, model="toy", text="a b c", **own.get(route, {}))
    assert not page.exception
    assert "seqlens-message error" not in text_of(page)


@pytest.mark.parametrize(
    ("route", "query", "line"),
    [
        ("translate", {}, "so its steps are not drawn"),
        ("translate", {"view": "explain", "method": "gradient"}, "occlusion is the only method"),
        ("sampling", {"section": "temperature"}, "There is no reference for it"),
        ("network", {}, "there is nothing to draw"),
    ],
)
def test_what_it_lacks_is_left_out_with_a_line(route, query, line):
    page = open_page(route, model="toy", text="a b c", **query)
    assert line in text_of(page) + " ".join(caption.value for caption in page.caption)
