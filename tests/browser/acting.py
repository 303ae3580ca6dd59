"""What a user does on a page, and what they then see."""

# ruff: noqa: E501

import re
import time
from difflib import ndiff

from playwright.sync_api import TimeoutError as PlaywrightTimeout

from tests.browser.driving import settle

# All text and every control's value, also inside views, less what depends on the clock.
_VIEW = """() => {
  const read = (node) => {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element) || node.matches('style, .tip, .hoverlayer, .seqlens-times')) return '';
    if (node.matches('[title^="Of this search"], details:has(input), [data-testid=InputInstructions]')) return '';
    if (node.matches('input, textarea')) return `[${node.type === 'checkbox' ? node.checked : node.value}]`;
    if (node instanceof HTMLElement && getComputedStyle(node).display === 'none') return '';
    const chosen = node.matches('[aria-checked=true], [aria-pressed=true], [aria-selected=true], [aria-current=true]');
    return '*'.repeat(chosen) + [...(node.shadowRoot ?? node).childNodes].map(read).join(' ');
  };
  const isBusy = document.querySelector('[data-testid=stSkeleton], [data-test-script-state]:not([data-test-script-state=notRunning])');
  return isBusy ? null : read(document.querySelector('[data-testid=stMain]')).replace(/\\s+/g, ' ');
}"""


def view_of(page):
    """Once it has stopped changing."""
    settle(page)
    seen = []
    while len(seen) < 3 or not seen[-1] or len(set(seen[-3:])) > 1:
        page.wait_for_timeout(200)
        seen.append(page.evaluate(_VIEW))
    return seen[-1]


def same_view(page, view):
    deadline = time.monotonic() + 20
    while (now := view_of(page)) != view and time.monotonic() < deadline:
        pass
    assert now == view, [word for word in ndiff(view.split(), now.split()) if word[0] in "+-"]


def enter(page, text, label="Sentence"):
    name = re.compile(f"^{re.escape(label)}( \\(|$)")
    box = page.get_by_role("textbox", name=name).or_(page.get_by_role("spinbutton", name=name))
    if page.context.browser.browser_type.name == "firefox":  # where `fill` goes unseen by React
        box.press("ControlOrMeta+a")
        page.keyboard.type(text)
    else:
        box.fill(text)
    is_area = box.evaluate("box => box.localName === 'textarea'")
    box.press("Control+Enter" if is_area else "Enter")


def click(page, name):
    roles = [page.get_by_role(role, name=name, exact=True) for role in ("button", "radio", "tab")]
    roles[0].or_(roles[1]).or_(roles[2]).first.click()


def choose(page, name):
    click(page, name)
    view_of(page)


def pick(page, label, option):
    """A list closes when the page scrolls or redraws under it, so it may need opening again."""
    box = page.get_by_role("combobox", name=re.compile(f"{label}$"))
    menu = page.get_by_role("listbox")  # a player's own <select> has options too
    for patience in (3_000, 10_000, None):
        if not menu.get_by_role("option").count():
            box.click()
        try:
            menu.get_by_role("option", name=option, exact=True).click(timeout=patience)
            break
        except PlaywrightTimeout:
            if patience is None:
                raise
            page.keyboard.press("Escape")
    if menu.get_by_role("option").count():
        page.keyboard.press("Escape")


def nudge(page, label):
    page.get_by_role("slider", name=label).press("ArrowLeft")
    page.wait_for_timeout(300)


def within(page, name, act):
    """Open a popover or an expander, act, and close it."""
    opener = page.get_by_role("button", name=name).or_(page.locator("summary", has_text=name)).first
    opener.click()
    view_of(page)  # it slides open
    act()
    view_of(page)
    if opener.get_attribute("aria-expanded") != "false":
        opener.click()


def upload(page, *paths):
    page.locator("input[type=file]").first.set_input_files(paths)


def download(page, name, extension):
    with page.expect_download() as saved:
        page.get_by_role("button", name=f"Download {name} as {extension}").first.click()
    return saved.value.path()
