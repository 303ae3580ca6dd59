"""Figures for papers: their size, fonts and cells, read back from the files."""

import io
import re

import numpy as np
import pytest
from PIL import Image

import seqlens
from seqlens.cli import build
from seqlens.errors import SeqlensError
from seqlens.figures.paper.heatmaps import heatmap_figure
from seqlens.figures.paper.style import PaperStyle
from seqlens.figures.paper.tree import tree_figure

MATRIX = seqlens.heatmap(["$5", "or", "$6"], ["물", "뷁"], [[0, 0, 1], [0.25, 0.75, 0]])


def figure(*arguments):
    build(("figure",))(["figure", *map(str, arguments)], standalone_mode=False)


def pixels(content):
    return np.array(Image.open(io.BytesIO(content)).convert("RGB")).astype(int)


def svg_texts(content):
    """Matplotlib leaves each text in a comment, beside its outlines."""
    return re.findall(r"<!-- (.*?) -->", content.decode())


def test_a_pdf_has_its_width_and_its_fonts_hangul_included():
    content, notes = heatmap_figure(MATRIX, PaperStyle(width=7.5))
    assert float(re.search(rb"MediaBox \[ 0 0 ([\d.]+)", content)[1]) == pytest.approx(
        7.5 / 2.54 * 72
    )
    fonts = re.findall(rb"/FontName /\w+\+([\w-]+)", content)
    assert set(fonts) == {b"DejaVuSans", b"NanumGothicCoding"}
    assert (content.count(b"/FontFile2"), notes) == (len(fonts), [])


def test_an_svg_needs_no_font_and_writes_values_if_asked():
    plain, numbered = (
        heatmap_figure(MATRIX, PaperStyle(format="svg", values=v))[0] for v in (None, True)
    )
    assert b"<text" not in plain
    assert {"$5", "$6", "물"} <= set(svg_texts(plain))
    assert [t for t in svg_texts(numbered) if "." in t] == [
        "0.00",
        "0.00",
        "1.00",
        "0.25",
        "0.75",
        "0.00",
    ]
    assert not any("." in text for text in svg_texts(plain))


@pytest.mark.parametrize("transposed", [False, True])
def test_the_full_cell_is_where_it_belongs(transposed):
    image = pixels(heatmap_figure(MATRIX, PaperStyle(format="png", transposed=transposed))[0])
    is_full = np.abs(image - (0x2A, 0x7F, 0xDE)).sum(2) == 0
    y, x = (
        np.median(places) / size
        for places, size in zip(is_full.nonzero(), image.shape, strict=False)
    )
    assert (x < 0.5, y > 0.55) == (transposed, transposed)


def test_grey_has_no_colour(en_fr):
    style = PaperStyle(format="png", grey=True)
    for content, _ in (
        heatmap_figure(MATRIX, style),
        tree_figure(en_fr.translate("Go.", 2), style),
    ):
        assert np.ptp(pixels(content), axis=2).max() == 0


@pytest.mark.parametrize("style", [{"width": 9}, {"transposed": True}])
def test_a_tree_has_every_survivor_with_its_sum(en_fr, style):
    trace = en_fr.translate("She bought a red car.", 2)
    texts = svg_texts(tree_figure(trace, PaperStyle(format="svg", **style)).content)
    sums = {f"{c.total:.2f}".replace("-", "−") for step in trace.steps for c in step.candidates[:2]}
    assert sums | {"voiture"} <= set(texts)


def test_what_does_not_fit_or_has_no_glyph_is_said():
    with pytest.raises(SeqlensError, match=r"needs [\d.]+ cm, not 2\."):
        heatmap_figure(MATRIX, PaperStyle(width=2, font_size=20))
    assert "lack 🦊" in heatmap_figure(seqlens.heatmap(["🦊"], ["a"], [[1]])).notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["heatmap", "Go.", "-o", "a.jpg"], r"must end in \.pdf"),
        (["heatmap", "Go", "home", "-o", "a.pdf"], "in quotes"),
        (["heatmap", "Go.", "-m", "study/no-attention", "-o", "a.pdf"], "no attention"),
        (["heatmap", "Go.", "--steering", "[", "-o", "a.pdf"], "takes JSON"),
        (["heatmap", "Go.", "--font", "Nonesuch", "-o", "a.pdf"], "No font named"),
        (["tree", "Go.", "-k", 50, "-o", "a.pdf"], "limit is 20"),
        (["wall", "{a|b}" * 9, "-o", "a.pdf"], "limit is 48"),
        (["wall", "-o", "a.pdf"], "Give a sentence"),
        (["wall", "Go.", "-o", "nowhere/a.pdf"], "folder that exists"),
    ],
)
def test_a_refused_figure_leaves_no_file(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SeqlensError, match=message):
        figure(*arguments)
    assert not list(tmp_path.iterdir())
