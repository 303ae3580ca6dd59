"""The one beam search: batched over sentences, and greedy at width 1.

At each step the candidates of a sentence are ranked, and those that make the cut stay in rank
order. A hypothesis's row in the next step is therefore its rank in this one, and `parent` serves
both to reorder the decoder's state and to walk back through the history.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seqlens.model.attention import Memory
from seqlens.model.decoder import State, select_rows
from seqlens.model.network import Prediction, pad
from seqlens.search.settings import Steering
from seqlens.text.subwords import BOS, EOS


class Searchable(Protocol):
    """What a search needs of a model. `Seq2Seq` has it."""

    @property
    def device(self) -> torch.device: ...

    def encode(self, source: Tensor) -> tuple[Memory, State]: ...

    def predict(
        self, tokens: Tensor, state: State, memory: Memory, weights: Tensor | None = None
    ) -> Prediction: ...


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


@torch.inference_mode()
def beam_search(
    network: Searchable,
    sources: Sequence[Sequence[int]],
    limits: Sequence[int],
    beam: int,
    *,
    record: bool = False,
    steering: Steering | None = None,
) -> list[History]:
    """Search each source for at most its limit of steps. `record` keeps losers and attention."""
    steering = steering or Steering()
    histories = [History() for _ in sources]
    memory, state = network.encode(pad(sources, network.device))
    active = np.arange(len(sources))
    tokens = np.full((len(sources), 1), BOS)
    totals = np.zeros((len(sources), 1))
    for step in range(max(limits)):
        inputs = torch.as_tensor(tokens, device=network.device)
        prediction = network.predict(inputs, state, memory, imposed_weights(steering, step, memory))
        forced = steering.prefix[step] if step < len(steering.prefix) else None
        ranking = _rank(prediction.logprobs, totals, beam, forced, keep=None if record else beam)
        attention = prediction.attention if record else None
        _remember([histories[i] for i in active], ranking, totals, attention, beam)

        parents, tokens = ranking.parents[:, :beam], ranking.tokens[:, :beam]
        totals = np.where(tokens == EOS, -np.inf, ranking.totals[:, :beam])
        wanted = [len(histories[i].ends) < beam and step + 1 < limits[i] for i in active.tolist()]
        going = np.flatnonzero(np.logical_and(wanted, np.isfinite(totals).any(1)))
        if len(going) == 0:
            break
        rows = (going[:, None] * inputs.shape[1] + parents[going]).ravel()
        state = select_rows(prediction.state, torch.as_tensor(rows, device=network.device))
        if len(going) < len(active):
            memory = memory.select(torch.as_tensor(going, device=network.device))
            active, tokens, totals = active[going], tokens[going], totals[going]
    return histories


def proposals(logprobs: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The likeliest next tokens and their log-probabilities; never padding, `<unk>` or `<s>`."""
    allowed = logprobs[..., EOS:]
    best, tokens = allowed.topk(min(count, allowed.shape[-1]))
    return best, tokens + EOS


def imposed_weights(steering: Steering, step: int, memory: Memory) -> Tensor | None:
    """The attention that `steering` dictates at `step`, shared evenly between its positions."""
    if not steering.look_at or step != len(steering.prefix):
        return None
    weights = memory.values.new_zeros(memory.values.shape[1])
    weights[list(steering.look_at)] = 1
    return weights / weights.sum()


def _rank(
    logprobs: Tensor, totals: NDArray[np.float64], beam: int, forced: int | None, keep: int | None
) -> Ranking:
    """Each hypothesis proposes its top k; all proposals are sorted by summed log-probability."""
    if forced is None:
        best, tokens = proposals(logprobs, beam)
    else:
        best = logprobs[..., forced : forced + 1]
        tokens = torch.full_like(best, forced, dtype=torch.long)
    batch, _, each = best.shape
    gains = best.cpu().numpy()
    sums = (totals[:, :, None] + gains).reshape(batch, -1)
    order = np.argsort(-sums, axis=1, kind="stable")[:, :keep]
    chosen = np.arange(batch)[:, None], order
    ids = tokens.cpu().numpy().reshape(batch, -1)
    return Ranking(order // each, ids[chosen], gains.reshape(batch, -1)[chosen], sums[chosen])


def _remember(
    histories: list[History],
    ranking: Ranking,
    totals: NDArray[np.float64],
    attention: Tensor | None,
    beam: int,
) -> None:
    ended = (ranking.tokens[:, :beam] == EOS) & np.isfinite(ranking.totals[:, :beam])
    for row, rank in np.argwhere(ended).tolist():
        histories[row].ends.append((len(histories[row].rankings), rank))
    live = np.isfinite(totals).sum(1).tolist()
    for row, (history, *parts) in enumerate(zip(histories, *ranking, strict=True)):
        history.rankings.append(Ranking(*parts))
        history.expanded += live[row]
        if attention is not None:
            history.attention.append(attention[row].cpu().numpy())
