"""`seqlens explain`."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import seqlens
from seqlens.cli.lines import target_notes
from seqlens.cli.messages import tell
from seqlens.cli.options import AsJson, AsTyped, Beam, ModelName
from seqlens.text.cleaning import clean
from seqlens.text.words import piece_label

if TYPE_CHECKING:
    from seqlens.analysis.explanation import Explanation

_SHOWN = 3  # source words for each token


def explain(
    text: Annotated[str, typer.Argument(help="A sentence.")],
    target: Annotated[
        str | None, typer.Option(help="The translation to explain.", show_default="the model's own")
    ] = None,
    method: Annotated[
        Literal["occlusion", "gradient", "integrated-gradients"],
        typer.Option(help="How to attribute; gradient is times input."),
    ] = "occlusion",
    model: ModelName = "en-fr",
    beam: Beam = 5,
    step: Annotated[
        int | None, typer.Option(help="With --rival: the token to ask about, counted from 1.")
    ] = None,
    rival: Annotated[str | None, typer.Option(help="Why that step's token, and not this?")] = None,
    points: Annotated[int, typer.Option(help="On the path of integrated gradients.")] = 24,
    as_json: AsJson = False,
    as_typed: AsTyped = False,
) -> None:
    """Show how much each source word adds to each token of a translation."""
    from seqlens.figures.attention.explanation import rare_words
    from seqlens.model.trained import word_counts

    translator = seqlens.load(model, as_typed=as_typed)
    found = seqlens.explain(
        text,
        target,
        model=translator,
        method=method,
        beam=beam,
        points=points,
        step=None if step is None else step - 1,
        rival=rival,
    )
    if found.source != clean(text):
        tell(f"Read as: {found.source}")
    tell(*target_notes(translator, target or ""))
    rare = rare_words(found.source_words, word_counts(translator.model))
    if as_json:
        print(json.dumps(found.to_dict() | {"rare_words": rare}, ensure_ascii=False))
    else:
        print("\n".join(_lines(found, rare)))


def _lines(found: "Explanation", rare: dict[str, int]) -> Iterator[str]:
    from seqlens.figures.attention.explanation import agreement_sentence, completeness_sentence

    yield f"{found.text}\n\nStep, token, and the source words that move it most, in nats"
    labels = [piece_label(token) for token in found.target_tokens]
    for step, (label, row) in enumerate(zip(labels, found.attribution, strict=True), 1):
        yield f"{step:4}  {label:<{max(map(len, labels))}}  {_largest(row, found.source_words)}"
    yield ""
    if why := found.contrast:
        own, rival = map("{} ({:.3f})".format, map(piece_label, why.tokens), why.probabilities)
        yield f"Why {own} and not {rival}: {_largest(why.difference, found.source_words)}"
    if agreed := found.agreement:
        yield agreement_sentence(agreed)
    if found.completeness_errors:
        yield completeness_sentence(found.completeness_errors)
    if rare:
        yield "Rare in training: " + ", ".join(f"{word} ({count})" for word, count in rare.items())


def _largest(row: Sequence[float], words: Sequence[str]) -> str:
    ranked = sorted(zip(words, row, strict=True), key=lambda cell: -abs(cell[1]))
    return "  ".join(f"{word} {value:+z.2f}" for word, value in ranked[:_SHOWN])
