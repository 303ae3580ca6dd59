"""Exhaustive search: every output up to a length. Only a toy vocabulary allows it."""

from collections.abc import Iterator, Sequence

import torch

from seqlens.errors import SeqlensError
from seqlens.model.attention import Memory
from seqlens.model.decoder import State
from seqlens.model.network import pad
from seqlens.search.beam import Searchable
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis
from seqlens.text.subwords import BOS, EOS, join_tokens

MAX_SEQUENCES = 100_000

_Path = tuple[tuple[int, float], ...]  # each token with its log-probability


@torch.inference_mode()
def exhaustive_search(
    network: Searchable, source: Sequence[int], pieces: Sequence[str], settings: SearchSettings
) -> list[Hypothesis]:
    """Every output that ends within `settings.max_steps`, best score first."""
    choices, steps = len(pieces) - EOS, settings.max_steps
    if steps is None or choices**steps > MAX_SEQUENCES:
        raise SeqlensError(f"Exhaustive search takes at most {MAX_SEQUENCES:,} sequences (V^T).")
    memory, state = network.encode(pad([source], network.device))
    paths = _completions(network, memory, state, (), steps)
    return sorted((_hypothesis(path, pieces, settings) for path in paths), key=lambda h: -h.score)


def _completions(
    network: Searchable, memory: Memory, state: State, path: _Path, steps: int
) -> Iterator[_Path]:
    previous = pad([[path[-1][0] if path else BOS]], network.device)
    prediction = network.predict(previous, state, memory)
    for token, logprob in enumerate(prediction.logprobs[0, 0, EOS:].tolist(), EOS):
        longer = (*path, (token, logprob))
        if logprob == -torch.inf:
            continue
        if token == EOS:
            yield longer
        elif len(longer) < steps:
            yield from _completions(network, memory, prediction.state, longer, steps)


def _hypothesis(path: _Path, pieces: Sequence[str], settings: SearchSettings) -> Hypothesis:
    ids, logprobs = zip(*path, strict=True)
    tokens = tuple(pieces[i] for i in ids)
    score = sum(logprobs) / settings.divisor(len(ids))
    return Hypothesis(join_tokens(tokens), tokens, ids, logprobs, sum(logprobs), score, True, None)
