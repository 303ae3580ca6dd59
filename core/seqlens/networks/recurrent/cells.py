"""One recurrent layer, run over a whole sequence or one step at a time."""

import torch
from torch import Tensor, nn

from seqlens.architecture import Cell

LayerState = tuple[Tensor, ...]  # (h,), or (h, c) for an LSTM; each (batch, width)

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

    def step(self, inputs: Tensor, state: LayerState) -> LayerState:
        """One step, through the bare cell function: the module's own call is slower."""
        weights = self.rnn.all_weights[0]
        if self.cell == "lstm":
            return tuple(torch.lstm_cell(inputs, state, *weights))
        cell = torch.gru_cell if self.cell == "gru" else torch.rnn_tanh_cell
        return (cell(inputs, state[0], *weights),)
