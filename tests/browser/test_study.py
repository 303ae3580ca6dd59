import re
import shutil
import sys
from itertools import product
from xml.etree import ElementTree

import pytest
import torch
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

import seqlens
from seqlens.analysis.probes import disturb, forcing_steps
from seqlens.figures.attention.alignment import attention_grid
from seqlens.runs.creation import complete_recipe, created
from seqlens.runs.training_corpus import read_training_corpus
from seqlens.study.claims import findings
from seqlens.study.measurements import load_study
from seqlens.training.trainer import Trainer

RED_CAR = "She bought a red car yesterday."
PATIENCE = 180_000  # ms; these pages load many models and charts, slowly on a busy machine
GUEST = "$x$ _mine_ &amp;"


def visit(page, url):
    page.set_default_timeout(PATIENCE)
    page.goto(url)
    page.wait_for_selector(".claim")
    page.wait_for_selector(":is(.st-key-chart-recovery, .st-key-chart-mean-gradients) .xtick")


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def enter(page, label, text):
    box(page, label).fill(text)
    page.keyboard.press("Enter")


def expect_verdicts(page, topic):
    verdicts = [finding.verdict for finding in findings(load_study(), topic)]
    expect(page.locator(".claim + .verdict")).to_have_count(len(verdicts))
    assert [text[2:] for text in page.locator(".claim + .verdict").all_inner_texts()] == verdicts


@pytest.fixture
def guest(app, tmp_path):
    sources = [" ".join(letters) for letters in product("abcd", repeat=4)]
    (tmp_path / "letters.tsv").write_text("".join(f"{s}\t{s.upper()}\n" for s in sources))
    folder, pairs = app.home / "runs" / GUEST, read_training_corpus([str(tmp_path / "letters.tsv")])
    recipe = complete_recipe({"budget": {"updates": 3}, "architecture": {"width": 8}}, pairs)
    with created(folder, recipe, pairs):
        list(Trainer(recipe, pairs.splits, folder, torch.device("cpu"), "letters").run())
    yield GUEST
    shutil.rmtree(folder)


def test_teacher_forcing_shows_the_models_own_numbers(app, page):
    always, reference = seqlens.load("study/always"), "Hier, elle a acheté une voiture."
    visit(page, app.link("teacher_forcing", french=reference, epsilon=0.95, coins=5))
    losses = page.locator(".forcing .loss text")
    steps = forcing_steps(always, RED_CAR, reference, 0.95, 5)
    expect(losses).to_have_text([f"{step.loss:.1f}" for step in steps])
    picture = page.locator(".forcing svg").bounding_box()
    assert picture["y"] + picture["height"] <= 768
    expect_verdicts(page, "teacher forcing")
    expect(page.locator(".translations .output").first).to_have_text(always.translate(RED_CAR).text)

    page.get_by_role("slider").press("Home")
    expect(page.locator('.step[data-fed="own"]')).to_have_count(len(steps) - 1)
    expect(page).to_have_url(re.compile(r"epsilon=0(\.0)?(&|$)"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download teacher-forcing as SVG").click()
    assert "voiture" in ElementTree.parse(download.value.path()).getroot().itertext()

    enter(page, "With", "maison")
    after = " ".join(disturb(always, RED_CAR, 1, "maison").after)
    expect(page.locator(".disturbed td").nth(2)).to_have_text(after)

    page.get_by_role("button", name="Negation").click()
    expect(page.locator(".forcing .wanted").first).to_have_text("Nous")
    expect(page.get_by_role("textbox", name="French reference")).to_have_value(
        ""
    )  # it belonged to the last sentence


def test_architectures_shows_each_models_own_heatmap(app, page):
    visit(page, app.link("architectures"))
    expect_verdicts(page, "architectures")
    for setting in ("dot", "additive"):
        chart = page.locator(f".st-key-chart-attention-{setting} .matrix")
        expect(chart.locator(".columns text")).to_have_count(8)
        weights = attention_grid(seqlens.load(f"study/{setting}").translate(RED_CAR)).weights
        for drawn, row in zip(chart.evaluate("chart => chart.data[0].z"), weights, strict=True):
            assert drawn == pytest.approx(row, abs=1e-3)
        assert chart.bounding_box()["y"] + chart.bounding_box()["height"] <= 768
    gradients = page.locator(".st-key-chart-gradients")
    expect(gradients.locator(".legendtext")).to_have_text(
        ["plain RNN", "LSTM", "LSTM with attention"]
    )
    expect(page.locator(".st-key-chart-length-bottleneck .xtick").last).to_contain_text("41–50")

    enter(page, "English sentence", "word " * 300)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 256 tokens")


def test_the_study_reads_english_whatever_model_is_selected(app, page):
    page.set_default_timeout(PATIENCE)
    page.goto(app.link(model="fr-en", text="Il pleut."))
    page.wait_for_selector(".st-key-chart-attention .columns text")
    page.get_by_role("link", name="Teacher forcing").click()
    page.wait_for_selector(".st-key-chart-recovery .xtick")
    expect(box(page, "English sentence")).to_have_value(RED_CAR)
    enter(page, "English sentence", "We are here.")
    expect(page.locator(".forcing .wanted").first).not_to_have_text("Elle")
    page.get_by_role("link", name="Translate", exact=True).click()
    expect(box(page, "Sentence")).to_have_value("Il pleut.")


def test_a_users_run_joins_with_a_note_and_can_be_tested(app, page, guest):
    visit(page, app.link("teacher_forcing", schedules="never", guests=guest))
    note = page.locator(".seqlens-message.note")
    expect(note).to_contain_text(f"{guest} differs from the study's base in corpus letters")
    expect(note).to_contain_text("width 8 (not 128)")
    labels = ["never", f"{guest} (yours)"]
    expect(page.locator(".st-key-chart-learning-curves .legendtext")).to_have_text(labels)
    expect(page.locator(".scores .setting")).to_have_text(labels)
    expect(page.locator(".scores tr").last).not_to_contain_text("±")

    page.get_by_role("button", name="mine").filter(has_text="Test").click()
    expect(page.locator(".scores tr").last).to_contain_text("±")
    expect(page.locator(".st-key-chart-recovery .legendtext")).to_have_text(labels)

    visit(page, app.link("architectures", models="dot", guests=guest))
    labels = ["dot", f"{guest} (yours)"]
    expect(page.locator(".card .setting")).to_have_text(labels)
    expect(page.locator(".st-key-chart-length-main .legendtext")).to_have_text(labels)
    expect(page.locator(".st-key-chart-gradients .legendtext").last).to_have_text(labels[1])


def test_the_main_pictures_can_be_embedded_in_another_page(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # Streamlit replaces it

    def lesson():
        from ui.study.architectures import show_bottleneck, show_heatmaps
        from ui.study.forcing import show_mechanism

        show_mechanism()
        show_bottleneck()
        show_heatmaps("We are here.", ["dot", "no-attention"])

    lesson_page = AppTest.from_function(lesson, default_timeout=60).run()
    assert not lesson_page.exception
    assert lesson_page.slider(key="epsilon").value == 0.5
    assert len(lesson_page.get("plotly_chart")) == 3
