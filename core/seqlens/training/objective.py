"""The loss of a batch under a given amount of teacher forcing."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn

from seqlens.networks.building import Network
from seqlens.text.subwords import PAD
from seqlens.training.batches import Batch
from seqlens.training.devices import usable_dtype
from seqlens.training.loss import output_loss
from seqlens.training.sampled_softmax import Sample


class Objective(nn.Module):
    """The loss as a module, so that DistributedDataParallel can wrap the whole computation."""

    def __init__(
        self, network: Network, smoothing: float, dtype: torch.dtype = torch.float32
    ) -> None:
        super().__init__()
        self.network = network
        self.smoothing = smoothing
        self.dtype = usable_dtype(dtype, network.device)  # of the matrix products

    def forward(
        self, batch: Batch, forced: Tensor, sample: Sample | None = None
    ) -> tuple[Tensor, Tensor]:
        """The smoothed and the plain loss, each summed over the batch's real tokens.

        With a `sample`, the softmax is over its pieces alone.
        """
        decoder = self.network.decoder
        mixed_precision = self.dtype != torch.float32
        with (
            torch.autocast(self.network.device.type, self.dtype)
            if mixed_precision
            else nullcontext()
        ):
            features, wanted = predictions(self.network, batch, forced)
            vectors = decoder.readout(features).to(self.dtype)
        weight: Tensor = decoder.embedding.weight
        bias: Tensor = decoder.output_bias
        if sample:
            ids, log_weights = (part.to(weight.device) for part in sample)
            weight, bias = weight.index_select(0, ids), bias[ids] + log_weights
            wanted = torch.searchsorted(ids, wanted)
        return output_loss(vectors, weight, bias, wanted, self.smoothing)


def predictions(network: Network, batch: Batch, forced: Tensor) -> tuple[Tensor, Tensor]:
    """The decoder's features and the reference token at each position that is not padding."""
    real = (batch.target != PAD).flatten().nonzero()[:, 0].to(network.device)
    forced = forced | (batch.target == PAD)  # nothing to predict there
    source, target = batch.to(network.device)
    _, features = network.feed(source, target, forced)
    return features.flatten(0, 1).index_select(0, real), target.flatten()[real]
