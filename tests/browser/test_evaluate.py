import json
import re

import psutil
from playwright.sync_api import expect

from seqlens.evaluation.testsets import sample_set
from seqlens.model.registry import find_model
from tests.browser.acting import view_of

MARKUP = "=1+1 *a* <b>d</b> ![c](c.png)"


def upload(page, name, text, encoding="utf-8"):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode(encoding)}
    page.locator("input[type=file]").first.set_input_files(file)
    page.locator("[class*=st-key-remove]", has_text=name[-2:]).first.wait_for()
    view_of(page)


def test_it_opens_on_stored_numbers_and_a_live_row_opens_on_translate(app, page, en_fr):
    stored = json.loads((find_model("en-fr") / "measurements.json").read_bytes())
    page.goto(app.link("evaluate"))
    page.wait_for_selector(".scoreboard", timeout=120_000)  # loading Plotly holds up the page
    expect(page.locator(".scoreboard .score b").first).to_have_text(f"{stored['bleu']:.1f}")
    expect(page.get_by_text(stored["command"])).to_be_visible()
    chart = page.locator(".st-key-chart-sweep .js-plotly-plot")
    expect(chart.locator(".scatterlayer .trace")).to_have_count(2)
    points = stored["sweep"][1]["points"]
    assert chart.evaluate("chart => chart.data[1].y") == [point["bleu"] for point in points]
    assert chart.bounding_box()["y"] + chart.bounding_box()["height"] < 768

    page.get_by_role("button", name="Score the model-written samples").click()
    expect(page.get_by_text(re.compile("Scored live on model.*written samples"))).to_be_visible()
    page.get_by_role("radio", name="file").click()
    source = sample_set(("en", "fr")).examples[1].source
    expect(page.locator(".sentence .source").nth(1)).to_have_text(source)
    page.get_by_role("button", name=f"with en-fr, greedy: {source}").press("Enter")
    greedy = en_fr.translate(source, 1).text
    expect(page.locator(".translation")).to_have_attribute("aria-label", greedy)
    expect(page).to_have_url(re.compile(r"(?=.*\bbeam=1\b)(?=.*text=Our)"))


def test_an_upload_is_checked_scored_swept_and_exported(app, page):
    page.goto(app.link("evaluate", on="Upload", rival_beam=5, sort="file"))
    upload(page, "mine.en", f"{MARKUP}\nThe barn door is open.\n")
    upload(page, "mine.fr", "deux\nLa porte est ouverte.\nDe trop.\n")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"en has 2 lines.*fr has 3"))
    page.locator("[class*=st-key-remove] button:visible").last.click()
    view_of(page)
    upload(page, "mine.fr", "deux\r\nLa porte était ouverte.\r\n", "utf-16")
    expect(page.locator(".sentence .source")).to_have_text([MARKUP, "The barn door is open."])
    expect(page.locator(".verdict")).to_have_text("No clear difference")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download CSV").click()
    assert f"\n'{MARKUP}," in saved.value.path().read_text("utf-8")
    page.get_by_role("button", name="Run the sweep").click()
    expect(page.locator(".st-key-chart-sweep .scatterlayer .point")).to_have_count(14)


def test_outputs_are_scored_though_their_panel_closes_while_they_upload(app, page):
    lines = "\n".join(example.references[0] for example in sample_set(("en", "fr")).examples)
    files = [
        {"name": f"{n}.txt", "mimeType": "text/plain", "buffer": lines.encode()} for n in range(12)
    ]
    held = []
    page.route("**/upload_file/**", lambda route: held.append(route))
    page.goto(app.link("evaluate", on="Samples"))
    view_of(page)
    page.get_by_text("Add outputs or links").click()
    page.locator("input[type=file]").first.set_input_files(files)
    page.get_by_text("Add outputs or links").click()
    expect(page.get_by_text("Other systems' translations")).to_be_hidden()
    while len(held) < len(files):
        page.wait_for_timeout(50)
    for route in held:
        route.continue_()
    expect(page.get_by_text("14 systems on")).to_be_visible()


def test_cancel_stops_the_work(app, page):
    rows = (
        f"My brother sold {i} cars today.\tMon frère a vendu {i} autos.\n" for i in range(50_000)
    )
    page.goto(app.link("evaluate", on="Upload", beam=20))
    upload(page, "many.tsv", "".join(rows))
    page.get_by_role("button", name="Evaluate", exact=True).click()
    expect(page.get_by_text(re.compile(r"Translating .* [1-9][\d,]* of 50,000"))).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    server = psutil.Process(app.pid)  # left alone, it would be busy for many minutes
    assert any(server.cpu_percent(interval=0.5) < 3 for _ in range(40))
