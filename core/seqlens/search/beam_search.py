"""The one beam search: batched over sentences, and greedy at width 1.

At each step the candidates of a sentence are ranked, and those that make the cut stay in rank
order. A hypothesis's row in the next step is therefore its rank in this one, and `parent` serves
both to reorder the decoder's state and to walk back through the history.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.protocols import Ids, StepModel, Tokenizer, TranslationModel, proposals
from seqlens.model.rules import Rules
from seqlens.search.settings import Steering
from seqlens.stopping import stop_if_unwanted


class Ranking(NamedTuple):
    """One step's candidates, best first; a total of −∞ marks an empty place."""

    parents: NDArray[np.int64]
    tokens: NDArray[np.int64]
    logprobs: NDArray[np.float32]
    totals: NDArray[np.float64]


@dataclass
class History:
    """What happened in the search for one sentence."""

    rankings: list[Ranking] = field(default_factory=list)
    attention: list[NDArray[np.float32]] = field(default_factory=list)  # (parents, source) a step
    ends: list[tuple[int, int]] = field(default_factory=list)  # (step, rank) of each </s> kept
    expanded: int = 0
    # By step: the parent, id and log-probability of each token that a rule kept from the top k.
    struck: dict[int, list[tuple[int, int, float]]] = field(default_factory=dict)


def beam_search(
    network: StepModel,
    target: Tokenizer,
    sources: Sequence[Ids],
    limits: Sequence[int],
    beam: int,
    *,
    record: bool = False,
    steering: Steering | None = None,
    losers: bool = True,
    rules: Rules = Rules(),  # noqa: B008 (it is a tuple)
) -> list[History]:
    """Search each source for at most its limit of steps.

    `record` keeps the attention, and with `losers` all k² candidates of each step.
    """
    steering = steering or Steering()
    histories = [History() for _ in sources]
    state = network.begin(sources)
    active = np.arange(len(sources))
    tokens = np.full((len(sources), 1), target.start_id)
    totals = np.zeros((len(sources), 1))
    written = np.zeros((len(sources), 0), np.int64)  # a row for each hypothesis, as in the state
    for step in range(max(limits)):
        stop_if_unwanted()  # a batch may be the first work of a torch that no check watches yet
        width = tokens.shape[1]
        prediction = network.step(tokens, state, steering.positions_at(step))
        forced = steering.prefix[step] if step < len(steering.prefix) else None
        if rules.apply and forced is None:
            forbidden = [rules.struck(ids, target.end_id) for ids in written.tolist()]
            for row, found in _strike_forbidden(prediction.logprobs, forbidden, totals, beam):
                histories[active[row]].struck.setdefault(step, []).append(found)
        proposed = _propose(prediction.logprobs, beam, forced, target)
        ranking = _rank(*proposed, totals, keep=None if record and losers else beam)
        attention = prediction.attention if record else None
        _add_to_histories(
            [histories[i] for i in active], ranking, totals, attention, beam, target.end_id
        )

        parents, tokens = ranking.parents[:, :beam], ranking.tokens[:, :beam]
        totals = np.where(tokens == target.end_id, -np.inf, ranking.totals[:, :beam])
        wanted = [len(histories[i].ends) < beam and step + 1 < limits[i] for i in active.tolist()]
        going = np.flatnonzero(np.logical_and(wanted, np.isfinite(totals).any(1)))
        if len(going) == 0:
            break
        rows = (going[:, None] * width + parents[going]).ravel()
        written = np.column_stack([written[rows], tokens[going].ravel()])
        state = prediction.state.select(rows, going if len(going) < len(active) else None)
        active, tokens, totals = active[going], tokens[going], totals[going]
    return histories


def check_steering(steering: Steering, model: TranslationModel, source_length: int) -> None:
    """Refuse a what-if that this model and this sentence do not allow."""
    target = model.target
    if any(i in target.banned_ids or not 0 <= i < len(target.pieces) for i in steering.prefix):
        raise SeqlensError("The prefix has a token that this model cannot write.")
    if not all(0 <= i < source_length for at in steering.looks.values() for i in at):
        raise SeqlensError("Attention can only move to a position within the sentence.")
    if not all(0 <= step < len(steering.prefix) for step, _ in steering.moved):
        raise SeqlensError("Attention can only move at a step that the prefix leads up to.")
    if steering.looks and not model.network.has_attention:
        raise SeqlensError("This model has no attention to move.")
    if steering.looks and not getattr(model.network, "can_look_elsewhere", True):
        raise SeqlensError("This model's own code works out its attention, so it cannot move.")


def _strike_forbidden(
    logprobs: Array, forbidden: list[set[int]], totals: NDArray[np.float64], beam: int
) -> Iterator[tuple[int, tuple[int, int, float]]]:
    """Strike the forbidden tokens out in place. Gives, by sentence, those that were in a top k."""
    cut_offs = proposals(logprobs, beam, ())[0][..., -1]
    for (row, parent), tokens in zip(np.ndindex(totals.shape), forbidden, strict=True):
        for token in sorted(tokens) if np.isfinite(totals[row, parent]) else ():
            if (logprob := logprobs[row, parent, token].item()) >= cut_offs[row, parent]:
                yield row, (parent, token, logprob)
            logprobs[row, parent, token] = -np.inf


def _propose(
    logprobs: Array, beam: int, forced: int | None, target: Tokenizer
) -> tuple[Array, Array]:
    """The log-probabilities and ids of each hypothesis's top k, or of the forced token."""
    if forced is None:
        return proposals(logprobs, beam, target.banned_ids)
    best = logprobs[..., forced : forced + 1]
    return best, np.full(best.shape, forced)


def _rank(gains: Array, tokens: Array, totals: NDArray[np.float64], keep: int | None) -> Ranking:
    """All the proposals for each sentence, sorted by summed log-probability."""
    batch, _, each = gains.shape
    sums = (totals[:, :, None] + gains).reshape(batch, -1)
    order = np.argsort(-sums, axis=1, kind="stable")[:, :keep]
    chosen = np.arange(batch)[:, None], order
    ids = tokens.reshape(batch, -1)
    return Ranking(order // each, ids[chosen], gains.reshape(batch, -1)[chosen], sums[chosen])


def _add_to_histories(
    histories: list[History],
    ranking: Ranking,
    totals: NDArray[np.float64],
    attention: Array | None,
    beam: int,
    end_id: int,
) -> None:
    """Add one step to the history of each sentence."""
    ended = (ranking.tokens[:, :beam] == end_id) & np.isfinite(ranking.totals[:, :beam])
    for row, rank in np.argwhere(ended).tolist():
        histories[row].ends.append((len(histories[row].rankings), rank))
    live = np.isfinite(totals).sum(1).tolist()
    for history, own, expanded in zip(histories, map(Ranking, *ranking), live, strict=True):
        history.rankings.append(own)
        history.expanded += expanded
    if attention is not None:
        for history, weights in zip(histories, attention, strict=True):
            history.attention.append(weights)
