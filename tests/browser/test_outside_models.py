from playwright.sync_api import expect

from seqlens.model.loaders import open_pretrained
from seqlens.model.pretrained import added_models
from seqlens.model.pretrained.names import PretrainedName
from tests.outside import save_tiny


def test_a_model_that_is_removed_leaves_the_page_with_a_note(app, page, tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLENS_HOME", str(app.home))
    name = save_tiny("marian", tmp_path)
    name = added_models.add(PretrainedName.parse(name), open_pretrained(name).data)
    try:
        page.goto(app.link(model=name, text="the cat", steps=3))
        expect(page.locator(".translation")).to_be_attached(timeout=300_000)
        page.get_by_role("button", name="Add a model").click()
        page.locator("[class*=st-key-remove-] button").filter(visible=True).click()
        expect(page.get_by_text("has been removed, so the page shows en-fr.")).to_be_visible()
        expect(page.get_by_role("combobox", name="Model")).to_have_value("en-fr")
        expect(page.get_by_role("dialog")).to_be_hidden()
        assert "model=" not in page.url
    finally:
        added_models.remove(name)
