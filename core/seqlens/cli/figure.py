"""`seqlens figure`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast, get_args

import typer

import seqlens
from seqlens.cli.lines import reading_notes
from seqlens.cli.messages import tell
from seqlens.cli.options import (
    Alpha,
    AsTyped,
    Beams,
    MaxSteps,
    Models,
    Normalisation,
    Seed,
    Temperature,
    TopK,
    TopP,
    check_destination,
    sampling_option,
)
from seqlens.errors import SeqlensError
from seqlens.figures.paper.style import Format, PaperFigure, PaperStyle
from seqlens.model.config import DEFAULT_MODEL
from seqlens.search.settings import SamplingSettings, SearchSettings, Steering
from seqlens.storage import write_bytes

if TYPE_CHECKING:
    from seqlens.evaluation.systems import System
    from seqlens.figures.matrices import AttentionMatrix
    from seqlens.figures.wall.wall import Wall

_MAX_WEIGHTS = 300_000  # of subwords; pooled into words, they may still fit on paper

Kind = Literal["heatmap", "wall", "tree", "beam", "network", "sampling", "bleu"]

_ONLY_HTML = ("network", "sampling", "bleu")
_PAPER_OPTIONS = ("width", "font_size", "font", "grey", "transposed", "values")
# The kinds that read an option, where not all do.
_READERS = {
    "remarks": ("wall",),
    "reference": ("bleu", "network"),
    "steering": ("heatmap", "tree", "bleu"),
    **dict.fromkeys(SamplingSettings.model_fields, ("sampling",)),
    **dict.fromkeys(
        ("beams", "max_steps", "length_norm", "alpha"),
        ("heatmap", "wall", "tree", "sampling", "bleu"),
    ),
}

Texts = Annotated[
    list[str] | None, typer.Argument(help="A sentence; for a wall, several, or templates.")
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
    context: typer.Context,
    kind: Annotated[Kind, typer.Argument(help="What to draw. beam is another name for tree.")],
    texts: Texts = None,
    *,
    out: Annotated[Path, typer.Option("--out", "-o", help="A .pdf, .svg, .png or .html file.")],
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
    reference: Annotated[str, typer.Option(help="A right translation, for bleu or network.")] = "",
    count: Annotated[int, sampling_option("How many translations to draw.", "--sample")] = 50,
    temperature: Temperature = 1.0,
    top_k: TopK = None,
    top_p: TopP = None,
    seed: Seed = 0,
) -> None:
    """Write a figure as PDF, SVG or PNG, or a view that moves as one HTML file."""
    check_destination(out, [matrices] if matrices else [])
    kind, texts = "tree" if kind == "beam" else kind, texts or []
    style = _paper_style(out, kind, {name: context.params[name] for name in _PAPER_OPTIONS})
    _check_subject(kind, texts, matrices, bool(models or beams or steering))
    _check_options(context, kind, is_paper=bool(style))
    if matrices:
        drawn = _draw_matrices(kind, matrices, unit, mark, remarks or [], style)
    else:
        settings = SearchSettings(max_steps=max_steps, length_norm=length_norm, alpha=alpha)
        systems = _systems(kind, models or [DEFAULT_MODEL], beams or [5], settings, as_typed)
        if kind == "wall":
            drawn = _draw_wall(_translated_wall(systems, texts, unit), mark, remarks or [], style)
        elif style:
            drawn = _draw_trace(kind, systems[0], texts[0], _what_if(steering), unit, style)
        else:
            sampling = SamplingSettings(
                count=count, temperature=temperature, top_k=top_k, top_p=top_p, seed=seed
            )
            fields = {"text": texts[0], "reference": reference, "unit": unit, "sampling": sampling}
            drawn = _draw_view(kind, systems[0], steering=_what_if(steering), **fields)
    tell(*drawn.notes)
    write_bytes(out, drawn.content)


def _paper_style(out: Path, kind: Kind, looks: dict[str, Any]) -> PaperStyle | None:
    """The style of a PDF, SVG or PNG file. An HTML file has none."""
    if (suffix := out.suffix.lower()[1:]) == "html":
        return None
    if kind in _ONLY_HTML:
        raise SeqlensError(f"The {kind} view is no still picture, so {out} must end in .html.")
    if suffix not in get_args(Format):
        raise SeqlensError(f"{out} must end in .pdf, .svg, .png or .html.")
    return PaperStyle(format=cast(Format, suffix), **looks)


def _check_options(context: typer.Context, kind: Kind, *, is_paper: bool) -> None:
    """Refuse an option that would have no effect."""
    for option in context.command.params:
        name, flag = option.name or "", option.opts[0]
        if getattr(context.get_parameter_source(name), "name", "") != "COMMANDLINE":
            continue
        if name in _PAPER_OPTIONS and not is_paper:
            raise SeqlensError(f"An HTML file takes no {flag}: that is for PDF, SVG and PNG.")
        if kind not in (readers := _READERS.get(name, (kind,))):
            raise SeqlensError(f"A {kind} takes no {flag}: that is for {', '.join(readers)}.")


def _check_subject(
    kind: Kind, texts: Sequence[str], matrices: Path | None, has_model: bool
) -> None:
    if matrices and (texts or has_model or kind not in ("heatmap", "wall")):
        raise SeqlensError("--matrices draws a heatmap or a wall, without a sentence or a model.")
    if not matrices and not texts:
        raise SeqlensError("Give a sentence to translate, or --matrices.")
    if kind != "wall" and len(texts) > 1:
        raise SeqlensError(f"A {kind} is of one sentence, not {len(texts)}. Put it in quotes.")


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


def _what_if(steering: str | None) -> Steering:
    try:
        return Steering(**json.loads(steering or "{}"))
    except (ValueError, TypeError):
        raise SeqlensError('--steering takes JSON, such as {"prefix": [12, 7]}.') from None


def _draw_trace(
    kind: Kind,
    system: "System",
    text: str,
    steering: Steering,
    unit: Literal["word", "subword"],
    style: PaperStyle,
) -> PaperFigure:
    from seqlens.figures.beam.layout import check_width

    if kind == "tree":
        check_width(system.settings.beam)
    trace = system.translator.search(text, system.settings, steering, steps=kind == "tree")
    tell(*reading_notes(trace), *system.translator.notes(trace))

    from seqlens.figures.paper.heatmaps import trace_figure
    from seqlens.figures.paper.tree import tree_figure

    return tree_figure(trace, style) if kind == "tree" else trace_figure(trace, unit, style)


def _draw_view(kind: Kind, system: "System", **fields: Any) -> PaperFigure:
    from seqlens.site.views import Subject, view_html, view_of

    fields |= {"view": "beam" if kind == "tree" else kind, "search": system.settings}
    view = view_of(Subject(**fields), system.translator)
    return PaperFigure(view_html(view).encode(), view.notes)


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
    style: PaperStyle | None,
) -> PaperFigure:
    from seqlens.figures.matrix_files import MAX_FILE_BYTES, read_matrices

    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    found, faults = read_matrices([(path.name, content)], _MAX_WEIGHTS)
    tell(*faults, prefix="Left out. ")
    if kind != "wall" and len(found) > 1:
        raise SeqlensError(f"{path.name} holds {len(found)} matrices. Draw them as a wall.")

    from seqlens.figures.matrix_labels import labelled, labelled_wall

    if kind == "wall":
        return _draw_wall(labelled_wall(found, unit), mark, remarks, style)
    return _draw_matrix(labelled(found[0], unit), style)


def _draw_matrix(matrix: "AttentionMatrix", style: PaperStyle | None) -> PaperFigure:
    from seqlens.figures.attention.heatmap import matrix_data
    from seqlens.figures.paper.heatmaps import heatmap_figure

    if style:
        return heatmap_figure(matrix, style)
    data = matrix_data(matrix.weights, matrix.source_tokens, matrix.target_tokens)
    return _page("heatmap", data | {"name": "attention", "alt": "Attention"}, "Attention")


def _draw_wall(
    wall: "Wall",
    mark: Literal["models", "sentences"],
    remarks: Sequence[str],
    style: PaperStyle | None,
) -> PaperFigure:
    from seqlens.figures.paper.heatmaps import wall_figure
    from seqlens.figures.wall.wall import wall_data

    if remarks and len(remarks) != len(wall.sentences):
        raise SeqlensError(
            f"Give one --remark for each row: {len(wall.sentences)}, not {len(remarks)}."
        )
    wall = replace(wall, marking=mark, remarks=remarks)
    return wall_figure(wall, style) if style else _page("wall", wall_data(wall), "Attention")


def _page(view: str, data: dict[str, Any], title: str) -> PaperFigure:
    from seqlens.figures.standalone import standalone_html

    return PaperFigure(standalone_html(view, data, title).encode())
