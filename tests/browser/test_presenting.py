"""Every presented view fits both projectors, and the clicker alone reaches it."""

import re

import pytest
from playwright.sync_api import expect

from seqlens.lab.exercises.inputs import EXERCISES
from tests.browser.acting import view_of
from tests.browser.presenting import WIDE, look, play
from ui.examples import EXAMPLES
from ui.navigation import PAGES

TRANSFORMER = "en-fr-transformer"

# A link, and texts that the clicker must reach in this order.
TOURS = [
    ("translate", {}, ["Step 1 of 9", "Step 9 of 9"]),
    ("translate", {"model": TRANSFORMER}, ["Step 1 of 9", "Step 9 of 9"]),
    ("translate", {"view": "explain"}, ["Where it looked", "Why this token", "saw in training"]),
    ("compare", {}, ["bought a red car", "found a black piano"]),
    ("network", {}, ["The encoder reads"]),
    ("network", {"net": TRANSFORMER, "text": "I like tea.", "node": "cross:0:1"}, ["all at once"]),
    (
        "architectures",
        {},
        ["Attention lifts", "Reversing letters", "longest quarter", "of its size"],
    ),
    ("beam_search", {}, ["Step 1 of", "Ranked by raw score", "Why not try", "misses “very good”"]),
    ("beam_sizes", {}, ["Raw score", "10-best list", "The winners part", "against width"]),
    ("sampling", {}, ["Different outputs", "Minimum Bayes risk"]),
    ("bleu", {"stage": "position"}, ["Match by position", "Clip repeats", "adds up counts"]),
    ("evaluate", {}, ["Stored measurements", "The beam sweep", "How these numbers were made"]),
    ("teacher_forcing", {}, ["Is fed", "Still in the output", "Validation BLEU", "Easing teacher"]),
]
# Of these, only the first few are played.
SHORT_TOURS = [
    ("translate", {"model": TRANSFORMER, "view": "heads"}, ["head 1", "head 2"], 2),
    ("teacher_forcing", {"text": EXAMPLES["en", "fr"]["Long"]}, ["start", "</s>"], 3),
    ("lab", {"exercise": EXERCISES[-1]}, ["The probes found", "faulty model", "mended model"], 6),
]


def present(app, page, route, **query):
    page.set_viewport_size(WIDE)
    page.goto(app.link(route.replace("translate", ""), present="true", **query))


def assert_plays(page, milestones, most=None):
    views = []
    assert play(page, views.append, most) == []
    assert re.search(".*".join(map(re.escape, milestones)), " ".join(views), re.DOTALL)
    assert most or milestones[0] in views[-1], "Page Up does not lead back to the start"


def test_every_page_has_a_tour():
    toured = {tour[0] for tour in TOURS + SHORT_TOURS}
    assert PAGES.keys() - toured == {"learn", "train"}  # Learn is a deck; Train's tour is below


@pytest.mark.parametrize("tour", TOURS + SHORT_TOURS, ids=lambda t: "-".join([t[0], *t[1]]))
def test_every_view_fits_and_is_reached(app, page, tour):
    route, query, *expected = tour
    present(app, page, route, **query)
    assert_plays(page, *expected)


def test_every_view_of_a_run_fits_and_is_reached(app, page, guest):
    present(app, page, "train", run=guest, tr_text="a b c d")
    assert_plays(page, ["Update 0", "Update 3", "Exact matches", "to train on", "Schedule"])


def test_a_chart_fills_its_place_and_answers_the_pointer(app, page):
    present(app, page, "teacher_forcing", section="exposure", schedules="always", slide="last")
    view_of(page)
    chart = page.locator(".st-key-chart-recovery")
    drawn, place = chart.locator(".main-svg").first.bounding_box(), chart.bounding_box()
    assert drawn == pytest.approx(place, abs=3)
    point = chart.locator(".point").nth(5).bounding_box()
    page.mouse.move(point["x"] + point["width"] / 2, point["y"] + point["height"] / 2, steps=3)
    expect(chart.locator(".hovertext")).to_contain_text("at step 6")


def test_a_reload_keeps_the_slide_and_the_controls_come_back(app, page):
    present(app, page, "compare")
    view_of(page)
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("slide=2"))
    second, _ = look(page)
    assert "a small red car" in second
    assert "bought a red car" not in second
    page.reload()
    view_of(page)
    assert look(page) == [second, []]

    box = page.get_by_role("textbox", name="Sentences")
    expect(box).to_be_hidden()
    page.get_by_text("Controls", exact=True).click()
    expect(box).to_be_visible()
    expect(page.locator(".wall .sentence:visible")).to_have_count(5)


def test_a_picture_too_large_for_a_slide_is_shrunk_and_not_cropped(app, page):
    present(app, page, "beam_search", beam=12, frame=8)
    view_of(page)
    text, faults = look(page, smallest=1)
    assert "On the beam" in text
    assert faults == []


def test_a_saved_player_opens_on_the_view_that_was_saved(app, page, tmp_path):
    page.goto(app.link("beam_search", beam=2))
    view_of(page)
    page.get_by_role("slider", name="Position in the search").fill("7")
    page.locator('.node[data-step="1"][data-rank="1"]').click()
    parts = [page.locator(part) for part in (".caption", ".counter", ".inspector header b")]
    shown = [part.inner_text() for part in parts]
    assert shown[1].startswith("Step 2 of")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Player as HTML").click()
    saved.value.save_as(tmp_path / "player.html")
    page.goto((tmp_path / "player.html").as_uri())
    assert [part.inner_text() for part in parts] == shown
