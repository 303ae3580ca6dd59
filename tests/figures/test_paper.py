"""Figures for papers: their size, fonts and cells, read back from the files."""

import io
import json
import re

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

import seqlens
from seqlens.cli import build
from seqlens.errors import SeqlensError
from seqlens.figures.paper.heatmaps import heatmap_figure, wall_figure
from seqlens.figures.paper.style import PaperStyle
from seqlens.figures.paper.tree import tree_figure
from seqlens.figures.wall.wall import Tile, Wall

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
    assert "lack \u0378" in heatmap_figure(seqlens.heatmap(["\u0378"], ["a"], [[1]])).notes[0]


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
        (["wall", "Go.", "--remark", "a", "--remark", "b", "-o", "a.pdf"], "each row: 1, not 2"),
        (["wall", "-o", "a.pdf"], "Give a sentence"),
        (["wall", "Go.", "-o", "nowhere/a.pdf"], "folder that exists"),
    ],
)
def test_a_refused_figure_leaves_no_file(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SeqlensError, match=message):
        figure(*arguments)
    assert not list(tmp_path.iterdir())


def svg_lines(content):
    """The texts at each height, from left to right."""
    placed = re.findall(r"<!-- (.*?) -->\s*<g [^>]*translate\(([\d.]+) ([\d.]+)", content.decode())
    lines = {}
    for text, _, y in sorted(placed, key=lambda item: (float(item[2]), float(item[1]))):
        lines.setdefault(y, []).append(text.lstrip("\u200f"))
    return list(lines.values())


@pytest.mark.parametrize(
    ("sentence", "order"),
    [
        ("אני שותה תה ?", [3, 2, 1, 0]),
        ("أنا أشرب 2 شاي", [3, 2, 1, 0]),
        ("טסתי אל New York היום", [4, 2, 3, 1, 0]),
        ("She said שלום עולם to me", [0, 1, 3, 2, 4, 5]),
    ],
)
def test_a_walls_words_run_in_the_direction_of_their_script(sentence, order):
    wall = Wall(["mine"], [sentence], [[Tile(sentence)]])
    lines = svg_lines(wall_figure(wall, PaperStyle(format="svg")).content)
    assert lines[1] == lines[2] == [sentence.split()[place] for place in order]


def test_a_hebrew_heatmap_begins_at_the_right():
    matrix = seqlens.heatmap("אני שותה </s>", "me", [[0.7, 0.2, 0.1]])
    lines = svg_lines(heatmap_figure(matrix, PaperStyle(format="svg", values=True)).content)
    assert lines[0] == ["&lt;/s&gt;", "שותה", "אני"]
    assert ["0.10", "0.20", "0.70"] in lines


def test_the_letters_of_a_hebrew_word_run_leftward():
    """Before 3.11, matplotlib set them from the left. Of these two, only lamed is tall."""
    wall = Wall(["לו"], [], [])
    is_ink = pixels(wall_figure(wall, PaperStyle(format="png", font_size=30)).content).sum(2) < 99
    word = is_ink[: round(1.35 * 30 * 300 / 72)]
    columns, top = word.any(0).nonzero()[0], word.any(1).argmax()
    assert word[top].argmax() > columns[0] + 0.3 * np.ptp(columns)


def test_a_wall_shows_its_rows_scores_and_every_reference(tmp_path):
    (tmp_path / "m.json").write_text(json.dumps([MATRIX.to_dict(), {"weights": [[1]]}]))
    remark = "BLEU 41.5. References: (1) Pars ! (2) Va-t'en."
    out = tmp_path / "wall.svg"
    figure("wall", "--matrices", tmp_path / "m.json", "--remark", remark, "-o", out)
    lines = [" ".join(line) for line in svg_lines(out.read_bytes())]
    assert lines[2:5] == ["BLEU 41.5. References:", "(1) Pars !", "(2) Va-t'en."]


def test_a_font_that_was_just_installed_is_used(cli, tmp_path, monkeypatch):
    letter, pen = "\U0010f00d", TTGlyphPen(None)  # for private use, so no other font has it
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "own"])
    font.setupCharacterMap({ord(letter): "own"})
    font.setupGlyf({name: pen.glyph() for name in (".notdef", "own")})
    font.setupHorizontalMetrics(dict.fromkeys((".notdef", "own"), (600, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Own", "styleName": "Regular", "psName": "OwnLetters"})
    font.setupOS2()
    font.setupPost()
    (tmp_path / "fonts").mkdir()
    font.save(tmp_path / "fonts" / "own.ttf")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "m").write_text(json.dumps(seqlens.heatmap([letter], "a", [[1]]).to_dict()))
    done = cli("figure", "heatmap", "--matrices", tmp_path / "m", "-o", tmp_path / "x.pdf")
    assert (done.stderr, b"+OwnLetters" in (tmp_path / "x.pdf").read_bytes()) == ("", True)
