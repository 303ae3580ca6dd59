"""How strongly each output's loss depends on each state of a recurrent network."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from seqlens.equations.basics import Array
from seqlens.networks.recurrent.attention import Memory
from seqlens.networks.recurrent.cells import LayerState, Recurrent
from seqlens.networks.recurrent.encoder import EncoderLayer
from seqlens.networks.recurrent.network import Seq2Seq


def state_gradients(
    network: Seq2Seq,
    embedded: Array,
    inputs: Sequence[int],
    wanted: Sequence[int],
    imposed: Mapping[int, Array],
) -> dict[str, Array]:
    """‖∂Lₜ/∂state‖ as (turn, t), by the cell's name in equations/. A state includes its memory.

    "attention" has what reaches each position through attention. `embedded` and the `imposed`
    attention weights of some steps are in the encoder's order of reading.
    """
    with torch.enable_grad():
        # Each output has a row of the batch to itself, so that one backward pass serves them all.
        sources = torch.tensor(embedded).repeat(len(wanted), 1, 1).requires_grad_()
        unrolled = _Unrolled(network)
        values, contexts = unrolled.encode(sources)
        logits = network.logits(unrolled.decode(values, contexts, inputs, imposed))
        loss = torch.nn.functional.cross_entropy(logits, torch.tensor(wanted), reduction="sum")
        parts = [part for turns in unrolled.states.values() for state in turns for part in state]
        # Not `backward`, which would write to weights that other threads share.
        found = iter(torch.autograd.grad(loss, [values, *parts], materialize_grads=True))
    sizes = {"attention": next(found).transpose(0, 1)}
    for name, turns in unrolled.states.items():
        sizes[name] = torch.stack([torch.cat([next(found) for _ in s], -1) for s in turns])
    return {name: size.double().norm(dim=-1).numpy() for name, size in sizes.items()}


class _Unrolled:
    """The network cell by cell, since its fused layers hide their states from autograd."""

    def __init__(self, network: Seq2Seq) -> None:
        self.network = network
        self.states: dict[str, list[LayerState]] = defaultdict(list)

    def encode(self, inputs: Tensor) -> tuple[Tensor, list[Tensor]]:
        contexts = []
        for i, layer in enumerate(self.network.encoder.layers):
            assert isinstance(layer, EncoderLayer)
            states = self._sweep(f"encoder.{i}.rightward", layer.rightward, inputs)
            final = states[:, -1]
            if layer.leftward:
                left = self._sweep(f"encoder.{i}.leftward", layer.leftward, inputs.flip(1)).flip(1)
                states, final = torch.cat([states, left], -1), torch.cat([final, left[:, 0]], -1)
            inputs = states
            contexts.append(final)
        return inputs.clone(), contexts  # a copy, whose gradient comes through attention alone

    def decode(
        self,
        values: Tensor,
        contexts: list[Tensor],
        inputs: Sequence[int],
        imposed: Mapping[int, Array],
    ) -> Tensor:
        """Row t has the features of step t."""
        decoder, attention = self.network.decoder, self.network.decoder.attention
        keys, state = attention.keys(values) if attention else values, decoder.start(contexts)
        memory, features = Memory(values, keys, torch.tensor(False)), []
        for t, token in enumerate(inputs):
            weights = torch.tensor(imposed[t]) if t in imposed else None
            embedded = decoder.embedding(torch.full((len(inputs), 1), token))
            step, state, _ = decoder.advance(embedded, state, memory, weights, keep=self._keep)
            features.append(step[t, 0])
        return torch.stack(features)

    def _sweep(self, name: str, layer: Recurrent, inputs: Tensor) -> Tensor:
        state = layer.state_from(inputs.new_zeros(len(inputs), layer.rnn.hidden_size))
        for x in inputs.unbind(1):
            state = self._keep(name, layer.step(x, state))
        return torch.stack([state[0] for state in self.states[name]], 1)

    def _keep(self, name: str, state: LayerState) -> LayerState:
        # Copies, so that an LSTM's memory is not also given the gradient of the state made from it.
        self.states[name].append(tuple(part.clone() for part in state))
        return self.states[name][-1]
