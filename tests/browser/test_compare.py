"""The wall, the Explain view, the heads, and files for papers."""

import json
import shlex

import pytest
from playwright.sync_api import expect

from seqlens.cli import build
from tests.browser.acting import choose, click, enter, pick, upload, view_of


def test_a_template_makes_a_wall_whose_cells_open_on_translate(app, page, en_fr):
    page.goto(app.link("compare"))
    enter(page, "The {door|<b>wall</b>} is green.", "Sentences")
    expect(page.locator(".wall svg.matrix")).to_have_count(6)
    expect(page.locator(".wall .sentence").last).to_contain_text("<b>wall</b>")
    page.locator(".tile svg").first.click()
    wanted = en_fr.translate("The door is green.").text
    expect(page.locator(".translation")).to_have_attribute("aria-label", wanted)
    page.go_back()
    expect(page.locator(".wall svg.matrix")).to_have_count(6)


def test_a_wall_is_cancelled_and_asked_for_again(app, page):
    lines = "{1|2|3|4|5|6|7|8} men walked to the {old|new|red|big|far|wide} " + "river and " * 10
    page.goto(app.link("compare", lines=lines, beam=20, steps=300))
    expect(page.get_by_text("Translating with")).to_be_visible()
    click(page, "Cancel")
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    click(page, "Draw the wall")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    enter(page, "Go.", "Sentences")
    expect(page.locator(".wall svg.matrix")).to_have_count(3)
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)


def test_an_evaluation_is_browsed_searched_and_sorted(app, page):
    page.goto(app.link("evaluate", on="Samples"))
    page.get_by_role("link", name="See their heatmaps").click()
    expect(page.locator(".headings b")).to_have_text(["en-fr, beam 5", "en-fr, greedy"])
    pick(page, "Sort by", "Confidence")
    expect(page.locator(".wall .sentence").first).to_contain_text("Confidence")
    remarks = page.locator(".wall .sentence .muted").all_inner_texts()
    assert remarks == sorted(remarks, key=lambda remark: remark[:15])
    enter(page, "zzz", "Find")
    expect(page.get_by_text("No source or reference has")).to_be_visible()


def test_a_students_matrix_is_drawn_or_its_fault_named(app, page, tmp_path):
    matrix = {"source_tokens": ["a", "b"], "target_tokens": ["물"], "weights": [[0.2, 0.8]]}
    for name, weights in (("good", matrix["weights"]), ("bad", [[0.2], [0.8]])):
        (tmp_path / name).write_text(json.dumps(matrix | {"weights": weights}))
    page.goto(app.link("compare", on="Matrices"))
    upload(page, tmp_path / "good")
    expect(page.locator(".wall svg.matrix .rows")).to_have_text("물")
    view_of(page)
    upload(page, tmp_path / "bad")
    expect(page.get_by_text("They look transposed")).to_be_visible()


def test_other_outputs_and_gold_links_are_uploaded(app, page, tmp_path):
    files = {"t.tsv": "The door is green.\tLa porte est verte.\nI see.\tJe vois."}
    files |= {"mine.txt": "La porte est verte.\nJe vois.", "gold.txt": "0-0 1-1 2?2\n0-0"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    page.goto(app.link("evaluate", on="Upload"))
    upload(page, tmp_path / "t.tsv")
    view_of(page)
    page.get_by_text("Add outputs or links").click()
    inlets = page.get_by_test_id("stExpander").locator("input[type=file]")
    inlets.first.set_input_files(tmp_path / "mine.txt")
    expect(page.get_by_text("The first minus mine.txt")).to_be_visible()
    view_of(page)
    inlets.last.set_input_files(tmp_path / "gold.txt")
    expect(page.locator(".annotations circle")).to_have_count(3)
    expect(page.locator(".annotations circle.sure")).to_have_count(2)
    page.get_by_text("Score only these").click()
    expect(page.locator(".scoreboard .label")).to_have_text(["mine.txt"])
    click(page, "Samples")
    expect(page.locator(".scoreboard .label").first).to_have_text("en-fr, beam 5")
    click(page, "Upload")
    expect(page.locator(".scoreboard .label")).to_have_text(["mine.txt"])


def test_a_click_on_a_word_asks_why_it_was_chosen(app, page):
    page.goto(app.link("", view="explain", text="The door is green."))
    page.locator(".word").first.click()
    expect(page.get_by_role("combobox", name="Why")).to_have_value("La  (step 1)")
    expect(page.get_by_text("“door” does most for “La”")).to_be_visible()
    click(page, "integrated gradients")
    expect(page.get_by_text("Completeness error")).to_be_visible()


def test_a_head_is_enlarged_with_its_mask_and_kept_in_the_link(app, page):
    page.goto(app.link("", model="en-fr-transformer", view="heads"))
    choose(page, "Decoder self-attention")
    page.get_by_role("button", name="Layer 1, head 3").click()
    expect(page.get_by_text("Layer 1, head 3", exact=True)).to_be_visible()
    page.reload()
    expect(page.get_by_text("Layer 1, head 3", exact=True)).to_be_visible()
    expect(page.locator(".annotations .mask")).to_have_count(1)


def test_the_word_in_outline_is_the_one_whose_query_is_shown(app, page):
    page.goto(app.link("", model="en-fr-transformer", view="heads", attention="encoder"))
    outlined = page.locator(".translation [aria-current=true]")
    expect(page.locator(".translation")).to_be_visible()
    expect(outlined).to_have_count(0)
    page.locator(".translation .word", has_text="rouge").click()
    expect(outlined).to_contain_text("rouge")
    expect(page.get_by_text("To write")).to_contain_text("rouge")


@pytest.mark.parametrize(
    ("route", "query"),
    [
        ("", {"text": "-it's $5", "whatif": "look-2-0", "unit": "subword", "fig_grey": "true"}),
        ("beam_search", {"text": "go", "beam": 2, "as_typed": "true", "fig_values": "false"}),
        ("compare", {"lines": "A {cat|dog} \\{x|y}", "models": "en-ko", "last_beam": 1}),
        ("compare", {"on": "Samples", "find": "the", "models": "en-fr", "sort": "bleu"}),
    ],
)
def test_the_command_makes_the_pages_file_again(app, page, tmp_path, monkeypatch, route, query):
    page.goto(app.link(route, fig_format="svg", **query))
    view_of(page)  # a wall pushes the button down as it is drawn
    page.get_by_role("button", name="For a paper").click()
    command = shlex.split(page.get_by_test_id("stPopoverBody").locator("code").inner_text())
    with page.expect_download() as saved:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="Download").click()
    monkeypatch.chdir(tmp_path)
    build(("figure",))(command[1:], standalone_mode=False)
    assert (
        tmp_path / saved.value.suggested_filename
    ).read_bytes() == saved.value.path().read_bytes()
