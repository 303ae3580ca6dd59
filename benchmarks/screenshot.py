"""python -m benchmarks.screenshot: takes docs/images/translate.png from the real app."""

import tempfile

from playwright.sync_api import sync_playwright

from benchmarks.driving import ROOT, launch_browser, running_app, settle

with (
    tempfile.TemporaryDirectory() as home,
    running_app(home) as app,
    sync_playwright() as playwright,
    launch_browser(playwright) as browser,
):
    page = browser.new_page(viewport={"width": 1366, "height": 740})
    page.goto(app.link(step=5))
    page.wait_for_selector(".st-key-chart-attention .xtick")
    settle(page)
    page.screenshot(path=ROOT / "docs" / "images" / "translate.png")
