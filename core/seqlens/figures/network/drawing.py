"""The network drawing's data, and the drawing as HTML that needs no server."""

from statistics import fmean
from typing import Any

from seqlens.analysis.anatomy import Vector
from seqlens.analysis.network_parts import describe_parts
from seqlens.analysis.unrolling import CellStep, DecoderStep, Unrolled
from seqlens.architecture import CELL_NAMES
from seqlens.figures.network.moments import moments, telling_step
from seqlens.figures.standalone import standalone_html
from seqlens.figures.tables import for_view
from seqlens.model.trained import RecurrentModel
from seqlens.text.subwords import START
from seqlens.text.words import piece_label

SHOWN = 16  # numbers of each vector


def network_data(
    model: RecurrentModel, net: Unrolled, *, has_reference: bool = False
) -> dict[str, Any]:
    """What network.js draws."""
    shape = model.architecture
    data = {
        "attention": shape.attention,
        "cell": shape.cell,
        "cellName": CELL_NAMES[shape.cell],
        "sentence": " ".join(sorted(net.source)),  # the same when it is read backwards
        "source": [piece_label(token) for token in net.source],
        "embeddings": [_shown(vector) for vector in net.embeddings],
        "encoder": [[[_cell(cell) for cell in row] for row in layer] for layer in net.encoder],
        "contexts": [for_view(vector) for vector in net.contexts],
        "keys": [_shown(vector) for vector in net.keys],
        "attendedGradients": [_sizes(row) for row in net.attended_gradients],
        "steps": [_step(step, is_first=not t) for t, step in enumerate(net.steps)],
        "hasReference": has_reference,
        "isForced": has_reference and net.is_forced,
        "moments": moments(net, shape, has_reference=has_reference),
        "parts": describe_parts(model),
    }
    phase = "predict" if shape.attention == "none" or has_reference else "sum"
    return data | {"opening": moment_number(data, phase, telling_step(net))}


def moment_number(data: dict[str, Any], phase: str, index: int = 0) -> int:
    """The place of a moment in the animation, or of its last if there is no such moment."""
    places = [moment[:2] for moment in data["moments"]]
    return places.index((phase, index)) if (phase, index) in places else len(places) - 1


def network_html(data: dict[str, Any], title: str) -> str:
    return standalone_html("network", data | {"alone": True}, title)


def _cell(cell: CellStep) -> dict[str, Any]:
    vectors = cell.gates | {"state": cell.state}
    return {
        "vectors": {name: _shown(vector) for name, vector in vectors.items()},
        "means": {name: fmean(vector) for name, vector in cell.gates.items()},
        "gradients": _sizes(cell.gradients),
    }


def _step(step: DecoderStep, *, is_first: bool) -> dict[str, Any]:
    return {
        "fed": START if is_first else piece_label(step.fed),
        "embedding": _shown(step.embedding),
        "cells": [_cell(cell) for cell in step.cells],
        "scores": for_view(step.scores),
        "weights": for_view(step.weights),
        "sum": _shown(step.context),
        "readout": _shown(step.readout),
        "candidates": [[piece_label(c.token), c.probability] for c in step.candidates],
        "wanted": piece_label(step.wanted),
        "loss": step.loss,
    }


def _shown(vector: Vector) -> list[float]:
    return for_view(vector[:SHOWN])


def _sizes(norms: Vector) -> list[float]:
    return [float(f"{norm:.5g}") for norm in norms]
