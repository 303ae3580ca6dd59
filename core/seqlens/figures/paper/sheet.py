"""A sheet to draw on, measured in points from its top left corner."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple
from unicodedata import category

import matplotlib.style
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.textpath import TextToPath

from seqlens.errors import SeqlensError
from seqlens.figures.paper import direction, typefaces
from seqlens.figures.paper.style import PaperFigure, PaperStyle

POINTS_PER_CM = 72 / 2.54
_DOTS_PER_INCH = 300
_MAX_PIXELS = 80_000_000
# Fonts go into the file: as TrueType, which publishers ask for, or in an SVG as outlines.
_SETTINGS: Any = {"pdf.fonttype": 42, "svg.fonttype": "path", "svg.hashsalt": "seqlens"}
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}

_lock = threading.Lock()  # matplotlib's settings and fonts are shared by all threads


class _Word(NamedTuple):
    text: str
    is_marked: bool
    is_leftward: bool
    length: float


class Sheet:
    """A page whose width is fixed first, and whose height follows from what is drawn on it."""

    def __init__(self, style: PaperStyle) -> None:
        self.style, self.size, self.width = style, style.font_size, 0.0
        self.figure, self.families = Figure(), typefaces.first_families(style.font)
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self._ruler, self._letters, self._missing = TextToPath(), set[str](), set[str]()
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
            font = self._font(text, bold, 1)
            self._widths[text, bold], *_ = self._ruler.get_text_width_height_descent(
                text, font, False
            )
        return self._widths[text, bold]

    def write(
        self, x: float, y: float, text: str, *, bold: bool = False, scale: float = 1, **look: Any
    ) -> None:
        """Write one line of text, with its middle at `y` whatever letters it has."""
        drop = 0.35 * self.size * scale
        place = (x + drop, y) if look.get("rotation") else (x, y + drop)
        font = self._font(text, bold, scale)
        self.axes.text(*place, text, font=font, parse_math=False, rotation_mode="anchor", **look)

    def paragraph(
        self,
        words: Sequence[tuple[str, bool]],
        x: float,
        y: float,
        width: float,
        **look: Any,
    ) -> float:
        """Write words in lines, underline the marked ones, and return the y below the last line."""
        height, space = 1.35 * self.size, 0.35 * self.size
        leftward = direction.runs_leftward(text for text, _ in words)
        for line in _lines(
            self._words(words, leftward, width, look.get("bold", False)), width, space
        ):
            left = x + (width + space - sum(word.length + space for word in line)) * leftward
            for place in direction.visual_order([word.is_leftward for word in line], leftward):
                text, is_marked, is_leftward, length = line[place]
                # The mark turns a word without letters too, such as "(2)" or "?".
                self.write(
                    left, y + height / 2, direction.RIGHT_TO_LEFT_MARK * is_leftward + text, **look
                )
                if is_marked:
                    under = [y + 0.92 * height] * 2
                    self.axes.plot([left, left + length], under, color="black", linewidth=0.7)
                left += length + space
            y += height
        return y

    def _words(
        self, words: Sequence[tuple[str, bool]], leftward: bool, width: float, bold: bool
    ) -> Iterator[_Word]:
        turned = direction.directions([text for text, _ in words], leftward)
        for (text, is_marked), is_leftward in zip(words, turned, strict=True):
            for part in self._break_word(text, width, bold):
                yield _Word(part, is_marked, is_leftward, self.measure(part, bold=bold))

    def _break_word(self, word: str, width: float, bold: bool) -> Iterator[str]:
        """The parts of a word that is longer than a line, such as a Chinese sentence."""
        start, length = 0, 0.0
        if self.measure(word, bold=bold) > width:
            for place, letter in enumerate(word):
                if (length := length + self.measure(letter, bold=bold)) > width and place > start:
                    yield word[start:place]
                    start, length = place, self.measure(letter, bold=bold)
        yield word[start:]

    def finish(self, height: float) -> PaperFigure:
        kind, file = self.style.format, io.BytesIO()
        if kind == "png" and self.width * height * (_DOTS_PER_INCH / 72) ** 2 > _MAX_PIXELS:
            raise SeqlensError("This figure is too large for a PNG. Choose PDF or SVG.")
        self.figure.set_size_inches(self.width / 72, height / 72)
        self.axes.set(xlim=(0, self.width), ylim=(height, 0))
        if not all(map(typefaces.is_truetype, self.families)):
            matplotlib.rcParams["pdf.fonttype"] = 3  # as TrueType, such a font makes a faulty PDF
        self.figure.savefig(file, format=kind, dpi=_DOTS_PER_INCH, metadata=_UNDATED[kind])
        return PaperFigure(file.getvalue(), self._missing_note())

    def _font(self, text: str, bold: bool, scale: float) -> font_manager.FontProperties:
        for letter in sorted(set(text) - self._letters):
            self._letters.add(letter)
            if category(letter) != "Cf" and not typefaces.has_letter(self.families, letter):
                if family := typefaces.installed_family(letter):
                    self.families = [*self.families, family]
                else:
                    self._missing.add(letter)
        weight = "bold" if bold else "normal"
        return font_manager.FontProperties(
            family=self.families, weight=weight, size=self.size * scale
        )

    def _missing_note(self) -> list[str]:
        missing = " ".join(sorted(self._missing)[:12])
        note = f"The installed fonts lack {missing}, so these are boxes. Install one that has them."
        return [note] * bool(missing)


def _lines(words: Iterator[_Word], width: float, space: float) -> Iterator[list[_Word]]:
    line: list[_Word] = []
    for word in words:
        if line and sum(other.length + space for other in line) + word.length > width:
            yield line
            line = []
        line.append(word)
    yield from [line] * bool(line)


def draw_on_sheet(style: PaperStyle, draw: Callable[[Sheet], float]) -> PaperFigure:
    """Make a figure with `draw`, which returns the height that it used.

    The user's own matplotlib settings do not apply.
    """
    with _lock, matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the figure's notes say so
        sheet = Sheet(style)
        return sheet.finish(draw(sheet))


def plain(text: str) -> list[tuple[str, bool]]:
    """The words of `text`, none of them marked, as `Sheet.paragraph` takes them."""
    return [(word, False) for word in text.split()]
