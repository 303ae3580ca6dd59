"""python -m benchmarks.screenshot: takes the pictures in docs/images from the real app."""

from tests.browser.driving import ROOT, app_in_browser, settle

IMAGES = ROOT / "docs" / "images"

with app_in_browser() as (app, browser):
    page = browser.new_page(viewport={"width": 1366, "height": 740})
    page.goto(app.link(step=5))
    page.wait_for_selector(".st-key-chart-attention .columns text")
    settle(page)
    page.screenshot(path=IMAGES / "translate.png")
    page.goto(app.link("network", frame=33))
    page.wait_for_selector(".network .sum")
    settle(page)
    page.locator(".st-key-network").screenshot(path=IMAGES / "network.png", animations="disabled")
