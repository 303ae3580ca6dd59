"""Each download is rendered by another program, or read, and held to the picture."""

import csv
import io
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from seqlens.figures.attention.alignment import attention_grid
from tests.browser.acting import download, view_of
from tests.browser.conftest import lacking

SVG = "{http://www.w3.org/2000/svg}"
WORD = "Donaudampfschifffahrtsgesellschaft"
FIGURES = [
    ("", {"model": "en-ko", "text": "Tom is a doctor."}, ["attention", "step"], "톰"),
    ("", {"view": "lines"}, ["attention-lines"], "voiture"),
    ("network", {}, ["network"], "weighted sum"),
    ("beam_search", {}, ["beam-search", "three-searches"], "</s>"),
    ("beam_sizes", {}, ["attention-k1", "beam-trees"], "</s>"),
    ("sampling", {}, ["sampling"], "film"),
    ("sampling", {"section": "risk"}, ["minimum-risk"], "film"),
    ("teacher_forcing", {}, ["teacher-forcing"], "Reference"),
    ("teacher_forcing", {"section": "exposure"}, ["recovery"], "never"),
    ("bleu", {"stage": "all"}, ["bleu-ngrams", "bleu-brevity", "bleu-score"], "e"),
    ("evaluate", {}, ["evaluation", "by-length"], "BLEU"),
]


def rendered(path):
    if not shutil.which("rsvg-convert"):
        lacking("no rsvg-convert on PATH")
    done = subprocess.run(["rsvg-convert", path], capture_output=True, check=True)
    return Image.open(io.BytesIO(done.stdout)).convert("RGB")


def has_clear_edges(picture):
    """A label that is cut off reaches the edge."""
    pixels = np.asarray(picture.convert("RGB"))
    edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return len(np.unique(edges, axis=0)) == 1


def ink(picture):
    return 255 - np.asarray(picture.convert("L").resize((12, 6), Image.BOX), float)


def text_of(path):
    return "".join(ElementTree.parse(path).getroot().itertext())


@pytest.mark.parametrize(("route", "query", "names", "word"), FIGURES)
def test_a_figure_is_plain_vector_drawing_and_whole(app, page, route, query, names, word):
    page.goto(app.link(route, **query))
    view_of(page)
    for name in names:
        vector, raster = download(page, name, "SVG"), Image.open(download(page, name, "PNG"))
        tags = {element.tag for element in ElementTree.parse(vector).iter()}
        assert not tags & {f"{SVG}foreignObject", f"{SVG}image"}, name
        assert word in text_of(vector), name
        picture = rendered(vector)
        assert has_clear_edges(picture), name
        assert has_clear_edges(raster), name
        assert np.corrcoef(ink(picture).ravel(), ink(raster).ravel())[0, 1] > 0.7, name


def test_the_heatmaps_files_hold_its_weights_and_whole_labels(app, page, en_fr):
    text = f"Unfortunately, {WORD} is closed."
    grid = attention_grid(en_fr.translate(text))
    page.goto(app.link(text=text))
    view_of(page)
    header, *rows = csv.reader(
        download(page, "attention", "CSV").read_text("utf-8-sig").splitlines()
    )
    assert header[1:] == grid.source_labels
    assert WORD in header
    assert np.allclose([[float(cell) for cell in row[1:]] for row in rows], grid.weights, atol=1e-6)

    vector = download(page, "attention", "SVG")
    picture, drawn = rendered(vector), page.locator(".matrix").bounding_box()
    assert has_clear_edges(picture)
    cells = page.locator(".ground").bounding_box()
    root = ElementTree.parse(vector).getroot()
    shift = [float(n) for n in root[1].get("transform")[10:-1].split()]
    inner = root[1][0]
    left = shift[0] + float(inner.get("x")) + cells["x"] - drawn["x"]
    top = shift[1] + float(inner.get("y")) + cells["y"] - drawn["y"]
    area = picture.crop((left, top, left + cells["width"], top + cells["height"]))
    red = np.asarray(area.resize(np.shape(grid.weights)[::-1], Image.NEAREST))[..., 0]
    assert np.allclose((243 - red.astype(float)) / (243 - 42), grid.weights, atol=0.03)


def test_the_steps_picture_has_the_rows_that_are_scrolled_away(app, page):
    page.goto(app.link(text="Yesterday " + "the old man and " * 4 + "Tom went home.", step=2))
    view_of(page)
    saved = text_of(download(page, "step", "SVG"))
    assert "Tom" in saved
    assert "home" in saved
    assert page.locator(".sources").evaluate("list => list.scrollHeight > list.clientHeight")
