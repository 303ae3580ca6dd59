"""The inside of each decoding step of one hypothesis."""

from dataclasses import dataclass
from typing import NamedTuple

import torch

from seqlens.model.protocols import Tokenizer, TranslationModel, proposals
from seqlens.model.recurrent.stepping import even_attention
from seqlens.model.tokens import pad
from seqlens.model.trained import as_recurrent
from seqlens.search.trace import Matrix, Trace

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
    ids = list(dict.fromkeys([*proposals(logprobs, count, target.banned_ids)[1].tolist(), taken]))
    found = zip(ids, logprobs[ids].exp().tolist(), strict=True)
    return tuple(NextToken(i, target.pieces[i], probability) for i, probability in found)


@torch.inference_mode()
def dissect(model: TranslationModel, trace: Trace, candidates: int = 6) -> Anatomy:
    """Replay the best hypothesis of `trace`, steering included, keeping what each step computed."""
    network, target = as_recurrent(model).network, model.target
    decoder = network.decoder
    memory, state = network.encode(pad([trace.source_ids]))
    initial_state = tuple(state[-1][0][0].tolist())
    decoded = []
    for t, previous in enumerate((target.start_id, *trace.best.ids[:-1])):
        imposed = even_attention(trace.steering.positions_at(t), memory)
        step, state = decoder.step(pad([[previous]]), state, memory, imposed)
        decoded.append(step)
    # One product for all the steps: reading the output matrix is most of its cost.
    logprobs = decoder.logits(torch.cat([step.features[0] for step in decoded])).log_softmax(-1)
    steps = []
    for (features, reading), row, taken in zip(decoded, logprobs, trace.best.ids, strict=True):
        parts = reading or (features, *[torch.empty(0)] * 3)
        query, scores, weights, context = (tuple(part.flatten().tolist()) for part in parts)
        likeliest = next_tokens(row, taken, target, candidates)
        steps.append(StepAnatomy(query, scores, weights, context, likeliest))
    values, keys = (tuple(map(tuple, part[0].tolist())) for part in (memory.values, memory.keys))
    return Anatomy(values, keys, initial_state, tuple(steps))
