"""python -m benchmarks.interaction: what a user waits for, in Chromium on the same machine."""

import statistics
import sys
import time

import psutil

from tests.browser.driving import app_in_browser, running_app, settle

COMMAND = (sys.executable, "-m", "seqlens", "app")
LABELS = ":is(.columns text, .xtick)"  # the second is Plotly's, which the first release drew with
HEATMAP = f".st-key-chart-attention {LABELS}"
# Each page's text box, and the part of its main picture that changes with the sentence.
PAGES = {
    "": ("Sentence", HEATMAP),
    "network": ("Sentence", ".network .token"),
    "beam_search": ("Sentence", ".beam-player .normalised .text"),
    "beam_sizes": ("Sentence", ".widths .width"),
    "teacher_forcing": ("English sentence", ".forcing .step"),
    "architectures": ("English sentence", f".st-key-chart-attention-gru {LABELS}"),
    "compare": ("Sentences", ".wall-row:last-child .columns text"),
    "bleu": ("Candidate", ".gram-row"),
}
THINGS = ("car", "house", "bicycle", "table", "boat", "horse", "book", "hat")
BUYERS = ("sister", "brother", "mother", "father", "uncle", "friend", "aunt", "son")
SEVEN = ["no-attention", "dot", "always", "additive", "gru", "reversed", "plain-rnn"]

# From the next key press to the frame after the one in which the picture's text has changed.
STOPWATCH = """selector => {
  const roots = () => [document, ...[...document.querySelectorAll("[data-testid^=stBidi]")]
    .map(host => host.shadowRoot).filter(Boolean)];
  // A selector may begin with the class of a view's host, which a shadow root cannot see.
  const [, host, inner] = selector.match(/^(\\.st-key-\\S+ )?(.*)$/);
  const text = () => roots().filter(root => !host || !root.host || root.host.closest(host))
    .flatMap(root => [...root.querySelectorAll(root.host ? inner : selector)])
    .map(element => element.textContent).join();
  const frame = () => new Promise(requestAnimationFrame);
  const before = text();
  window.stopwatch = new Promise(resolve => addEventListener("keydown", async event => {
    while ([before, ""].includes(text())) await frame();
    await frame();
    resolve(performance.now() - event.timeStamp);
  }, { once: true, capture: true }));
}"""


def milliseconds(page, selector, key):
    page.evaluate(STOPWATCH, selector)
    page.keyboard.press(key)
    return page.evaluate("window.stopwatch")


def enter_to_picture(page, box, selector, buyer):
    """Ten-word sentences that are all new to the server, so that no trace is cached."""
    times = []
    for thing in THINGS:
        sentence = f"My {buyer} bought a small red {thing} in Paris yesterday."
        if box == "Sentences":  # twelve
            sentence = sentence.replace("small red", "{small|big|new} {red|blue|white|black}")
        settle(page)
        page.wait_for_timeout(1500)
        page.get_by_role("textbox", name=box, exact=True).fill(sentence)
        times.append(
            milliseconds(
                page, selector, "Control+Enter" if box in ("Candidate", "Sentences") else "Enter"
            )
        )
    return times[1:]


def step_to_step(page):
    page.get_by_role("slider", name="Decoding step").focus()
    return [milliseconds(page, ".counter", "ArrowRight") for _ in range(8)]


def report(what, times):
    print(
        f"{what}: median {statistics.median(times):,.0f} ms, worst {max(times):,.0f} ms", flush=True
    )


def report_memory(after, app):
    print(f"server after {after}: {psutil.Process(app.pid).memory_info().rss / 1e6:.0f} MB")


def start_to_picture(browser, home):
    page, started = browser.new_page(), time.perf_counter()
    with running_app(home, command=COMMAND) as app:
        page.goto(app.url)
        page.wait_for_selector(HEATMAP)
        waited = 1000 * (time.perf_counter() - started)
    page.close()
    return waited


def use_pages(browser, app, names):
    for name, buyer in zip(names, BUYERS, strict=False):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(app.link(name, models=SEVEN * (name == "architectures")))
        page.wait_for_selector(PAGES[name][1])
        report(f"Enter to picture, /{name}", enter_to_picture(page, *PAGES[name], buyer))
        if not name:
            report("step to step", step_to_step(page))
            report_memory("the Translate page", app)
        page.close()


def main(names):
    with app_in_browser(COMMAND) as (app, browser):
        use_pages(browser, app, names)
        for name in ("evaluate", "train", "learn"):
            page = browser.new_page()
            page.goto(app.link(name))
            settle(page)
        report_memory("every page", app)
        for context in browser.contexts:
            context.close()
        report("start to first picture", [start_to_picture(browser, app.home) for _ in range(3)])


if __name__ == "__main__":
    main(sys.argv[1:] or list(PAGES))
