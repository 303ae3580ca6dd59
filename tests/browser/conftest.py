"""A real server and real browsers. Every test also fails on a script error or a remote request."""

import os
import shutil
from itertools import product

import pytest
import torch
from playwright.sync_api import expect, sync_playwright

from seqlens.ownership import REMOTE_START
from seqlens.runs.creation import complete_recipe, created
from seqlens.runs.training_corpus import read_training_corpus
from seqlens.training.trainer import Trainer
from tests.browser.driving import (
    find_chromium,
    find_firefox,
    launch_browser,
    launch_firefox,
    new_context,
    running_app,
)

GUEST = "$x$ _mine_ &amp;"

expect.set_options(timeout=60_000)
for name in REMOTE_START:  # the servers are a laptop's, also where the tests are run over SSH
    os.environ.pop(name, None)


def lacking(reason):
    pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    if not find_chromium():
        lacking("no Chromium or Chrome on PATH; set SEQLENS_BROWSER to one")
    with launch_browser(playwright) as browser:
        yield browser


@pytest.fixture(scope="session")
def firefox(playwright):
    if not find_firefox():
        lacking("no Firefox on PATH")
    with launch_firefox(playwright) as browser:
        yield browser


@pytest.fixture(scope="session")
def app(browser, tmp_path_factory):
    """The shared server: `app.url`, and `app.home`, its SEQLENS_HOME. It has no corpora."""
    with running_app(tmp_path_factory.mktemp("home")) as app:
        yield app


@pytest.fixture
def guest(app, tmp_path):
    """The name of a user's own run, which is three updates long."""
    sources = [" ".join(letters) for letters in product("abcd", repeat=4)]
    (tmp_path / "letters.tsv").write_text("".join(f"{s}\t{s.upper()}\n" for s in sources))
    folder, pairs = app.home / "runs" / GUEST, read_training_corpus([str(tmp_path / "letters.tsv")])
    recipe = complete_recipe({"budget": {"updates": 3}, "architecture": {"width": 8}}, pairs)
    with created(folder, recipe, pairs):
        list(Trainer(recipe, pairs.splits, folder, torch.device("cpu"), "letters").run())
    yield GUEST
    shutil.rmtree(folder)


@pytest.fixture
def page(browser):
    yield from watched_page(browser)


@pytest.fixture(params=["browser", "firefox"], ids=["chromium", "firefox"])
def any_page(request):
    yield from watched_page(request.getfixturevalue(request.param))


def watched_page(browser):
    context = new_context(browser)
    page, faults = context.new_page(), []
    page.set_default_timeout(60_000)
    local = ("http://127.0.0.1", "ws://127.0.0.1", "blob:", "data:", "file:", "about:")
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda r: r.url.startswith(local) or faults.append(f"loaded {r.url}"))
    yield page
    faults += page.get_by_test_id("stException").all_inner_texts()
    context.close()
    assert not faults
