"""The options that several commands share."""

from typing import Annotated, Literal

import typer

from seqlens.search.settings import LengthNorm

ModelName = Annotated[
    str, typer.Option("--model", "-m", help="A shipped name, a run's name or a folder.")
]
Beam = Annotated[int, typer.Option("--beam", "-k", help="The beam width; 1 is greedy.")]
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
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
