"""The moments of a recurrent network's animation, each with its caption."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from seqlens.analysis.unrolling import Unrolled
from seqlens.architecture import RecurrentArchitecture
from seqlens.text.subwords import END
from seqlens.text.words import piece_label

_SCORING = {
    "dot": "Luong dot: the new state is the query, and its dot product with each key is a score.",
    "general": (
        "Luong general: the new state is the query, scored against each key, which is a source "
        "state times a learnt matrix."
    ),
    "additive": (
        "Bahdanau: the state from the step before is the query, and a small network scores it "
        "against each key."
    ),
}


class Moment(NamedTuple):
    """One frame of the animation."""

    phase: str  # read, context, cell, score, weigh, sum, predict, or a Transformer's sublayer
    place: int  # the step; in the encoder, the count of cells before it in one direction
    caption: str


def moments(
    net: Unrolled, shape: RecurrentArchitecture, steps: list[dict[str, Any]], *, has_reference: bool
) -> list[Moment]:
    """The moments of encoding and then of decoding, in the order in which the model computes."""
    count = len(net.source)
    reading = [
        Moment("read", layer * count + i, _reading_caption(net, shape, layer, i))
        for layer in range(shape.layers)
        for i in range(count)
    ]
    found = [*reading, Moment("context", 0, _context_caption(shape))]
    for t, step in enumerate(steps):
        found += _step_moments(net, shape, t, has_reference)
        found.append(Moment("predict", t, prediction_caption(step, has_reference)))
    return found


def prediction_caption(step: dict[str, Any], has_reference: bool) -> str:
    """The caption of a step's last moment, from the step as it is drawn."""
    (token, probability), wanted = step["candidates"][0], step["wanted"]
    said = f"A softmax over the vocabulary gives “{token}” {probability:.0%}."
    if has_reference:
        return f"{said} The reference has “{wanted}”: loss {step['loss']:.2f}."
    if wanted != token:
        said += f" The model's rules forbid that here, so it writes “{wanted}”."
    ending = "The translation ends." if wanted == END else "It loops back as the next input."
    return f"{said} {ending}"


def _reading_caption(net: Unrolled, shape: RecurrentArchitecture, layer: int, i: int) -> str:
    token, mirrored = (piece_label(net.source[place]) for place in (i, -1 - i))
    if layer:
        return f"Layer {layer + 1} reads the states of the layer below, as that read the tokens."
    if shape.bidirectional:
        return (
            f"One row of cells reads “{token}” from the left, while another reads “{mirrored}” "
            "from the right."
        )
    if i == 0:
        order = ", last word first" * shape.reverse_source
        return (
            f"The encoder reads the sentence{order}. “{token}” becomes a vector, its embedding, "
            "and a cell turns that into a state."
        )
    if net.source[i] == END:
        return "The mark </s> tells the encoder that the sentence is over."
    return (
        f"The same cell mixes “{token}” into the state that it had, which so sums up all that it "
        "has read."
    )


def _context_caption(shape: RecurrentArchitecture) -> str:
    last = "two last states, joined, are" if shape.bidirectional else "last state is"
    role = (
        "all that the decoder will know"
        if shape.attention == "none"
        else "where the decoder starts"
    )
    return f"The encoder's {last} the context vector. These {shape.width} numbers are {role}."


def _step_moments(
    net: Unrolled, shape: RecurrentArchitecture, t: int, has_reference: bool
) -> Iterator[Moment]:
    step = net.steps[t]
    cell = Moment("cell", t, _feeding_caption(net, shape, t, has_reference))
    if shape.attention != "additive":
        yield cell
    if step.weights:
        weight, token = max(zip(step.weights, net.source, strict=True))
        share = f"“{piece_label(token)}” gets {weight:.0%}"
        goes = "goes into the cell" if shape.attention == "additive" else "joins the state"
        yield Moment("score", t, _SCORING[shape.attention])
        yield Moment(
            "weigh", t, f"A softmax turns the scores into weights that add up to 1: {share}."
        )
        yield Moment(
            "sum",
            t,
            f"The source states, the values, are added up by weight: {share}. The sum {goes}.",
        )
    if shape.attention == "additive":
        yield cell


def _feeding_caption(
    net: Unrolled, shape: RecurrentArchitecture, t: int, has_reference: bool
) -> str:
    also = " with the weighted sum" * (shape.attention == "additive")
    if t == 0:
        return f"The decoder starts from the context vector, and is fed the start mark <s>{also}."
    whose = "the reference's last token" if has_reference else "its own last token"
    return (
        f"The decoder is fed {whose}, “{piece_label(net.steps[t].fed)}”{also and f',{also}'}, and "
        "updates its state."
    )
