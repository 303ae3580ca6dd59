"""python -m benchmarks.start OTHER: from `seqlens app` to the first heatmap, in two checkouts."""

import os
import sys
import tempfile

from playwright.sync_api import sync_playwright

from benchmarks.interaction import report, start_to_picture
from tests.browser.driving import ROOT, launch_browser

PAIRS = 5


def main(other):
    times = {str(ROOT): [], other: []}
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = launch_browser(playwright)
        for _ in range(1 + PAIRS):  # the first pair fills the caches of bytecode and files
            for checkout, waits in times.items():
                os.environ["SEQLENS_CHECKOUT"] = checkout
                waits.append(start_to_picture(browser, home))
    for checkout, waits in times.items():
        report(checkout, waits[1:])


if __name__ == "__main__":
    main(sys.argv[1])
