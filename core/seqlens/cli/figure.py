"""`seqlens figure`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast, get_args

import typer

import seqlens
from seqlens.cli.lines import reading_notes
from seqlens.cli.options import Alpha, AsTyped, MaxSteps, Normalisation, check_destination
from seqlens.errors import SeqlensError
from seqlens.figures.paper.style import Format, Kind, PaperFigure, PaperStyle
from seqlens.model.config import DEFAULT_MODEL
from seqlens.search.settings import SearchSettings, Steering
from seqlens.storage import write_bytes

if TYPE_CHECKING:
    from seqlens.evaluation.systems import System
    from seqlens.figures.wall.wall import Wall
    from seqlens.search.trace import Trace

_MAX_WEIGHTS = 300_000  # of subwords; pooled into words, they may still fit on paper

Texts = Annotated[
    list[str] | None, typer.Argument(help="A sentence; for a wall, several, or templates.")
]
Models = Annotated[
    list[str] | None,
    typer.Option("--model", "-m", help="Repeat it for a wall's columns.", show_default="en-fr"),
]
Beams = Annotated[
    list[int] | None,
    typer.Option("--beam", "-k", help="One for all, or one for each column.", show_default="5"),
]
Remarks = Annotated[
    list[str] | None,
    typer.Option("--remark", help="A line such as a reference. Repeat it for each row of a wall."),
]
Width = Annotated[
    float | None,
    typer.Option(help="In centimetres.", show_default="8 for a heatmap, else 16; more if needed"),
]
Values = Annotated[
    bool | None,
    typer.Option("--values/--no-values", help="Write the numbers.", show_default="on a tree only"),
]


def figure(
    kind: Annotated[Kind, typer.Argument(help="What to draw.")],
    texts: Texts = None,
    *,
    out: Annotated[Path, typer.Option("--out", "-o", help="A .pdf, .svg or .png file.")],
    width: Width = None,
    font_size: Annotated[float, typer.Option(help="In points.")] = 8.0,
    font: Annotated[str | None, typer.Option(help="The name of an installed font.")] = None,
    grey: Annotated[bool, typer.Option("--grey", "--gray", help="No colour.")] = False,
    transposed: Annotated[bool, typer.Option("--transposed", help="Swap the axes.")] = False,
    values: Values = None,
    unit: Annotated[Literal["word", "subword"], typer.Option(help="Of a heatmap.")] = "word",
    mark: Annotated[
        Literal["models", "sentences"], typer.Option(help="Whose differences a wall underlines.")
    ] = "models",
    matrices: Annotated[
        Path | None,
        typer.Option(help="Draw this file of matrices, JSON or Nematus's, with no model."),
    ] = None,
    remarks: Remarks = None,
    models: Models = None,
    beams: Beams = None,
    max_steps: MaxSteps = None,
    length_norm: Normalisation = "length",
    alpha: Alpha = 1.0,
    steering: Annotated[
        str | None, typer.Option(help="A what-if, as the JSON of a trace's `steering`.")
    ] = None,
    as_typed: AsTyped = False,
) -> None:
    """Write a heatmap, a wall of them or a beam tree as PDF, SVG or PNG."""
    check_destination(out, [matrices] if matrices else [])
    looks: dict[str, Any] = {"font": font, "grey": grey, "transposed": transposed, "values": values}
    style = PaperStyle(format=_format_of(out), width=width, font_size=font_size, **looks)
    _check_subject(kind, texts or [], matrices, bool(models or beams), steering)
    if remarks and kind != "wall":
        raise SeqlensError("Only a wall takes --remark.")
    if matrices:
        drawn = _draw_matrices(kind, matrices, unit, mark, remarks or [], style)
    else:
        settings = SearchSettings(max_steps=max_steps, length_norm=length_norm, alpha=alpha)
        systems = _systems(kind, models or [DEFAULT_MODEL], beams or [5], settings, as_typed)
        if kind == "wall":
            wall = _translated_wall(systems, texts or [], unit)
            drawn = _draw_wall(wall, mark, remarks or [], style)
        else:
            trace = _trace(systems[0], (texts or [""])[0], steering, kind)
            drawn = _draw_trace(kind, trace, unit, style)
    for note in drawn.notes:
        typer.echo(note, err=True)
    write_bytes(out, drawn.content)


def _format_of(out: Path) -> Format:
    if (suffix := out.suffix.lower()[1:]) not in get_args(Format):
        raise SeqlensError(f"{out} must end in .pdf, .svg or .png.")
    return cast(Format, suffix)


def _check_subject(
    kind: Kind, texts: Sequence[str], matrices: Path | None, has_model: bool, steering: str | None
) -> None:
    if matrices and (texts or has_model or steering or kind == "tree"):
        raise SeqlensError("--matrices draws a heatmap or a wall, without a sentence or a model.")
    if not matrices and not texts:
        raise SeqlensError("Give a sentence to translate, or --matrices.")
    if kind != "wall" and len(texts) > 1:
        raise SeqlensError(f"A {kind} is of one sentence, not {len(texts)}. Put it in quotes.")
    if kind == "wall" and steering:
        raise SeqlensError("A wall takes no --steering.")


def _systems(
    kind: Kind, models: list[str], beams: list[int], settings: SearchSettings, as_typed: bool
) -> list["System"]:
    from seqlens.evaluation.side_by_side import check_size
    from seqlens.evaluation.systems import System

    count = max(len(models), len(beams))
    check_size(1, count)
    if kind != "wall" and count > 1:
        raise SeqlensError(f"A {kind} is of one model and one beam width. Draw a wall for more.")
    if {len(models), len(beams)} - {1, count}:
        raise SeqlensError(f"{len(models)} models and {len(beams)} beam widths do not pair up.")
    translators = {name: seqlens.load(name, as_typed=as_typed) for name in models}
    columns = zip(models * (count // len(models)), beams * (count // len(beams)), strict=True)
    return [System(translators[name], settings.replace(beam=beam)) for name, beam in columns]


def _trace(system: "System", text: str, steering: str | None, kind: Kind) -> "Trace":
    try:
        what_if = Steering(**json.loads(steering or "{}"))
    except (ValueError, TypeError):
        raise SeqlensError('--steering takes JSON, such as {"prefix": [12, 7]}.') from None
    if kind == "tree":
        from seqlens.figures.beam.layout import check_width

        check_width(system.settings.beam)
    trace = system.translator.search(text, system.settings, what_if, steps=kind == "tree")
    for note in [*reading_notes(trace), *system.translator.notes(trace)]:
        typer.echo(note, err=True)
    return trace


def _draw_trace(
    kind: Kind, trace: "Trace", unit: Literal["word", "subword"], style: PaperStyle
) -> PaperFigure:
    from seqlens.figures.paper.heatmaps import trace_figure
    from seqlens.figures.paper.tree import tree_figure

    return tree_figure(trace, style) if kind == "tree" else trace_figure(trace, unit, style)


def _translated_wall(
    systems: Sequence["System"], texts: Sequence[str], unit: Literal["word", "subword"]
) -> "Wall":
    from seqlens.evaluation.side_by_side import MAX_SENTENCES, attempts, check_size
    from seqlens.figures.wall.wall import wall_of_attempts
    from seqlens.text.templates import expand

    if not (sentences := expand(texts, MAX_SENTENCES)):
        raise SeqlensError("The sentence is empty. Type some text.")
    check_size(len(sentences), len(systems), sum(map(len, sentences)))
    columns = [attempts(system, sentences) for system in systems]
    return wall_of_attempts([system.label for system in systems], sentences, columns, unit)


def _draw_matrices(
    kind: Kind,
    path: Path,
    unit: Literal["word", "subword"],
    mark: Literal["models", "sentences"],
    remarks: Sequence[str],
    style: PaperStyle,
) -> PaperFigure:
    from seqlens.figures.matrix_files import MAX_FILE_BYTES, read_matrices

    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    found, faults = read_matrices([(path.name, content)], _MAX_WEIGHTS)
    for fault in faults:
        typer.echo(f"Left out. {fault}", err=True)
    if kind != "wall" and len(found) > 1:
        raise SeqlensError(f"{path.name} holds {len(found)} matrices. Draw them as a wall.")

    from seqlens.figures.matrix_labels import labelled, labelled_wall
    from seqlens.figures.paper.heatmaps import heatmap_figure

    if kind == "wall":
        return _draw_wall(labelled_wall(found, unit), mark, remarks, style)
    return heatmap_figure(labelled(found[0], unit), style)


def _draw_wall(
    wall: "Wall", mark: Literal["models", "sentences"], remarks: Sequence[str], style: PaperStyle
) -> PaperFigure:
    from seqlens.figures.paper.heatmaps import wall_figure

    if remarks and len(remarks) != len(wall.sentences):
        raise SeqlensError(
            f"Give one --remark for each row: {len(wall.sentences)}, not {len(remarks)}."
        )
    return wall_figure(replace(wall, marking=mark, remarks=remarks), style)
