"""python -m benchmarks.screenshot: takes docs/images/translate.png from the real app."""

from benchmarks.driving import ROOT, app_in_browser, settle

with app_in_browser() as (app, browser):
    page = browser.new_page(viewport={"width": 1366, "height": 740})
    page.goto(app.link(step=5))
    page.wait_for_selector(".st-key-chart-attention .columns text")
    settle(page)
    page.screenshot(path=ROOT / "docs" / "images" / "translate.png")
