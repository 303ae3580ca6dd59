"""python -m benchmarks.record_beam: records docs/images/beam-search.gif from the real app."""

import io

from PIL import Image
from playwright.sync_api import expect

from seqlens.storage import write_bytes
from tests.browser.driving import ROOT, app_in_browser, settle
from ui.examples import BEAM_EXAMPLES

OUTPUT = ROOT / "docs" / "images" / "beam-search.gif"
SENTENCE = BEAM_EXAMPLES["en", "fr"]["Greedy goes wrong"]
WIDTH = 4
SLOW_STEPS = (5, 6)  # shown phase by phase; of the others, only the cuts and the shelving
TWEENS = 6
MILLISECONDS = {"tween": 80, "phase": 1900, "quick": 550, "final": 5000}

# Holds every running animation at a fraction of its time, so that no frame depends on the clock.
SEEK = """(player, fraction) => {
  for (const animation of player.getAnimations({ subtree: true })) {
    animation.pause();
    animation.currentTime = fraction * animation.effect.getComputedTiming().endTime;
    if (fraction === 1) animation.finish();
  }
}"""
FORWARD = f"""player => {{
  player.querySelector('[aria-label="Forward"]').click();
  ({SEEK})(player, 0);
}}"""


def snapshot(player, fraction=1):
    player.evaluate(SEEK, fraction)
    return Image.open(io.BytesIO(player.screenshot())).convert("RGB")


def record(page):
    """Yields each picture with the milliseconds that it stays."""
    player = page.locator(".beam-player")
    yield snapshot(player), MILLISECONDS["phase"]
    phase = None
    while phase != "final":
        player.evaluate(FORWARD)
        phase = page.locator(".tree").get_attribute("data-phase")
        is_slow = int(page.locator(".counter").inner_text().split()[1]) in SLOW_STEPS
        if phase == "shelve" or (is_slow and phase in ("rank", "cut")):
            for tween in range(1, TWEENS):
                yield snapshot(player, tween / (TWEENS + 1)), MILLISECONDS["tween"]
        if phase == "final":
            yield snapshot(player), MILLISECONDS["final"]
        elif is_slow or phase in ("shelve", "stop"):
            yield snapshot(player), MILLISECONDS["phase"]
        elif phase == "cut":
            yield snapshot(player), MILLISECONDS["quick"]


def as_gif(pictures, durations):
    """One palette for all frames, so that what stands still costs nothing."""
    samples = pictures[:: len(pictures) // 6] + pictures[-1:]
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for row, sample in enumerate(samples):
        sheet.paste(sample, (0, row * height))
    palette = sheet.quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return gif.getvalue()


def main():
    with app_in_browser() as (app, browser):
        page = browser.new_page(viewport={"width": 1200, "height": 800})
        page.goto(app.link("beam_search", text=SENTENCE, beam=WIDTH, frame=4))
        expect(page.locator(".tree")).to_have_attribute("data-phase", "cut", timeout=120_000)
        settle(page)
        pictures, durations = zip(*record(page), strict=True)
    write_bytes(OUTPUT, as_gif(pictures, durations))
    print(f"{OUTPUT}: {len(pictures)} frames, {OUTPUT.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
