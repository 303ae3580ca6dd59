"""A torch twin among the models: in training, and as a `StepModel` for many sentences at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from seqlens.architecture import Shape
from seqlens.equations.basics import Array
from seqlens.model.protocols import Ids, Prediction, step_through
from seqlens.networks.building import Network, twin_of
from seqlens.networks.tokens import pad


@dataclass(frozen=True, eq=False)
class LiveWeights(Mapping[str, Array]):
    """The weights of a twin that is being trained, as they are whenever they are read."""

    twin: Network

    def __getitem__(self, name: str) -> Array:
        return self.twin.get_parameter(name).numpy(force=True)

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self.twin.named_parameters())

    def __len__(self) -> int:
        return len(list(self.twin.parameters()))


def twin_for(shape: Shape, weights: Mapping[str, Array]) -> Network:
    return weights.twin if isinstance(weights, LiveWeights) else twin_of(shape, weights)


class BatchState(NamedTuple):
    """A twin's own state, with its device."""

    own: Any
    device: torch.device

    @torch.inference_mode()
    def select(self, rows: Array, sentences: Array | None = None) -> "BatchState":
        left = None if sentences is None else torch.as_tensor(sentences, device=self.device)
        return self._replace(own=self.own.select(torch.as_tensor(rows, device=self.device), left))


@dataclass(frozen=True, eq=False)
class Batched:
    """A twin as a `StepModel`."""

    twin: Network

    @property
    def has_attention(self) -> bool:
        return getattr(self.twin.architecture, "attention", "") != "none"

    @torch.inference_mode()
    def begin(self, sources: Sequence[Ids]) -> BatchState:
        return BatchState(self.twin.encode(pad(sources, self.twin.device)), self.twin.device)

    @torch.inference_mode()
    def step(self, tokens: Array, state: BatchState, look_at: Ids = ()) -> Prediction:
        assert not look_at, "what-ifs are the engine's"
        fed = torch.as_tensor(tokens, device=state.device)
        logprobs, own, weights = self.twin.step(fed, state.own)
        attention = None if weights is None else weights.numpy(force=True)
        return Prediction(logprobs.numpy(force=True), state._replace(own=own), attention)

    teacher_force = step_through
