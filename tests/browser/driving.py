"""Starting the real app and a real browser, for benchmarks, recordings and browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
_STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py")
_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
)


class App(NamedTuple):
    url: str
    home: Path
    pid: int

    def link(self, page="", **query):
        return f"{self.url}/{page}?{urlencode(query, doseq=True)}".rstrip("?")


def find_chromium():
    names = [os.environ.get("SEQLENS_BROWSER", ""), *_BROWSERS]
    return next(filter(None, map(shutil.which, names)), None)


def launch_browser(playwright):
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    return playwright.chromium.launch(executable_path=find_chromium(), args=flags)


def find_firefox():
    return shutil.which("firefox") or shutil.which("firefox-esr")


def launch_firefox(playwright):
    """An ordinary Firefox, driven over WebDriver BiDi."""
    return playwright.firefox.launch(channel="moz-firefox", executable_path=find_firefox())


def new_context(browser):
    """A laptop's window with no history."""
    return browser.new_context(viewport={"width": 1366, "height": 768})


@contextmanager
def running_app(home, *flags, command=_STREAMLIT, cwd=ROOT, **env):
    """The app on a free loopback port, without SEQLENS_DATA unless `env` sets it."""
    port = free_port()
    environment = {k: v for k, v in os.environ.items() if k != "SEQLENS_DATA"}
    environment |= {"SEQLENS_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true", **env}
    if other := os.environ.get("SEQLENS_CHECKOUT"):  # another version, for a paired run
        cwd, environment["PYTHONPATH"] = other, str(Path(other, "core"))
    port_flag = "--server.port" if "streamlit" in command else "--port"
    process = subprocess.Popen(
        [*command, port_flag, str(port), *flags],
        cwd=cwd,
        env=environment,
        stdout=subprocess.DEVNULL,
    )
    try:
        wait_for_port(port, process)
        yield App(f"http://127.0.0.1:{port}", Path(home), process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def app_in_browser(command=_STREAMLIT):
    """The app in an empty SEQLENS_HOME, and a browser to drive it."""
    with (
        tempfile.TemporaryDirectory() as home,
        running_app(home, command=command) as app,
        sync_playwright() as playwright,
        launch_browser(playwright) as browser,
    ):
        yield app, browser


def settle(page):
    """Wait until the page's script has run to its end."""
    page.wait_for_selector(
        '[data-testid="stApp"][data-test-script-state="notRunning"] h1', timeout=90_000
    )


def go_to(page, title):
    """Open a page from the menu."""
    from ui.navigation import MENU

    group = next(name for name, pages in MENU.items() if title in pages.values())
    if group:
        page.get_by_test_id("stTopNavSection").get_by_text(group, exact=True).click(timeout=90_000)
    link = page.get_by_test_id("stTopNavDropdownLink" if group else "stTopNavLink")
    link.get_by_text(title, exact=True).filter(visible=True).click(timeout=90_000)
    page.get_by_role("heading", name=title, exact=True, level=1).wait_for(timeout=90_000)
    settle(page)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            return
        except OSError:
            time.sleep(0.05)
    raise RuntimeError("The app did not start.")
