"""The gradient along a recurrent encoder, by the chain rule and without torch."""

from collections.abc import Callable

import numpy as np

from seqlens.equations import recurrent
from seqlens.equations.basics import Array
from seqlens.equations.cells import CELLS
from seqlens.model.protocols import Ids
from seqlens.model.trained import RecurrentModel

_NUDGE = 1e-6


def gradient_sizes(model: RecurrentModel, source: Ids, wanted: int) -> list[float]:
    """‖∂L/∂state‖ at each source token, where L is −log p of `wanted` as the first output.

    The model has one layer, one direction and no attention. An LSTM's state includes its memory.
    """
    shape, w, start = model.architecture, model.network.w, np.array(model.target.start_id)
    found = model.network.activations(source, [model.target.start_id], {})
    parts = [n for n in ("encoder.0.rightward.state", "encoder.0.rightward.memory") if n in found]
    states = np.concatenate([found[name] for name in parts], -1).astype(np.float64)
    memory = recurrent.Memory(states, states)  # never looked at

    def loss(state: Array) -> Array:
        first = recurrent.first_state(state[:, : shape.width], shape.cell)
        features, _ = recurrent.decoder_step(start, [first], memory, shape, w["decoder"])
        return -recurrent.predict(features, w["decoder"])[:, [wanted]]

    def reading(x: Array) -> Callable[[Array], Array]:
        cell, weights = CELLS[shape.cell], w["encoder"]["layers"][0]["rightward"]
        return lambda state: np.hstack(cell(x, tuple(np.hsplit(state, len(parts))), weights))

    gradients = [_jacobian(loss, states[-1])[:, 0]]
    for x, before in zip(found["encoder.embedding"][0][:0:-1], states[-2::-1], strict=True):
        gradients.append(_jacobian(reading(x), before) @ gradients[-1])
    return [float(np.linalg.norm(gradient)) for gradient in reversed(gradients)]


def _jacobian(function: Callable[[Array], Array], at: Array) -> Array:
    """(inputs, outputs): how each output moves when each input is nudged."""
    moved: Array = function(at + _NUDGE * np.eye(len(at))) - function(at[None])
    return moved / _NUDGE
