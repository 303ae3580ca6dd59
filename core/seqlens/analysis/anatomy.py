"""The inside of each decoding step of one hypothesis."""

from dataclasses import dataclass
from typing import NamedTuple

import torch

from seqlens.model.protocols import Ids, Tokenizer, TranslationModel, proposals
from seqlens.model.recurrent.attention import Memory
from seqlens.model.recurrent.decoder import Decoded, Decoder, State, join_steps
from seqlens.model.recurrent.stepping import even_attention
from seqlens.model.tokens import pad
from seqlens.model.trained import as_recurrent
from seqlens.search.settings import Steering
from seqlens.search.trace import Matrix, Trace
from seqlens.text.byte_pieces import token_after

Vector = tuple[float, ...]


class NextToken(NamedTuple):
    """A token that could come next, with its probability."""

    id: int
    token: str
    probability: float


@dataclass(frozen=True)
class StepAnatomy:
    """The vectors of one decoder step.

    Without attention, `query` is the decoder's state and the next three are empty.
    """

    query: Vector
    scores: Vector
    weights: Vector
    context: Vector
    candidates: tuple[NextToken, ...]  # the likeliest, and the one taken if it is not among them


@dataclass(frozen=True)
class Anatomy:
    """The encoder's states, and what each step computed from them."""

    values: Matrix  # the encoder's states, one a source token
    keys: Matrix
    initial_state: Vector  # the context vector s₀ of the top layer
    steps: tuple[StepAnatomy, ...]


def next_tokens(
    logprobs: torch.Tensor, taken: int, target: Tokenizer, count: int
) -> tuple[NextToken, ...]:
    """The likeliest tokens of one step, and the one taken if it is not among them."""
    return _next_tokens_of_steps(logprobs[None], [taken], target, count)[0]


def _next_tokens_of_steps(
    logprobs: torch.Tensor, taken: Ids, target: Tokenizer, count: int
) -> list[tuple[NextToken, ...]]:
    ids = torch.cat([proposals(logprobs, count, target.banned_ids)[1], pad([taken]).T], 1)
    steps = zip(ids.tolist(), logprobs.gather(1, ids).exp().tolist(), strict=True)
    found = (dict(zip(*step, strict=True)) for step in steps)
    pieces, written = target.pieces, [target.pieces[i] for i in taken]
    return [
        tuple(NextToken(i, token_after(written[:t], pieces[i]), p) for i, p in step.items())
        for t, step in enumerate(found)
    ]


@torch.inference_mode()
def dissect(model: TranslationModel, trace: Trace, candidates: int = 6) -> Anatomy:
    """Replay the best hypothesis of `trace`, steering included, keeping what each step computed."""
    network, target = as_recurrent(model).network, model.target
    memory, state = network.encode(pad([trace.source_ids]))
    inputs = pad([(target.start_id, *trace.best.ids[:-1])])
    features, reading = _replay(network.decoder, inputs, state, memory, trace.steering)
    logprobs = network.logits(features[0]).log_softmax(-1)
    likeliest = _next_tokens_of_steps(logprobs, trace.best.ids, target, candidates)
    parts = map(_rows, reading or (features, *[features[..., :0]] * 3))
    steps = tuple(StepAnatomy(*step) for step in zip(*parts, likeliest, strict=True))
    return Anatomy(_rows(memory.values), _rows(memory.keys), tuple(state[-1][0][0].tolist()), steps)


def _replay(
    decoder: Decoder, inputs: torch.Tensor, state: State, memory: Memory, steering: Steering
) -> Decoded:
    """One fused pass, unless attention is moved at some step."""
    if not steering.looks:
        return decoder.forward(inputs, state, memory)
    steps = []
    for t, previous in enumerate(inputs.split(1, dim=1)):
        imposed = even_attention(steering.positions_at(t), memory)
        step, state = decoder.step(previous, state, memory, imposed)
        steps.append(step)
    return join_steps(steps)


def _rows(batch_of_one: torch.Tensor) -> Matrix:
    return tuple(map(tuple, batch_of_one[0].tolist()))
