"""What the search needs of a model and of its tokenizers, whatever their family."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import torch
from torch import Tensor

from seqlens.model.config import TrainingData
from seqlens.text.subwords import Encoding
from seqlens.text.tidying import Tidying

Ids = Sequence[int]

_BLOCK, _MANY = 32, 1 << 17  # tokens in a block; scores that make it worth using blocks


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
        """The sentence's tokens, the last of which is the end token."""

    def decode(self, ids: Ids) -> str:
        """The text that `ids` spell, without the end token."""


class DecoderState(Protocol):
    """All that a model carries from step to step, with a row for each hypothesis."""

    def select(self, rows: Tensor, sentences: Tensor | None = None) -> Self:
        """The state of these rows, which may repeat. `sentences`: those left, if some are done."""


class Prediction(NamedTuple):
    """The outcome of one decoder step."""

    logprobs: Tensor  # (batch, hypotheses, vocabulary); the search may overwrite it
    state: Any
    attention: Tensor | None  # (batch, hypotheses, source)


class StepModel(Protocol):
    """A network that can be decoded one token at a time."""

    @property
    def device(self) -> torch.device: ...

    @property
    def has_attention(self) -> bool: ...

    def begin(self, sources: Sequence[Ids]) -> DecoderState:
        """Encode the sources. The state has one row for each."""

    def step(self, tokens: Tensor, state: Any, look_at: Ids = ()) -> Prediction:
        """Feed `tokens` (batch, hypotheses). Attention goes only to `look_at`, if given."""

    def teacher_force(self, source: Ids, inputs: Ids) -> tuple[Tensor, Tensor | None]:
        """Log-probabilities (target, vocabulary) and attention (target, source) for one pair."""


@runtime_checkable
class Differentiable(Protocol):
    """A network whose output can be differentiated by its source's embeddings."""

    def source_embeddings(self, source: Ids) -> tuple[Tensor, Tensor]:
        """The embeddings (source, width), and as many that stand for no token."""

    def next_logprobs(self, embedded: Tensor, inputs: Ids) -> Tensor:
        """(batch, vocabulary) after `inputs`, for each source of `embedded`."""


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


def step_through(network: StepModel, source: Ids, inputs: Ids) -> tuple[Tensor, Tensor | None]:
    """`teacher_force` for a network that has no faster way than one step after another."""
    state, logprobs, attention = network.begin([source]), [], []
    for token in inputs:
        prediction = network.step(torch.tensor([[token]], device=network.device), state)
        state = prediction.state
        logprobs.append(prediction.logprobs[0])
        attention += [] if prediction.attention is None else [prediction.attention[0]]
    return torch.cat(logprobs), torch.cat(attention) if attention else None


def proposals(logprobs: Tensor, count: int, banned_ids: Ids) -> tuple[Tensor, Tensor]:
    """The log-probabilities and ids of the likeliest tokens that may be written.

    The banned ones are struck out in place: a copy would cost a tenth of a large batch's step.
    """
    logprobs.index_fill_(-1, _as_tensor(tuple(banned_ids), logprobs.device), -torch.inf)
    size = logprobs.shape[-1]
    count = min(count, size - len(banned_ids))
    if logprobs.numel() < _MANY or 4 * count * _BLOCK > size:
        best, tokens = logprobs.topk(count)
        return best, tokens
    # The top k lie in the k blocks with the highest maxima, and a maximum is far cheaper to find.
    whole, device = size - size % _BLOCK, logprobs.device
    blocks = logprobs[..., :whole].unflatten(-1, (-1, _BLOCK)).amax(-1).topk(count).indices
    ids = (blocks[..., None] * _BLOCK + torch.arange(_BLOCK, device=device)).flatten(-2)
    ids = torch.cat([ids, torch.arange(whole, size, device=device).expand(*ids.shape[:-1], -1)], -1)
    best, places = logprobs.gather(-1, ids).topk(count)
    return best, ids.gather(-1, places)


@cache
def _as_tensor(ids: tuple[int, ...], device: torch.device) -> Tensor:
    with torch.inference_mode(False):
        return torch.tensor(ids, dtype=torch.long, device=device)
