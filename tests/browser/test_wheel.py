"""The wheel, installed into a new environment and run outside the checkout."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driving import ROOT, go_to, running_app
from ui.navigation import PAGES


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment's `sysconfig` paths. It borrows the dependencies, but not the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    venv.create(folder / "env")
    paths = sysconfig.get_paths("venv", {"base": folder / "env", "platbase": folder / "env"})
    pip = [sys.executable, "-m", "pip", "--python", folder / "env", "install", "-q"]
    subprocess.run([*pip, "--no-deps", "--no-index", *folder.glob("*.whl")], check=True)
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    return {name: Path(path) for name, path in paths.items()}


def test_site_packages_gains_no_name_but_seqlens(installed):
    names = {path.name.split("-")[0] for path in installed["purelib"].iterdir()}
    assert names == {"seqlens", "borrowed.pth"}


def test_the_command_translates(installed, tmp_path):
    command = [installed["scripts"] / "seqlens", "translate", "She bought a red car yesterday."]
    output = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert output == "Elle a acheté une voiture rouge hier.\n"


def test_every_page_opens(installed, page, home, tmp_path):
    command = (str(installed["scripts"] / "seqlens"), "app")
    with running_app(home, command=command, cwd=tmp_path) as app:
        # A new server must not skip app.py, and so the menu, when a link is its first request.
        page.goto(app.link("bleu"))
        for title in reversed(PAGES.values()):
            go_to(page, title)
            assert not page.locator('[data-testid="stException"], .seqlens-message.error').count()
        go_to(page, "Translate")
        expect(page.locator(".st-key-chart-attention .matrix")).to_be_visible()
