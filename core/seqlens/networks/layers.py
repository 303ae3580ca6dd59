"""The small layers that both families of network share."""

import torch
from torch import Tensor, nn


class ScaledEmbedding(nn.Embedding):
    """An embedding with small weights, for the tied output layer, scaled up for the network."""

    gain = 0.5  # the size of its outputs at first

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=self.embedding_dim**-0.5)

    def forward(self, input: Tensor) -> Tensor:
        scale: float = self.gain * self.embedding_dim**0.5
        return super().forward(input) * scale


class Dropout(nn.Module):
    """Dropout that draws four 16-bit numbers from each random word.

    On a CPU, `nn.Dropout` draws its numbers one by one and costs a tenth of an update.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return inputs
        if inputs.is_mps:  # before torch 2.13, it cannot draw from all 64 bits
            return nn.functional.dropout(inputs, self.rate)
        words = inputs.new_empty((inputs.numel() + 3) // 4, dtype=torch.int64)
        draws = words.random_(-(2**63), None).view(torch.int16)[: inputs.numel()]
        kept = draws.view(inputs.shape) >= round(self.rate * 2**16) - 2**15
        return inputs * kept.to(inputs.dtype).div_(1 - self.rate)
