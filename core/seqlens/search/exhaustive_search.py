"""Exhaustive search: every output up to a length. Only a toy vocabulary allows it."""

from collections.abc import Iterator

import numpy as np

from seqlens.errors import SeqlensError
from seqlens.model.protocols import DecoderState, Ids, StepModel, Tokenizer
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Hypothesis
from seqlens.text.byte_pieces import as_characters

MAX_SEQUENCES = 100_000

_Path = tuple[tuple[int, float], ...]  # each token with its log-probability


def exhaustive_search(
    network: StepModel, target: Tokenizer, source: Ids, settings: SearchSettings
) -> list[Hypothesis]:
    """Every output that ends within `settings.max_steps`, best score first."""
    choices, steps = len(target.pieces) - len(target.banned_ids), settings.max_steps
    if steps is None or choices**steps > MAX_SEQUENCES:
        raise SeqlensError(f"Exhaustive search takes at most {MAX_SEQUENCES:,} sequences (V^T).")
    paths = _completions(network, target, network.begin([source]), (), steps)
    return sorted((_hypothesis(path, target, settings) for path in paths), key=lambda h: -h.score)


def _completions(
    network: StepModel, target: Tokenizer, state: DecoderState, path: _Path, steps: int
) -> Iterator[_Path]:
    previous = path[-1][0] if path else target.start_id
    prediction = network.step(np.array([[previous]]), state)
    for token, logprob in enumerate(prediction.logprobs[0, 0].tolist()):
        longer = (*path, (token, logprob))
        if logprob == -np.inf or token in target.banned_ids:
            continue
        if token == target.end_id:
            yield longer
        elif len(longer) < steps:
            yield from _completions(network, target, prediction.state, longer, steps)


def _hypothesis(path: _Path, target: Tokenizer, settings: SearchSettings) -> Hypothesis:
    ids, logprobs = zip(*path, strict=True)
    tokens = as_characters(target.pieces[i] for i in ids)
    score = sum(logprobs) / settings.divisor(len(ids))
    return Hypothesis(target.decode(ids), tokens, ids, logprobs, sum(logprobs), score, True, None)
