import csv
import re

import pytest
from playwright.sync_api import expect

import seqlens
from seqlens.analysis.probes import disturb, forcing_steps
from seqlens.figures.attention.alignment import attention_grid
from seqlens.study.claims import findings
from seqlens.study.measurements import load_study
from tests.browser.acting import choose, download, enter, view_of
from tests.browser.driving import go_to
from ui.study.sentence import ATTENTION_EXAMPLE, FORCING_EXAMPLE

RED_CAR = "She bought a red car yesterday."


def visit(page, url):
    page.goto(url)
    view_of(page)


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def expect_verdicts(page, topic):
    choose(page, "The claims")
    verdicts = [finding.verdict for finding in findings(load_study(), topic)]
    expect(page.locator(".claim + .verdict")).to_have_count(len(verdicts))
    assert [text[2:] for text in page.locator(".claim + .verdict").all_inner_texts()] == verdicts


def test_teacher_forcing_shows_the_models_own_numbers(app, page):
    always, reference = seqlens.load("study/always"), "Hier, elle a acheté une voiture."
    visit(page, app.link("teacher_forcing", text=RED_CAR, french=reference, epsilon=0.95, coins=5))
    losses = page.locator(".forcing .loss text")
    steps = forcing_steps(always, RED_CAR, reference, 0.95, 5)
    expect(losses).to_have_text([f"{step.loss:.1f}" for step in steps])
    picture = page.locator(".forcing svg").bounding_box()
    assert picture["y"] + picture["height"] <= 768

    page.get_by_role("slider").press("Home")
    expect(page.locator('.step[data-fed="own"]')).to_have_count(len(steps) - 1)
    expect(page).to_have_url(re.compile(r"epsilon=0(\.0)?(&|$)"))

    choose(page, "Eight schedules")
    expect(page.locator(".translations .output").first).to_have_text(always.translate(RED_CAR).text)
    choose(page, "Exposure bias")
    enter(page, "maison", "With")
    after = " ".join(disturb(always, RED_CAR, 1, "maison").after)
    expect(page.locator(".disturbed td").nth(2)).to_have_text(after)
    expect_verdicts(page, "teacher forcing")


def test_architectures_shows_each_models_own_heatmap(app, page):
    visit(page, app.link("architectures"))
    for setting in ("always", "additive"):
        weights = attention_grid(
            seqlens.load(f"study/{setting}").translate(ATTENTION_EXAMPLE)
        ).weights
        _, *rows = csv.reader(
            download(page, f"attention-{setting}", "CSV").read_text("utf-8").splitlines()
        )
        for (_, *drawn), row in zip(rows, weights, strict=True):
            assert [float(weight) for weight in drawn] == pytest.approx(row, abs=1e-5)
        chart = page.locator(f".st-key-chart-attention-{setting} .matrix").bounding_box()
        assert chart["y"] + chart["height"] <= 768
    choose(page, "Vanishing gradients")
    expect(page.locator(".st-key-chart-gradients .legendtext")).to_have_text(
        ["LSTM, no attention", "LSTM + Luong general", "plain RNN + Luong general", "plain RNN"]
    )
    enter(page, "word " * 300, "English sentence")
    expect(page.get_by_role("alert")).to_contain_text("the limit is 256 tokens")
    expect_verdicts(page, "architectures")

    page.goto("about:blank")
    page.goto(app.link("architectures") + "#bottleneck")  # as the release linked to it
    expect(page.locator(".st-key-chart-length-bottleneck .xtick").last).to_contain_text("41–50")


def test_the_study_reads_english_whatever_model_is_selected(app, page):
    visit(page, app.link(model="fr-en", text="Il pleut."))
    go_to(page, "Teacher forcing")
    expect(box(page, "English sentence")).to_have_value(FORCING_EXAMPLE)
    enter(page, "She is here.", "English sentence")
    expect(page.locator(".forcing .wanted").first).to_have_text("Elle")
    go_to(page, "Translate")
    expect(box(page, "Sentence")).to_have_value("Il pleut.")


def test_a_users_run_joins_with_a_note_and_can_be_tested(app, page, guest):
    visit(page, app.link("teacher_forcing", schedules="never", guests=guest))
    note = page.locator(".seqlens-message.note")
    expect(note).to_contain_text(f"{guest} differs from the study's base in corpus letters")
    expect(note).to_contain_text("width 8 (not 128)")
    labels = ["never", guest]
    expect(page.locator(".st-key-chart-learning-curves .legendtext")).to_have_text(labels)
    choose(page, "Final scores")
    expect(page.locator(".scores .setting")).to_have_text(labels)
    expect(page.locator(".scores tr").last).not_to_contain_text("±")

    page.get_by_role("button", name="mine").filter(has_text="Test").click()
    expect(page.locator(".scores tr").last).to_contain_text("±")
    choose(page, "Exposure bias")
    expect(page.locator(".st-key-chart-recovery .legendtext")).to_have_text(labels)

    visit(page, app.link("architectures", models="dot", guests=guest))
    labels = ["LSTM + Luong dot", guest]
    expect(page.locator(".card .setting")).to_have_text(labels)
    choose(page, "The bottleneck")
    expect(page.locator(".st-key-chart-length-main .legendtext")).to_have_text(labels)
    choose(page, "Vanishing gradients")
    expect(page.locator(".st-key-chart-gradients .legendtext").last).to_have_text(guest)
