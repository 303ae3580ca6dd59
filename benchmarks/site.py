"""python -m benchmarks.site: the site's size, and a first visit's waits and bytes over loopback."""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from seqlens.site.building import build_site
from seqlens.site.runtime import get_runtime, runtime_folder
from tests.browser.driving import launch_browser, launch_firefox, new_context
from tests.site.hosting import hosted

SENTENCE = "My sister bought a small red car in Paris yesterday."
VISITS, REPEATS = 3, 7
# The page's own clock, at the first frame in which something is there.
WHEN = """selector => new Promise(function look(resolve) {
  const hosts = [document, ...[...document.querySelectorAll("div")].map((div) => div.shadowRoot)];
  if (hosts.some((host) => host?.querySelector(selector))) resolve(performance.now() / 1000);
  else requestAnimationFrame(() => look(resolve));
})"""
BYTES_BEFORE = """seconds => performance.getEntries()
  .filter((entry) => entry.name.startsWith("http") && entry.responseEnd <= 1000 * seconds)
  .reduce((sum, entry) => sum + entry.encodedBodySize, 0)"""
TRANSLATE = f"""async (text) => {{
  const [form, start] = [document.querySelector("form"), performance.now() / 1000];
  form.elements.text.value = text;
  form.requestSubmit();
  return (await ({WHEN})(".result[aria-busy=false]")) - start;
}}"""


def visit(browser, host):
    """The figures of one visit with an empty cache, by name."""
    with new_context(browser) as context:
        page, found = context.new_page(), {}
        page.goto(host.link(), wait_until="commit")
        for name, selector in {"first slide": ".deck", "ready": "[data-python=ready]"}.items():
            found[f"{name}, s"] = seconds = page.evaluate(WHEN, selector)
            found[f"{name}, MB"] = page.evaluate(BYTES_BEFORE, seconds) / 1e6
        page.evaluate(WHEN, "[data-offline=ready]")
        host.is_down = True
        page.reload()
        found["ready again offline, s"] = page.evaluate(WHEN, "[data-python=ready]")
        host.is_down = False
        page.goto(host.link("figure.html"))
        page.evaluate(WHEN, ".result[aria-busy=false]")
        waits = [page.evaluate(TRANSLATE, SENTENCE) for _ in range(REPEATS)]
        return found | {"ten words at beam 5, to the heatmap, s": statistics.median(waits)}


with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    runtime, start = get_runtime(runtime_folder(), may_download=True), time.perf_counter()
    size = build_site(Path(folder), runtime)
    largest = max(path.stat().st_size for path in Path(folder).rglob("*"))
    seconds = time.perf_counter() - start
    print(f"built in {seconds:.0f} s: {size / 1e6:.1f} MB, largest file {largest / 1e6:.1f} MB")
    for name, launch in {"Chromium": launch_browser, "Firefox": launch_firefox}.items():
        with hosted(folder) as host, launch(playwright) as browser:
            visits = [visit(browser, host) for _ in range(VISITS)]
        for figure in visits[0]:
            print(f"{name}, {figure}: {statistics.median(v[figure] for v in visits):.2f}")
