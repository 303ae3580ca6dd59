"""Making a twin of either family."""

from collections.abc import Mapping

import torch

from seqlens.architecture import RecurrentArchitecture, Shape
from seqlens.equations.basics import Array
from seqlens.networks.recurrent.network import Seq2Seq
from seqlens.networks.transformer.network import Transformer

Network = Seq2Seq | Transformer


def new_network(shape: Shape, source_size: int, target_size: int, dropout: float = 0.0) -> Network:
    """A network with random weights."""
    if isinstance(shape, RecurrentArchitecture):
        return Seq2Seq(shape, source_size, target_size, dropout)
    return Transformer(shape, source_size, target_size, dropout)


def twin_of(shape: Shape, weights: Mapping[str, Array]) -> Network:
    """A frozen network that shares the memory of `weights`."""
    sizes = (len(weights[f"{side}.embedding.weight"]) for side in ("encoder", "decoder"))
    # Building a network draws random weights, which must not disturb a seeded caller.
    with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
        network = new_network(shape, *sizes)
        network.load_state_dict({n: torch.from_numpy(w) for n, w in weights.items()}, assign=True)
        return network.eval().requires_grad_(False)
