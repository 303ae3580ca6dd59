"""Clicking through a presented page, and finding what a room could not see of it."""

# ruff: noqa: E501

from itertools import islice

from tests.browser.acting import view_of

WIDE, SQUARE = {"width": 1920, "height": 1080}, {"width": 1024, "height": 768}
SMALLEST_TEXT = {1920: 20, 1024: 12}  # pixels, by the screen's width

# What is in sight, and each text or picture of it that is too small, cut off or scrolled.
_LOOK = """async (smallest) => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const main = document.querySelector('[data-testid=stMain]');
  const stage = main.querySelector('[data-testid=stMainBlockContainer]');
  const zoom = stage.getBoundingClientRect().width / stage.offsetWidth;
  const [seen, faults] = [[], new Set()];
  const within = (a, b) => a.left > b.left - 2 && a.right < b.right + 2 && a.top > b.top - 4 * zoom && a.bottom < b.bottom + 4 * zoom;
  const look = (node, frames) => {
    if (node instanceof Text) {
      if (!/[^\\s\\u200b\\u2060]/.test(node.data)) return;
      const range = new Range(), around = node.parentElement, matrix = around.getScreenCTM?.();
      range.selectNode(node);
      if (!range.getBoundingClientRect().width) return;
      seen.push(node.data);
      const size = parseFloat(getComputedStyle(around).fontSize) * (matrix ? Math.hypot(matrix.a, matrix.b) : zoom);
      if (size < smallest - 0.1) faults.add(`small (${size.toFixed(1)}): ${node.data}`);
      if (!frames.every((frame) => within(range.getBoundingClientRect(), frame))) faults.add(`cut off: ${node.data}`);
    }
    if (!(node instanceof Element) || node.matches('style, title, .katex-mathml, details:not([open]) > :not(summary)')) return;
    const style = getComputedStyle(node), box = node.getBoundingClientRect();
    const clips = style.overflowX !== 'visible' && style.textOverflow !== 'ellipsis';
    if (style.display === 'none' || style.visibility === 'hidden' || style.opacity === '0' || (clips && box.width < 3)) return;
    if (node.matches('input')) seen.push(node.value);
    if (node instanceof SVGSVGElement && !frames.every((frame) => within(box, frame))) faults.add(`cut off: the picture ${node.classList}`);
    const scrolls = (overflow, more) => /auto|scroll/.test(overflow) && more > 1;
    if (scrolls(style.overflowX, node.scrollWidth - node.clientWidth) || scrolls(style.overflowY, node.scrollHeight - node.clientHeight)) faults.add(`scrolls: ${node.dataset.testid ?? node.classList}`);
    if (node.matches('.sample .output > [title]')) return;  // an untrained model's endless output ends in "…"
    if (style.textOverflow === 'ellipsis' && node.scrollWidth > node.clientWidth + 1) faults.add(`cut short: ${node.textContent}`);
    for (const child of (node.shadowRoot ?? node).childNodes) look(child, clips ? [...frames, box] : frames);
  };
  look(main, [new DOMRect(0, 0, innerWidth, innerHeight)]);
  return [seen.join(' '), [...faults].slice(0, 4)];
}"""

# Counts the messages that the page sends to its server, and those that come back after the last.
_COUNT_MESSAGES = """() => {
  const send = WebSocket.prototype.send;
  Object.assign(window, {sent: 0, answers: 1});
  const count = () => window.answers++;
  WebSocket.prototype.send = function (message) {
    Object.assign(window, {sent: window.sent + 1, answers: 0});
    this.addEventListener('message', count);
    send.call(this, message);
  };
}"""


def look(page, smallest=None):
    """The text in sight, and its faults."""
    return page.evaluate(_LOOK, smallest or SMALLEST_TEXT[page.viewport_size["width"]])


def look_when_still(page):
    page.wait_for_function("window.answers > 0")
    view_of(page)
    return look(page)


def click_through(page, key):
    """Press `key` until nothing changes any more. Yields each view's text and faults."""
    before, now = None, look_when_still(page)
    while now[0] != before:
        yield now
        before, sent = now[0], page.evaluate("window.sent")
        page.keyboard.press(key)
        now = look(page)
        if now[0] == before or page.evaluate("window.sent") > sent:
            page.wait_for_function("sent => window.sent > sent", arg=sent)
            now = look_when_still(page)


def play(page, on_view=lambda text: None, most=None):
    """Click to the end at 1920 × 1080, and back at 1024 × 768. Returns the faults.

    `on_view` gets the text of each view, of which there are at `most` so many each way.
    """
    page.emulate_media(reduced_motion="reduce")
    page.locator("[data-listening]").wait_for(state="attached")
    page.evaluate(_COUNT_MESSAGES)
    found = {}
    for size, key in ((WIDE, "PageDown"), (SQUARE, "PageUp")):
        page.set_viewport_size(size)
        for number, (text, faults) in enumerate(islice(click_through(page, key), most)):
            on_view(text)
            for fault in faults:
                found.setdefault((key, fault), f"{size['width']}, press {number}: {fault}")
    return list(found.values())
