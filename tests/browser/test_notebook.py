"""The example notebook, executed by a real kernel, with its outputs shown in Chromium."""

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import expect

from tests.browser.driving import ROOT


def test_the_example_notebook_shows_heatmaps_and_players(page, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    page.set_content("".join(output.get("data", {}).get("text/html", "") for output in outputs))
    expect(page.locator(".seqlens-heatmap")).to_have_count(4)
    expect(page.locator(".seqlens-heatmap").first).to_contain_text("voiture")
    expect(page.locator(".beam-player .tree").last).to_contain_text("어제")
