"""`seqlens.wrap`: any torch model in seqlens's search and pictures."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch

from seqlens.errors import SeqlensError
from seqlens.model.config import TrainingData
from seqlens.model.protocols import Tokenizer, step_through
from seqlens.model.wrapped.model import WrappedModel
from seqlens.model.wrapped.network import WrappedNetwork
from seqlens.model.wrapped.vocabularies import Specials, tokenizer_of
from seqlens.search.translator import Translator

_LENGTH_RATIO = 1.5  # a generous guess, for the step limit


def wrap(
    forward: Callable[..., Any],
    source_vocabulary: Any,
    target_vocabulary: Any,
    *,
    step: Callable[..., Any] | None = None,
    start: str = "<s>",
    end: str = "</s>",
    pad: str = "<pad>",
    unknown: str = "<unk>",
    languages: tuple[str, str] = ("", ""),
    examples: Sequence[str] = (),
) -> Translator:
    """A `Translator` for `forward(source, inputs)`, a torch module or function.

    It takes ids (batch, S) and (batch, T), and returns logits (batch, T, V), or those and attention
    (batch, T, S). `step(source, tokens, state)` is an optional faster way: see docs/homework.md.
    """
    if not callable(forward):
        raise SeqlensError(f"forward must be a module or a function, not {type(forward).__name__}.")
    specials = Specials(start, end, pad, unknown)
    source = tokenizer_of(source_vocabulary, specials, "source")
    target = tokenizer_of(target_vocabulary, specials, "target")
    network = WrappedNetwork(forward, step, len(target.pieces))
    _try_out(network, source, target, has_step=step is not None)
    data = TrainingData(languages=languages, examples=tuple(examples), length_ratio=_LENGTH_RATIO)
    return Translator(WrappedModel(network, source, target, data), "your model")


def ordinary_ids(tokenizer: Tokenizer) -> list[int]:
    special = {*tokenizer.banned_ids, tokenizer.end_id, tokenizer.unknown_id}
    ids = [i for i in range(len(tokenizer.pieces)) if i not in special]
    if not ids:
        raise SeqlensError("A vocabulary has nothing but its special tokens.")
    return ids


def _try_out(
    network: WrappedNetwork, source: Tokenizer, target: Tokenizer, *, has_step: bool
) -> None:
    """Try the model on a batch whose sizes all differ, so that exchanged axes cannot pass."""
    ids = [*np.resize(ordinary_ids(source), 4).tolist(), *source.encode("").ids]
    inputs = [target.start_id, *np.resize(ordinary_ids(target), 2).tolist()]
    with network.evaluating():
        attention = network.run(torch.tensor([ids] * 2), torch.tensor([inputs] * 2))[1]
    network.has_attention = attention is not None
    if has_step:
        state = network.step(np.array([inputs[:1]] * 2), network.begin([ids] * 2)).state
        state.select(np.array([0]))
        stepped, whole = (
            step_through(network, ids, inputs)[0],
            network.teacher_force(ids, inputs)[0],
        )
        if not np.allclose(stepped, whole, atol=1e-2):
            raise SeqlensError(
                "step and forward give different logits for the same tokens. Leave step out, and "
                "run seqlens.check to find out whether forward is at fault."
            )
