"""The inside of each decoding step of a recurrent model, as the Translate page draws it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqlens.equations.basics import Array
from seqlens.model.protocols import Ids, Inspectable, Tokenizer, TranslationModel, proposals
from seqlens.model.trained import as_recurrent
from seqlens.search.trace import Matrix, Trace, as_matrix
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


def activations_of(model: TranslationModel, trace: Trace) -> dict[str, Array]:
    """One forced pass over the best hypothesis of `trace`, with its what-ifs."""
    network, inputs = model.network, (model.target.start_id, *trace.best.ids[:-1])
    assert isinstance(network, Inspectable)
    return network.activations(trace.source_ids, inputs, network.looking_at(trace.steering.looks))


def next_tokens(
    logprobs: Array, taken: Ids, target: Tokenizer, count: int
) -> list[tuple[NextToken, ...]]:
    """For each step, the likeliest tokens, and the one taken if it is not among them."""
    ids = np.column_stack([proposals(logprobs.copy(), count, target.banned_ids)[1], taken])
    steps = zip(ids.tolist(), np.exp(np.take_along_axis(logprobs, ids, 1)).tolist(), strict=True)
    found = (dict(zip(*step, strict=True)) for step in steps)
    pieces, written = target.pieces, [target.pieces[i] for i in taken]
    return [
        tuple(NextToken(i, token_after(written[:t], pieces[i]), p) for i, p in step.items())
        for t, step in enumerate(found)
    ]


def dissect(model: TranslationModel, trace: Trace, candidates: int = 6) -> Anatomy:
    top, found = as_recurrent(model).architecture.layers - 1, activations_of(model, trace)
    state = found[f"decoder.{top}.state"]
    parts = [found.get("attention.query", state)]
    parts += [found.get(f"attention.{n}", state[:, :0]) for n in ("scores", "weights", "context")]
    likeliest = next_tokens(found["logprobs"][0], trace.best.ids, model.target, candidates)
    steps = tuple(
        StepAnatomy(*step) for step in zip(*map(as_matrix, parts), likeliest, strict=True)
    )
    values, keys = (as_matrix(found[f"attention.{name}"][0]) for name in ("values", "keys"))
    return Anatomy(values, keys, as_matrix(found["encoder.final"])[-1], steps)
