"""python -m benchmarks.sampling: fifty draws of a ten-word sentence, alone and on the page."""

import time
from functools import partial

import seqlens
from benchmarks.interaction import COMMAND, THINGS, enter_to_picture, report
from seqlens.threads import keep_numpy_to_one_thread
from tests.browser.driving import app_in_browser

SHAPES = ({"temperature": 0.8}, {"temperature": 1.0}, {"temperature": 1.0, "top_p": 0.9})
TREE = ".tree .token"


def milliseconds(work):
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def main():
    keep_numpy_to_one_thread()
    sentences = [f"My sister bought a small red {thing} in Paris yesterday." for thing in THINGS]
    for name in ("en-fr", "en-fr-transformer"):
        translator = seqlens.load(name)
        for shape in SHAPES:
            draws = (partial(translator.sample, text, 50, **shape) for text in sentences)
            report(f"{name}, {shape}", [milliseconds(draw) for draw in draws])
    with app_in_browser(COMMAND) as (app, browser):
        for shape in SHAPES:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(app.link("sampling", **shape))
            page.wait_for_selector(TREE)
            report(
                f"Enter to the tree, {shape}", enter_to_picture(page, "Sentence", TREE, "sister")
            )
            page.close()


if __name__ == "__main__":
    main()
