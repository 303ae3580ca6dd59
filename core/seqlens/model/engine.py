"""The NumPy equations as a `StepModel`: the engine behind the pictures of seqlens's own models."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from seqlens.architecture import RecurrentArchitecture, Shape, TransformerArchitecture
from seqlens.equations import recurrent, transformer
from seqlens.equations.activations import Recorder, Replacements
from seqlens.equations.attention import masked
from seqlens.equations.basics import Array, Weights
from seqlens.model.protocols import Ids, Looks, Prediction, cross_attention_mask
from seqlens.stopping import stop_if_unwanted
from seqlens.text.subwords import BOS, START, Encoding

_PLAIN_NAMES = {
    "rnn.weight_ih_l0": "input.weight",
    "rnn.bias_ih_l0": "input.bias",
    "rnn.weight_hh_l0": "state.weight",
    "rnn.bias_hh_l0": "state.bias",
}


class SentenceState(NamedTuple):
    """One encoded source, and each decoder layer's state with a row for each hypothesis."""

    memory: Any
    layers: list[tuple[Array, ...]]

    def select(self, rows: Array, sentences: Array | None = None) -> "SentenceState":
        return self._replace(layers=[tuple(part[rows] for part in layer) for layer in self.layers])


class RecurrentEngine:
    """A recurrent network, for one sentence at a time."""

    capabilities = frozenset({"cells", "gradients"})

    def __init__(self, shape: RecurrentArchitecture, weights: Weights) -> None:
        self.shape, self.w = shape, weights
        self.has_attention = shape.attention != "none"

    def begin(self, sources: Sequence[Ids]) -> SentenceState:
        (source,) = sources
        memory, states = recurrent.encode(np.array(source), self.shape, self.w)
        return SentenceState(memory, [tuple(part[None] for part in state) for state in states])

    def step(self, tokens: Array, state: SentenceState, look_at: Ids = ()) -> Prediction:
        stop_if_unwanted()
        w, see = self.w["decoder"], Recorder(self.looking_at({0: look_at}))
        features, layers = recurrent.decoder_step(
            tokens[0], state.layers, state.memory, self.shape, w, see
        )
        attention = see.stacked("attention.weights") if self.has_attention else None
        logprobs = recurrent.predict(features, w)[None]
        return Prediction(logprobs, state._replace(layers=layers), attention)

    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Array, Array | None]:
        found = self.activations(source, inputs, {})
        return found["logprobs"][0], found.get("attention.weights")

    def activations(self, source: Ids, inputs: Ids, replace: Replacements) -> dict[str, Array]:
        stop_if_unwanted()
        see = Recorder(replace)
        recurrent.teacher_force(np.array(source), np.array(inputs), self.shape, self.w, see)
        return see.activations()

    def looking_at(self, looks: Looks) -> Replacements:
        """The replacement that shares a step's weights evenly between the given positions."""

        def even(weights: Array, step: int) -> Array:
            if not looks.get(step):
                return weights
            chosen = np.zeros_like(weights)
            chosen[..., list(looks[step])] = 1 / len(set(looks[step]))
            return chosen

        return {"attention.weights": even}


class TransformerEngine:
    """A Transformer, for one sentence at a time."""

    capabilities = frozenset({"heads", "gradients"})
    has_attention = is_scaled = True
    source_lead, target_lead = Encoding((), ()), Encoding((BOS,), (START,))

    def __init__(self, shape: TransformerArchitecture, weights: Weights) -> None:
        self.heads, self.w = shape.heads, weights

    def begin(self, sources: Sequence[Ids]) -> SentenceState:
        (source,) = sources
        return SentenceState(transformer.encode(np.array(source), self.heads, self.w), [])

    def step(self, tokens: Array, state: SentenceState, look_at: Ids = ()) -> Prediction:
        stop_if_unwanted()
        w, see = self.w["decoder"], Recorder(self.looking_at({0: look_at}))
        logprobs, cache = transformer.decode(tokens.T, state.layers, state.memory, w, see)
        attention = see.stacked("cross.weights").mean((0, 2))  # over layers and heads
        return Prediction(
            logprobs.swapaxes(0, 1), state._replace(layers=cache), attention.swapaxes(0, 1)
        )

    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Array, Array | None]:
        found = self.activations(source, inputs, {})
        return found["logprobs"][0], found["cross.weights"].mean((0, 1))

    def activations(self, source: Ids, inputs: Ids, replace: Replacements) -> dict[str, Array]:
        stop_if_unwanted()
        see = Recorder(replace)
        transformer.teacher_force(np.array(source), np.array(inputs), self.heads, self.w, see)
        return see.activations()

    def looking_at(self, looks: Looks) -> Replacements:
        """The replacement that lets every head of a step see the given positions alone."""

        def narrowed(scores: Array, layer: int) -> Array:
            return masked(scores, cross_attention_mask(looks, *scores.shape[-2:]))

        return {"cross.scores": narrowed} if any(looks.values()) else {}


Engine = RecurrentEngine | TransformerEngine


def engine_for(shape: Shape, weights: Mapping[str, Array]) -> Engine:
    if isinstance(shape, RecurrentArchitecture):
        return RecurrentEngine(shape, nested(weights))
    return TransformerEngine(shape, nested(weights))


def nested(weights: Mapping[str, Array]) -> Weights:
    """Nest a file's weights: "decoder.layers.0.norm" becomes w["decoder"]["layers"][0]["norm"]."""
    root: dict[str, Any] = {}
    for name, array in weights.items():
        for stored, plain in _PLAIN_NAMES.items():
            name = name.replace(stored, plain)
        *path, last = name.split(".")
        table = root
        for part in path:
            table = table.setdefault(part, {})
        table[last] = array
    for side in root.values():
        side["layers"] = [side["layers"][number] for number in sorted(side["layers"])]
    return root
