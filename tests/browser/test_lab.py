"""The Lab page, and a model and exercises that the command line named."""

import sys
from pathlib import Path

from playwright.sync_api import expect

from seqlens.lab.faults import FAULTS
from tests.browser.acting import click, enter, pick
from tests.browser.driving import go_to, running_app
from tests.lab import solutions
from tests.lab.test_wrapping import FILE


def test_her_file_is_checked_again_and_her_model_opens(page, tmp_path):
    solved, lab = Path(solutions.__file__).read_text("utf-8"), tmp_path / "lab.py"
    lab.write_text(solved.replace("W @ x + U @ h + b)\n", "W @ x + U @ h)\n"), "utf-8")
    (tmp_path / "mine.py").write_text(FILE.format(token=2))
    flags = "--lab", str(lab), "-m", f"py:{tmp_path / 'mine.py'}:translator"
    with running_app(tmp_path, *flags, command=(sys.executable, "-m", "seqlens", "app")) as app:
        page.goto(app.link())
        expect(page.get_by_text("your own function", exact=False)).to_be_attached()
        go_to(page, "Lab")
        expect(page.get_by_text("The bias is missing.")).to_be_visible()
        expect(page.locator("svg.matrix")).to_contain_text("voiture")
        click(page, "Play")
        expect(page.get_by_text("Still live after step 2")).to_be_visible()
        lab.write_text(solved, "utf-8")
        click(page, "Check again")
        expect(page.get_by_text("16 of 16 exercises pass")).to_be_visible()


def test_a_guess_in_the_museum_shows_the_line_and_the_mended_model(app, page):
    page.goto(app.link("lab", section="museum", room=3))
    expect(page.locator("svg.matrix")).to_have_count(1)
    pick(page, "What does it do\\?\\**", FAULTS["axis"].symptom)
    expect(page.get_by_text(f"Not this time. {FAULTS['future'].symptom}")).to_be_visible()
    expect(page.locator("code")).to_contain_text("triu(2)")
    expect(page.locator("svg.matrix")).to_have_count(2)


def test_two_candidates_with_weights_on_both_scales_and_korean_by_words(app, page):
    page.goto(app.link("bleu", cand="나는 밥을 먹었다", ref="나는 빵을 먹었다", weights="1"))
    click(page, "Score by words")
    expect(page.get_by_text("0.667 of 1")).to_be_visible()
    click(page, "Compare two")
    enter(page, "나는 빵을 먹었다", "Second candidate")
    expect(page.locator(".headline .bleu b")).to_have_text(["66.7", "100.0"])
