"""How a figure for a paper looks, and the command that makes it."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from pydantic import Field

from seqlens.settings import Settings

Format = Literal["pdf", "svg", "png"]
Kind = Literal["heatmap", "wall", "tree"]

USUAL_WIDTHS: dict[Kind, float] = {"heatmap": 8.0, "wall": 16.0, "tree": 16.0}
FILE_STEMS: dict[Kind, str] = {"heatmap": "heatmap", "wall": "wall", "tree": "beam-tree"}


class PaperStyle(Settings):
    """The size and look of a figure. None leaves a choice to its kind."""

    format: Format = "pdf"
    width: float | None = Field(
        default=None, ge=2, le=100
    )  # centimetres; None: usual, or as needed
    font_size: float = Field(default=8.0, ge=4, le=36)  # points
    font: str | None = None  # an installed one, tried before the two that are always there
    grey: bool = False
    transposed: bool = False
    values: bool | None = None  # None: on a tree, but not on a heatmap


class PaperFigure(NamedTuple):
    """A file's content, and what is wrong with it."""

    content: bytes
    notes: Sequence[str] = ()


def figure_command(
    kind: Kind, style: PaperStyle, options: Mapping[str, object], texts: Sequence[str] = ()
) -> str:
    """The POSIX shell command that makes a figure.

    A list repeats its option, and None or False leaves the option out.
    """
    looks = style.model_dump(exclude_defaults=True, exclude={"format"})
    looks["no_values"] = style.values is False
    words = ["seqlens", "figure", kind, "--out", f"{FILE_STEMS[kind]}.{style.format}"]
    for name, given in {**options, **looks}.items():
        flag = f"--{name.replace('_', '-')}"
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words += [flag] if value is True else [flag, str(value)]
    return shlex.join([*words, *["--"] * any(text.startswith("-") for text in texts), *texts])
