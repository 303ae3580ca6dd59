"""A sheet to draw on, measured in points from its top left corner."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.textpath import TextToPath

from seqlens.errors import SeqlensError
from seqlens.figures.paper.style import PaperFigure, PaperStyle

POINTS_PER_CM = 72 / 2.54
_DOTS_PER_INCH = 300
_MAX_PIXELS = 80_000_000
_HANGUL_FONT = Path(__file__).parent / "fonts" / "NanumGothicCoding.ttf"
# Fonts go into the file: as TrueType, which publishers ask for, or in an SVG as outlines.
_SETTINGS: Any = {"pdf.fonttype": 42, "svg.fonttype": "path", "svg.hashsalt": "seqlens"}
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}

_lock = threading.Lock()  # matplotlib's settings and fonts are shared by all threads


class Sheet:
    """Its width is fixed first. Its height is whatever the drawing comes to."""

    def __init__(self, style: PaperStyle) -> None:
        self.style, self.size, self.width = style, style.font_size, 0.0
        self.figure, self.families = Figure(), _families(style.font)
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self._ruler, self._characters = TextToPath(), set[str]()
        self._widths: dict[tuple[str, bool], float] = {}

    def fit(self, needed: float, usual_cm: float) -> None:
        """Take the width that was asked for, if it gives the `needed` points."""
        needed_cm = -(-10 * needed // POINTS_PER_CM) / 10
        width = self.style.width or min(100, max(usual_cm, needed_cm))
        if width < needed_cm:
            raise SeqlensError(
                f"At font size {self.size:g} this figure needs {needed_cm:g} cm, not {width:g}. "
                "Widen it, transpose it, or lower the font size."
            )
        self.width = width * POINTS_PER_CM

    def measure(self, text: str, *, bold: bool = False) -> float:
        if (text, bold) not in self._widths:
            font = self._font(bold, 1)
            self._widths[text, bold] = self._ruler.get_text_width_height_descent(text, font, False)[
                0
            ]
        return self._widths[text, bold]

    def write(
        self, x: float, y: float, text: str, *, bold: bool = False, scale: float = 1, **look: Any
    ) -> None:
        """`y` is the middle of the line, which stays level whatever letters the text has."""
        self._characters.update(text)
        drop = 0.35 * self.size * scale
        place = (x + drop, y) if look.get("rotation") else (x, y + drop)
        font = self._font(bold, scale)
        self.axes.text(*place, text, font=font, parse_math=False, rotation_mode="anchor", **look)

    def paragraph(
        self,
        words: Sequence[tuple[str, bool]],
        x: float,
        y: float,
        width: float,
        **look: Any,
    ) -> float:
        """Words in lines, underlined where marked. Gives the y below the last line."""
        left, line, bold = x, 1.35 * self.size, look.get("bold", False)
        for word, is_marked in words:
            length = self.measure(word, bold=bold)
            if left > x and left + length > x + width:
                left, y = x, y + line
            self.write(left, y + line / 2, word, scale=min(1, width / (length or 1)), **look)
            if is_marked:
                ends, under = [left, left + min(length, width)], y + 0.92 * line
                self.axes.plot(ends, [under, under], color="black", linewidth=0.7)
            left += length + 0.35 * self.size
        return y + line * bool(words)

    def finish(self, height: float) -> PaperFigure:
        kind, file = self.style.format, io.BytesIO()
        if kind == "png" and self.width * height * (_DOTS_PER_INCH / 72) ** 2 > _MAX_PIXELS:
            raise SeqlensError("This figure is too large for a PNG. Choose PDF or SVG.")
        self.figure.set_size_inches(self.width / 72, height / 72)
        self.axes.set(xlim=(0, self.width), ylim=(height, 0))
        self.figure.savefig(file, format=kind, dpi=_DOTS_PER_INCH, metadata=_UNDATED[kind])
        return PaperFigure(file.getvalue(), self._missing_note())

    def _font(self, bold: bool, scale: float) -> font_manager.FontProperties:
        weight = "bold" if bold else "normal"
        return font_manager.FontProperties(
            family=self.families, weight=weight, size=self.size * scale
        )

    def _missing_note(self) -> list[str]:
        files = (
            font_manager.findfont(font_manager.FontProperties(family=[f])) for f in self.families
        )
        known = {chr(code) for file in files for code in font_manager.get_font(file).get_charmap()}
        missing = " ".join(sorted(self._characters - known)[:12])
        note = f"The fonts lack {missing}, so these are boxes. The command's --font names another."
        return [note] * bool(missing)


def draw_on_sheet(style: PaperStyle, draw: Callable[[Sheet], float]) -> PaperFigure:
    """`draw` gives the height that it used. The user's own matplotlib settings do not apply."""
    with _lock, matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the figure's notes say so
        sheet = Sheet(style)
        return sheet.finish(draw(sheet))


def plain(text: str) -> list[tuple[str, bool]]:
    """For `Sheet.paragraph`."""
    return [(word, False) for word in text.split()]


def _families(wanted: str | None) -> list[str]:
    if wanted and wanted not in font_manager.get_font_names():
        raise SeqlensError(f"No font named {wanted} is installed.")
    return [*filter(None, [wanted]), "DejaVu Sans", _hangul_family()]


@cache
def _hangul_family() -> str:
    """It has one weight, which must serve for bold as well."""
    entry = font_manager.FontEntry(fname=str(_HANGUL_FONT), name="seqlens Hangul", size="scalable")
    for weight in (400, 700):
        font_manager.fontManager.ttflist.append(replace(entry, weight=weight))
    return entry.name
