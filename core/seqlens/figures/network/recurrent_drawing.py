"""The data of a recurrent network's drawing."""

from statistics import fmean
from typing import Any

from seqlens.analysis.anatomy import Vector
from seqlens.analysis.network_parts import describe_parts
from seqlens.analysis.unrolling import CellStep, DecoderStep, Unrolled
from seqlens.architecture import CELL_NAMES
from seqlens.figures.network.moments import moments
from seqlens.figures.network.vectors import rounded, shown
from seqlens.model.trained import RecurrentModel
from seqlens.text.words import piece_label


def recurrent_data(
    model: RecurrentModel, net: Unrolled, *, has_reference: bool = False
) -> dict[str, Any]:
    """What network.js draws of a recurrent network."""
    shape = model.architecture
    steps = [_step(step) for step in net.steps]
    return {
        "family": "recurrent",
        "attention": shape.attention,
        "cell": shape.cell,
        "cellName": CELL_NAMES[shape.cell],
        "isReversed": shape.reverse_source,
        "source": [piece_label(token) for token in net.source],
        "embeddings": [shown(vector) for vector in net.embeddings],
        "encoder": [[[_cell(cell) for cell in row] for row in layer] for layer in net.encoder],
        "contexts": [rounded(vector) for vector in net.contexts],
        "keys": [shown(vector) for vector in net.keys],
        "hasGradients": bool(net.steps[0].cells[0].gradients),
        "attendedGradients": [_sizes(row) for row in net.attended_gradients],
        "steps": steps,
        "hasReference": has_reference,
        "moments": moments(net, shape, steps, has_reference=has_reference),
        "parts": describe_parts(model),
    }


def _cell(cell: CellStep) -> dict[str, Any]:
    vectors = cell.gates | {"state": cell.state}
    return {
        "vectors": {name: shown(vector) for name, vector in vectors.items()},
        "means": {name: fmean(vector) for name, vector in cell.gates.items()},
        "gradients": _sizes(cell.gradients),
    }


def _step(step: DecoderStep) -> dict[str, Any]:
    return {
        "fed": piece_label(step.fed),
        "embedding": shown(step.embedding),
        "cells": [_cell(cell) for cell in step.cells],
        "scores": rounded(step.scores),
        "weights": rounded(step.weights),
        "sum": shown(step.context),
        "readout": shown(step.readout),
        "candidates": [[piece_label(c.token), c.probability] for c in step.candidates],
        "wanted": piece_label(step.wanted),
        "loss": step.loss,
    }


def _sizes(norms: Vector) -> list[float]:
    return [float(f"{norm:.5g}") for norm in norms]
