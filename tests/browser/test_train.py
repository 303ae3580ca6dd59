import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from seqlens.runs.run import Run
from tests.browser.driving import settle
from tests.processes import stop_all

PATIENT = {"timeout": 300_000}  # for a run, which gives way to everything else


@pytest.fixture
def runs(app):
    """The shared server's runs, of which none is left for other tests."""
    folder = app.home / "runs"
    yield folder
    stop_all(folder)
    for run in folder.glob("[!.]*"):
        shutil.rmtree(run)


def press(page, name):
    ours = page.locator(":not([kind=header])")  # Streamlit has a Stop of its own
    page.get_by_role("button", name=name, exact=True).and_(ours).click()


def strengths(page, kind):
    cells = page.locator(f".{kind} rect")
    return cells.evaluate_all("cells => cells.map(c => Number(c.getAttribute('fill-opacity')))")


def test_one_click_brings_attention_into_focus(app, page, runs):
    page.goto(app.link("train", tr_preset="quick", tr_validations=2))
    expect(page.locator(".truth")).to_be_in_viewport(ratio=1, **PATIENT)
    assert max(strengths(page, "learnt")) < 0.5

    page.locator(".st-key-tr_start button").dblclick()
    status = page.locator(".seqlens-status")
    expect(status).to_be_visible(**PATIENT)
    page.reload()
    expect(status).to_contain_text("Finished", **PATIENT)
    assert [run.name for run in runs.glob("[!.]*")] == ["grammar"]
    sample = page.locator(".sample").first
    expect(sample).to_contain_text("Le petit chat noir voit une maison blanche.")
    on_truth = zip(strengths(page, "learnt"), strengths(page, "truth"), strict=True)
    assert sum(learnt > 0.5 for learnt, true in on_truth if true == 1) >= 7
    expect(page.locator(".st-key-chart-losses .scatterlayer .trace")).to_have_count(3)

    page.get_by_role("slider", name="Snapshot").press("Home")
    expect(page.get_by_text("Update 0: BLEU")).to_be_visible()
    expect(sample).not_to_contain_text("maison blanche")
    press(page, "Replay")
    expect(page.get_by_text("Update 150: BLEU")).to_be_visible()

    page.get_by_role("link", name="Translate with it").click()
    expect(page.get_by_label("Sentence", exact=True)).to_have_value(
        "The small black cat sees a white house."
    )


def test_an_upload_is_corrected_trained_stopped_and_carried_away(app, page, runs, tmp_path):
    rows = "English,Korean\n*a* <b>x</b>,물\nFire,불\nFire,불\nMy house.,우리 집이에요.\nAlone,\n"
    (tmp_path / "words.csv").write_bytes(rows.encode("cp949"))
    page.goto(app.link("train", tr_data="Your own", tr_width=16, tr_budget=10**7, tr_validations=1))
    settle(page)
    page.locator("[class*=st-key-inlet] input").set_input_files(tmp_path / "words.csv")
    first_row = page.locator(".seqlens-table tr:visible").nth(1).locator("td")
    expect(first_row).to_have_text(["*a* <b>x</b>", "물"])
    expect(page.get_by_text("repeated pair: 1, empty side: 1")).to_be_visible()
    page.get_by_text("Swap direction").click()
    expect(first_row).to_have_text(["물", "*a* <b>x</b>"])

    page.locator(".st-key-tr_start button").click()
    status = page.locator(".seqlens-status")
    expect(status).to_contain_text("tokens/s", **PATIENT)
    press(page, "Stop")
    expect(status).to_contain_text("Stopped", **PATIENT)
    assert (runs / "words" / "corpus.tsv").read_text("utf-8").startswith("물\t")
    assert Run(runs / "words").status().state == "stopped"

    settle(page)
    page.get_by_role("button", name="More").click()
    with page.expect_download() as download:
        press(page, "Export with its corpus, to resume")
    download.value.save_as(tmp_path / "words.zip")
    with page.expect_download() as download:
        press(page, "Export the model")
    assert "words/corpus.tsv" in zipfile.ZipFile(tmp_path / "words.zip").namelist()
    assert "words/corpus.tsv" not in zipfile.ZipFile(download.value.path()).namelist()
    page.get_by_label("New name").fill("renamed")
    press(page, "Rename")
    expect(page.get_by_role("combobox", name="Run", exact=True)).to_have_value("renamed")

    page.get_by_role("tab", name="All runs").click()
    page.locator("[class*=st-key-inlet-tr_import] input").set_input_files(tmp_path / "words.zip")
    expect(page.get_by_role("combobox", name="Run", exact=True)).to_have_value("words")
    page.get_by_role("tab", name="All runs").click()
    expect(page.locator(".st-key-chart-runs .legendtext")).to_have_text(["renamed", "words"])
