"""Other tools' files, uploaded to the pages."""

import json

from playwright.sync_api import expect

from tests.browser.acting import upload, view_of


def test_good_matrices_are_drawn_as_words_beside_a_bad_one(app, page, tmp_path):
    good = {"source_tokens": ["tea", "pot", "Ġlid"], "target_tokens": ["thé@@", "ière"]}
    good["weights"] = [[0.5, 0.4, 0.1], [0.1, 0.8, 0.1]]
    (tmp_path / "m.json").write_text(json.dumps([good, good | {"weights": [[1]]}]))
    page.goto(app.link("compare", on="Matrices"))
    expect(page.get_by_test_id("stFileUploader")).to_contain_text("20MB")
    upload(page, tmp_path / "m.json")
    expect(page.get_by_role("alert")).to_contain_text("Left out. Matrix 2 of m.json")
    expect(page.locator(".wall .columns text")).to_have_text(["teapot", "lid"])
    expect(page.locator(".wall .rows text")).to_have_text(["théière"])
    view_of(page)
    page.get_by_text("subword", exact=True).click()
    expect(page.locator(".wall .columns text")).to_have_text(["tea", "·pot", "lid"])


def test_a_log_is_scored_against_subtitles(app, page, tmp_path):
    cues = "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n2\n00:00:03,000 --> 00:00:04,000\n{}\n"
    files = {
        "a.en.srt": cues.format("The ferry leaves\nat noon.", "Who took my odd hat?"),
        "a.fr.srt": cues.format("Le bac part à midi.", "Qui a pris mon\nchapeau ?"),
        "log.txt": "D-1\t-0.2\tQui a pris mon chapeau ?\nD-0\t-0.3\tLe bac part à midi.\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    page.goto(app.link("evaluate", on="Upload"))
    expect(page.get_by_text("The limits are 100,000 sentences and 200 MB")).to_be_visible()
    upload(page, tmp_path / "a.en.srt", tmp_path / "a.fr.srt")
    view_of(page)
    page.get_by_text("Add outputs or links").click()
    inlets = page.get_by_test_id("stExpander").locator("input[type=file]")
    inlets.first.set_input_files(tmp_path / "log.txt")
    expect(page.get_by_text("The first minus log.txt")).to_be_visible()
    expect(page.locator(".scoreboard")).to_contain_text("100.0")
    expect(page.get_by_text("D lines were read")).to_be_visible()


def test_a_test_set_past_the_limit_is_refused(app, page, tmp_path):
    (tmp_path / "long.tsv").write_text("Go.\tVa !\n" * 100_001)
    page.goto(app.link("evaluate", on="Upload"))
    upload(page, tmp_path / "long.tsv")
    expect(page.get_by_role("alert")).to_contain_text("more than 100,000 sentences")
