"""Batches of token ids, for the networks that seqlens trains."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from seqlens.text.subwords import BOS, EOS, PAD


def pad(sentences: Sequence[Sequence[int]], device: torch.device | None = None) -> Tensor:
    """The sentences as one tensor (batch, longest), filled up with the padding id."""
    longest = max(map(len, sentences))
    rows = [[*ids, *[PAD] * (longest - len(ids))] for ids in sentences]
    return torch.tensor(rows, device=device)


def shift_right(target: Tensor) -> Tensor:
    """The teacher-forced inputs for `target`: `<s>`, then each token one step late."""
    return nn.functional.pad(target[:, :-1], (1, 0), value=BOS)


def flip_coins(target: Tensor, epsilon: float, generator: torch.Generator | None = None) -> Tensor:
    """True where the input of a step is the reference token, as `<s>` always is."""
    forced = torch.rand(target.shape, generator=generator) < epsilon
    forced[:, 0] = True
    return forced


@torch.no_grad()
def mix_inputs(
    target: Tensor,
    forced: Tensor,
    advance: Callable[[Tensor], Tensor],
    logits: Callable[[Tensor], Tensor],
) -> Tensor:
    """The reference where `forced` (on the CPU), else the decoder's own last prediction.

    `advance` feeds the decoder one token a row and gives its features. No gradient flows through
    an argmax, so the inputs are chosen here, without one, and the caller then makes one pass.
    """
    inputs = shift_right(target)
    own_steps = (~forced).any(0).nonzero()
    for t in range(1, int(own_steps.max()) + 1 if len(own_steps) else 0):
        features = advance(inputs[:, t - 1 : t])
        # On MPS, a copy that does not block may read its source after that is freed.
        own = (~forced[:, t]).nonzero()[:, 0].to(target.device, non_blocking=target.is_cuda)
        inputs[own, t] = logits(features[own, 0])[:, EOS:].argmax(1) + EOS
    return inputs
