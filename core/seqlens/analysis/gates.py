"""One step of a recurrent cell, spelt out so that its gates can be seen."""

from torch import Tensor
from torch.nn.functional import linear

from seqlens.model.recurrent.cells import LayerState, Recurrent


def open_step(
    layer: Recurrent, x: Tensor, state: LayerState
) -> tuple[LayerState, dict[str, Tensor]]:
    """The state after input `x`, as the layer itself computes it, and the gates on the way."""
    w_input, w_state, b_input, b_state = layer.rnn.all_weights[0]
    from_input, from_state = linear(x, w_input, b_input), linear(state[0], w_state, b_state)
    if layer.cell == "rnn":
        return ((from_input + from_state).tanh(),), {}
    if layer.cell == "gru":
        (x_r, x_z, x_n), (h_r, h_z, h_n) = from_input.chunk(3, -1), from_state.chunk(3, -1)
        reset, update = (x_r + h_r).sigmoid(), (x_z + h_z).sigmoid()
        candidate = (x_n + reset * h_n).tanh()
        hidden = (1 - update) * candidate + update * state[0]
        return (hidden,), {"reset": reset, "update": update, "candidate": candidate}
    i, f, g, o = (from_input + from_state).chunk(4, -1)
    gates = {
        "forget": f.sigmoid(),
        "input": i.sigmoid(),
        "candidate": g.tanh(),
        "output": o.sigmoid(),
    }
    memory = gates["forget"] * state[1] + gates["input"] * gates["candidate"]
    return (gates["output"] * memory.tanh(), memory), gates | {"memory": memory}
