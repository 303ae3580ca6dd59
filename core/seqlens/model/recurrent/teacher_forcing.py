"""Teacher forcing, token by token: which inputs the decoder is fed."""

import torch
from torch import Tensor

from seqlens.model.recurrent.attention import Memory
from seqlens.model.recurrent.decoder import Decoder, State
from seqlens.model.recurrent.network import shift_right
from seqlens.text.subwords import EOS


def flip_coins(target: Tensor, epsilon: float, generator: torch.Generator | None = None) -> Tensor:
    """True where the input of a step is the reference token, as `<s>` always is."""
    forced = torch.rand(target.shape, generator=generator) < epsilon
    forced[:, 0] = True
    return forced


@torch.no_grad()
def choose_inputs(
    decoder: Decoder, state: State, memory: Memory, target: Tensor, forced: Tensor
) -> Tensor:
    """The reference where `forced` (on the CPU), else the decoder's own last prediction.

    No gradient flows through an argmax, so the inputs are chosen here, without one, and the
    caller then makes its fused pass over them.
    """
    inputs = shift_right(target)
    own_steps = (~forced).any(0).nonzero()
    for t in range(1, int(own_steps.max()) + 1 if len(own_steps) else 0):
        (features, _), state = decoder.step(inputs[:, t - 1 : t], state, memory)
        # On MPS, a copy that does not block may read its source after that is freed.
        own = (~forced[:, t]).nonzero()[:, 0].to(target.device, non_blocking=target.is_cuda)
        inputs[own, t] = _argmax(decoder.logits(features[own, 0])[:, EOS:]) + EOS
    return inputs


def _argmax(logits: Tensor) -> Tensor:
    # NumPy's is vectorised, and ten times as fast as torch's on a CPU.
    return torch.from_numpy(logits.float().numpy().argmax(1)) if logits.is_cpu else logits.argmax(1)
