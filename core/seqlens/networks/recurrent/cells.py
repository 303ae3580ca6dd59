"""One recurrent layer, run over a whole sequence or one step at a time."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from seqlens.architecture import Cell
from seqlens.networks.fast_linear import is_packable, linear

LayerState = tuple[Tensor, ...]  # (h,), or (h, c) for an LSTM; each (batch, width)

_MANY_ROWS = 64
_MODULES: dict[Cell, type[nn.RNN | nn.GRU | nn.LSTM]] = {
    "rnn": nn.RNN,
    "gru": nn.GRU,
    "lstm": nn.LSTM,
}


class Recurrent(nn.Module):
    """One layer of plain RNN, GRU or LSTM cells."""

    def __init__(self, cell: Cell, input_width: int, width: int) -> None:
        super().__init__()
        self.cell = cell
        self.rnn = _MODULES[cell](input_width, width, batch_first=True)
        if cell != "rnn":
            # Start by remembering (Jozefowicz et al. 2015): the second gate is the LSTM's
            # forget gate and the GRU's update gate.
            nn.init.ones_(self.rnn.get_parameter("bias_hh_l0")[width : 2 * width])

    def state_from(self, context: Tensor) -> LayerState:
        """The first state. An LSTM takes the context vector as its memory cell too."""
        return (context, context) if self.cell == "lstm" else (context,)

    def forward(self, inputs: Tensor, state: LayerState | None = None) -> Tensor:
        """(batch, length, input width) → (batch, length, width), in one fused call."""
        initial = state and tuple(part[None].contiguous() for part in state)
        outputs: Tensor = self.rnn(
            inputs, initial[0] if initial and len(initial) == 1 else initial
        )[0]
        return outputs

    def step(self, inputs: Tensor, state: LayerState, tokens: Tensor | None = None) -> LayerState:
        """One step through the bare cell function, which costs a third of the module's call.

        `tokens` may say what the inputs embed, if equal tokens have equal inputs.
        """
        weights = self.rnn.all_weights[0]
        if self.cell == "lstm" and is_packable(inputs, weights[0]):
            return _lstm_step(inputs, tokens, state, weights)
        if self.cell == "lstm":
            return tuple(torch.lstm_cell(inputs, state, *weights))
        cell = torch.gru_cell if self.cell == "gru" else torch.rnn_tanh_cell
        return (cell(inputs, state[0], *weights),)


def _lstm_step(
    inputs: Tensor, tokens: Tensor | None, state: LayerState, weights: Sequence[Tensor]
) -> LayerState:
    """`torch.lstm_cell`, spelt out so that its products can use packed weights."""
    (hidden, memory), (w_ih, w_hh, b_ih, b_hh) = state, weights
    gates = linear(hidden, w_hh, b_hh).add_(_once_a_token(inputs, tokens, w_ih, b_ih))
    enter, forget, candidate, output = gates.chunk(4, 1)
    memory = forget.sigmoid() * memory + enter.sigmoid() * candidate.tanh()
    return output.sigmoid() * memory.tanh(), memory


def _once_a_token(inputs: Tensor, tokens: Tensor | None, weight: Tensor, bias: Tensor) -> Tensor:
    """`linear`. Among many hypotheses, most were just fed the same few tokens."""
    if tokens is None or len(inputs) < _MANY_ROWS:
        return linear(inputs, weight, bias)
    _, firsts, places = np.unique(tokens.numpy().ravel(), return_index=True, return_inverse=True)
    distinct = inputs.index_select(0, torch.from_numpy(firsts))
    return linear(distinct, weight, bias).index_select(0, torch.from_numpy(places))
