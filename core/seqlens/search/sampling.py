"""Sampling: each next token is drawn at random from the model's reshaped distribution.

Draws that have written the same tokens so far share one row of the decoder's state. The rows of a
step are therefore the branches of the tree of draws, and a sure model costs little.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqlens.equations.basics import Array
from seqlens.model.protocols import Ids, StepModel, Tokenizer
from seqlens.model.rules import Rules
from seqlens.search.settings import SamplingSettings, SearchSettings
from seqlens.search.trace import Hypothesis, Matrix, as_matrix
from seqlens.text.byte_pieces import as_characters


class Draw(NamedTuple):
    """The tokens that one draw has written so far."""

    ids: tuple[int, ...] = ()
    logprobs: tuple[float, ...] = ()  # the model's own, before any reshaping
    attention: Matrix = ()

    def then(self, token: int, logprob: float, attention: Matrix) -> "Draw":
        return Draw((*self.ids, token), (*self.logprobs, logprob), self.attention + attention)


def reshape(
    logprobs: ArrayLike,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
) -> Array:
    """The probabilities that a draw uses, along the last axis. A token that is cut has 0.

    The temperature comes first: softmax(log p / T). Top-k keeps the k likeliest tokens (Fan et al.
    2018). Of those, top-p keeps the fewest whose shares add up to p (Holtzman et al. 2020).
    """
    SamplingSettings(temperature=temperature, top_k=top_k, top_p=top_p)  # refuses bad values
    scores = np.asarray(logprobs, np.float64)
    with np.errstate(over="ignore"):  # a tiny temperature takes all but the best to −∞
        weights: Array = np.exp((scores - scores.max(-1, keepdims=True)) / temperature)
    if top_k is not None and top_k < scores.shape[-1]:
        weights *= _likeliest(scores, np.full((*scores.shape[:-1], 1), top_k))
    if top_p is not None and top_p < 1:
        sums = np.sort(weights)[..., ::-1].cumsum(-1)
        # Without the margin, rounding could make 0.5 + 0.3 fall short of 0.8.
        short = (sums < top_p * (1 - 1e-12) * sums[..., -1:]).sum(-1, keepdims=True)
        weights *= _likeliest(scores, short + 1)
    weights /= weights.sum(-1, keepdims=True)
    return weights


def _likeliest(scores: Array, count: Array) -> Array:
    """True for each row's `count` highest scores. A tie goes to the lower id."""
    last = np.take_along_axis(np.sort(scores), -count, -1)
    above, tied = scores > last, scores == last
    kept: Array = above | tied & (tied.cumsum(-1) <= count - above.sum(-1, keepdims=True))
    return kept


def writable(logprobs: Array, written: Sequence[Ids], target: Tokenizer, rules: Rules) -> Array:
    """A copy of each row, with −∞ for the tokens that may not follow what the row has written."""
    allowed = logprobs.astype(np.float64)
    for row, ids in zip(allowed, written, strict=True):
        row[[*target.banned_ids, *rules.struck(ids, target.end_id)]] = -np.inf
    return allowed


def sample(
    network: StepModel,
    target: Tokenizer,
    source: Ids,
    uniforms: Array,
    settings: SamplingSettings,
    rules: Rules = Rules(),  # noqa: B008 (it is a tuple)
) -> list[Draw]:
    """One draw for each row of `uniforms`, which has a random number in [0, 1) for each step."""
    draws = [Draw()] * len(uniforms)
    state, tokens = network.begin([source]), np.array([target.start_id])
    branches = [np.arange(len(uniforms))]  # for each row of the state, the draws that share it
    for numbers in uniforms.T:
        logprobs, state, attention = network.step(tokens[None], state)
        allowed = writable(logprobs[0], [draws[b[0]].ids for b in branches], target, rules)
        chances = reshape(allowed, settings.temperature, settings.top_k, settings.top_p)
        going = []
        for row, branch in enumerate(branches):
            before, chosen = draws[branch[0]], _choose(chances[row], numbers[branch])
            looked = () if attention is None else as_matrix(attention[:, row])
            for token in set(chosen.tolist()):
                longer = before.then(token, allowed.item(row, token), looked)
                for place in branch[chosen == token]:
                    draws[place] = longer
                if token != target.end_id:
                    going.append((row, token, branch[chosen == token]))
        if not going:
            break
        rows, written, shared = zip(*going, strict=True)
        state, tokens, branches = state.select(np.array(rows)), np.array(written), list(shared)
    return draws


def _choose(chances: Array, uniforms: Array) -> Array:
    """Lay the chances end to end, and give the token on whose stretch each number falls."""
    ends = chances.cumsum()
    return np.searchsorted(ends / ends[-1], uniforms, side="right")


def as_hypothesis(draw: Draw, target: Tokenizer, settings: SearchSettings) -> Hypothesis:
    return Hypothesis(
        text=target.decode(draw.ids),
        tokens=as_characters(target.pieces[i] for i in draw.ids),
        ids=draw.ids,
        token_logprobs=draw.logprobs,
        logprob=sum(draw.logprobs),
        score=sum(draw.logprobs) / settings.divisor(len(draw.ids)),
        finished=draw.ids[-1] == target.end_id,
        attention=draw.attention or None,
    )
