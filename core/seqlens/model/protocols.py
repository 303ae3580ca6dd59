"""What the search and the views need of a model and its tokenizers, whatever their family."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np

from seqlens.equations.basics import Array
from seqlens.model.config import TrainingData
from seqlens.text.subwords import Encoding
from seqlens.text.tidying import Tidying

Ids = Sequence[int]
Looks = Mapping[int, Ids]  # by step: the only source positions that it may look at
Kind = Literal["cross", "encoder", "decoder"]  # of attention; the last two are self-attention
# The activations of recurrent cells; those of attention heads; a torch `twin` to differentiate.
Capability = Literal["cells", "heads", "gradients"]

_BLOCK = 32  # tokens whose maximum is taken together


class Tokenizer(Protocol):
    """Text to token ids and back. No id has a fixed meaning."""

    @property
    def pieces(self) -> Sequence[str]:
        """Each id as figures show it: "▁" begins a word, and the end token is "</s>"."""

    @property
    def start_id(self) -> int:
        """What the decoder is fed first. It may be the padding id."""

    @property
    def end_id(self) -> int: ...

    @property
    def pad_id(self) -> int: ...

    @property
    def unknown_id(self) -> int | None: ...

    @property
    def banned_ids(self) -> tuple[int, ...]:
        """The distinct ids that may never be written."""

    def encode(self, sentence: str) -> Encoding:
        """The sentence's tokens, and the end token if the vocabulary has one."""

    def decode(self, ids: Ids) -> str:
        """The text that `ids` spell, without the end token."""


class DecoderState(Protocol):
    """All that a model carries from step to step, with a row for each hypothesis."""

    def select(self, rows: Array, sentences: Array | None = None) -> Self:
        """The state of these rows, which may repeat. `sentences`: those left, if some are done."""


class Prediction(NamedTuple):
    """The outcome of one decoder step."""

    logprobs: Array  # (batch, hypotheses, vocabulary); the search may overwrite it
    state: Any
    attention: Array | None  # (batch, hypotheses, source)


class StepModel(Protocol):
    """A network that can be decoded one token at a time. NumPy arrays go in and come out."""

    @property
    def has_attention(self) -> bool: ...

    def begin(self, sources: Sequence[Ids]) -> DecoderState:
        """Encode the sources, of which an engine takes just one. The state has a row for each."""

    def step(self, tokens: Array, state: Any, look_at: Ids = ()) -> Prediction:
        """Feed `tokens` (batch, hypotheses). Attention goes only to `look_at`, if given."""

    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Array, Array | None]:
        """Log-probabilities (target, vocabulary) and attention (target, source) for one pair."""


@runtime_checkable
class Inspectable(Protocol):
    """A network that shows what it computes on the way."""

    def activations(self, source: Ids, inputs: Ids, replace: Any) -> dict[str, Array]:
        """Every activation of one forced pass, by name. docs/models.md lists them."""

    def looking_at(self, looks: Looks) -> Any:
        """The `replace` that moves attention as a what-if does."""


@runtime_checkable
class MultiHead(Protocol):
    """A network with attention heads, and the facts that label them."""

    source_lead: Encoding  # read before the sentence: a task prefix
    target_lead: Encoding  # fed before the first token is written
    is_scaled: bool  # false: T5, which adds a bias by distance and does not divide by √d


class TranslationModel(Protocol):
    """A loaded model: a network with its tokenizers and what is known about it."""

    @property
    def network(self) -> StepModel: ...

    @property
    def source(self) -> Tokenizer: ...

    @property
    def target(self) -> Tokenizer: ...

    @property
    def data(self) -> TrainingData: ...

    @property
    def tidying(self) -> Tidying | None: ...

    @property
    def parameter_count(self) -> int: ...

    @property
    def fingerprint(self) -> str:
        """A hash of all that decides its output, whatever its folder is named."""

    def describe(self) -> str:
        """Its architecture in a few words."""


def offers(model: TranslationModel, capability: Capability) -> bool:
    """Whether a model has what a view draws. A network need offer nothing but its steps."""
    return capability in getattr(model.network, "capabilities", ())


def bulk_network(model: TranslationModel) -> StepModel:
    """The network for a batch of sentences, where a model has a faster one for that."""
    network: StepModel = getattr(model, "batched", None) or model.network
    return network


def step_through(network: StepModel, source: Ids, inputs: Ids) -> tuple[Array, Array | None]:
    """`teacher_force` for a network that has no faster way than one step after another."""
    state, logprobs, attention = network.begin([source]), [], []
    for token in inputs:
        prediction = network.step(np.array([[token]]), state)
        state = prediction.state
        logprobs.append(prediction.logprobs[0])
        attention += [] if prediction.attention is None else [prediction.attention[0]]
    return np.concatenate(logprobs), np.concatenate(attention) if attention else None


def cross_attention_mask(looks: Looks, steps: int, source: int) -> Array:
    """A mask (steps, source), true where a step may not look."""
    hidden = np.zeros((steps, source), bool)
    for step, positions in looks.items():
        if step < steps and positions:
            hidden[step] = True
            hidden[step, list(positions)] = False
    return hidden


def proposals(logprobs: Array, count: int, banned_ids: Ids) -> tuple[Array, Array]:
    """The log-probabilities and ids of the likeliest tokens that may be written, best first.

    The banned ones are struck out in place: a copy would cost a tenth of a large batch's step.
    """
    logprobs[..., list(banned_ids)] = -np.inf
    count = min(count, logprobs.shape[-1] - len(banned_ids))
    ids = _shortlist(logprobs, count)
    found = np.take_along_axis(logprobs, ids, -1)
    order = np.argsort(-found, axis=-1, kind="stable")[..., :count]
    return np.take_along_axis(found, order, -1), np.take_along_axis(ids, order, -1)


def _shortlist(scores: Array, count: int) -> Array:
    """The ids of the `count` highest scores, in no order."""
    *rows, size = scores.shape
    blocks = size // _BLOCK
    if blocks < 4 * count:
        return _highest(scores, count)
    # The top k lie in the k blocks with the highest maxima, and a maximum is far cheaper to find.
    # A block takes every so-manieth token, so that the maxima of all are found side by side.
    maxima = scores[..., : blocks * _BLOCK].reshape(*rows, _BLOCK, blocks).max(-2)
    ids = (_highest(maxima, count)[..., None] + blocks * np.arange(_BLOCK)).reshape(*rows, -1)
    rest = np.broadcast_to(np.arange(blocks * _BLOCK, size), (*rows, size % _BLOCK))
    ids = np.concatenate([ids, rest], -1)
    return np.take_along_axis(ids, _highest(np.take_along_axis(scores, ids, -1), count), -1)


def _highest(scores: Array, count: int) -> Array:
    return np.argpartition(scores, -count, axis=-1)[..., -count:]
