"""The options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from seqlens.errors import SeqlensError
from seqlens.search.settings import LengthNorm

ModelName = Annotated[
    str,
    typer.Option(
        "--model", "-m", help="A shipped name, a run's name, a folder, hf:NAME or py:FILE:NAME."
    ),
]
Beam = Annotated[int, typer.Option("--beam", "-k", help="The beam width; 1 is greedy.")]
Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model", "-m", help="A name or a folder. Repeat it to compare.", show_default="en-fr"
    ),
]
Beams = Annotated[
    list[int] | None,
    typer.Option("--beam", "-k", help="The beam width. Repeat it to compare.", show_default="5"),
]
MaxSteps = Annotated[
    int | None, typer.Option(help="The step limit T.", show_default="twice the source, plus ten")
]
Normalisation = Annotated[LengthNorm, typer.Option(help="What the final ranking divides by.")]
Alpha = Annotated[float, typer.Option(help="The exponent of the length normalisation.")]
Part = Annotated[
    Literal["test", "validation", "all"] | None,
    typer.Option(help="The part to score.", show_default="test, but all of your own file"),
]
AsTyped = Annotated[
    bool, typer.Option("--as-typed", help="Do not tidy a source's case and punctuation.")
]
Int8 = Annotated[
    bool,
    typer.Option("--int8", help="Search in 8-bit arithmetic: faster, and approximate."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def sampling_option(text: str, *flags: str) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel="Sampling")


Temperature = Annotated[float, sampling_option("Below 1 sharpens, and above 1 flattens.")]
TopK = Annotated[int | None, sampling_option("Draw only from the k likeliest tokens.")]
TopP = Annotated[float | None, sampling_option("Draw only from the fewest tokens that sum to p.")]
Seed = Annotated[int, sampling_option("The same seed gives the same draws.")]


def check_destination(out: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse an output file that cannot be written, or that is one of the inputs."""
    if out.is_dir() or not out.parent.is_dir():
        raise SeqlensError(f"{out} cannot be written: name a file in a folder that exists.")
    if out.exists() and any(Path(part).exists() and out.samefile(part) for part in inputs):
        raise SeqlensError(f"{out} is itself being read. Give the output another name.")
