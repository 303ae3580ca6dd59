"""The distribution that one step of sampling drew from, before any reshaping."""

from collections import Counter
from typing import NamedTuple

from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.model.protocols import Ids, Tokenizer, TranslationModel
from seqlens.search.sampling import writable
from seqlens.search.trace import Trace


class NextToken(NamedTuple):
    """What a model expects after a prefix."""

    prefix: tuple[int, ...]
    logprobs: Array  # (vocabulary,), with −∞ for a token that may not be written
    attention: Array | None  # (source,)
    target: Tokenizer


def next_token(model: TranslationModel, trace: Trace, prefix: Ids | None = None) -> NextToken:
    """The step that follows the target ids `prefix`. By default it is the draws' widest fork."""
    target, prefix = model.target, widest_fork(trace) if prefix is None else tuple(prefix)
    unusable = {*target.banned_ids, target.end_id}
    if any(i in unusable or not 0 <= i < len(target.pieces) for i in prefix):
        raise SeqlensError("The prefix has a token that this model cannot write or go on from.")
    logprobs, attention = model.network.teacher_force(trace.source_ids, (target.start_id, *prefix))
    [allowed] = writable(logprobs[-1:], [prefix], target, trace.rules)
    return NextToken(prefix, allowed, None if attention is None else attention[-1], target)


def prefix_counts(trace: Trace) -> Counter[tuple[int, ...]]:
    """How many hypotheses begin with each run of ids, the empty one included."""
    return Counter(h.ids[:length] for h in trace.hypotheses for length in range(len(h.ids) + 1))


def widest_fork(trace: Trace) -> tuple[int, ...]:
    """The prefix after which the most draws left the commonest branch."""
    counts, commonest = prefix_counts(trace), Counter[tuple[int, ...]]()
    for ids, count in counts.items():
        if ids:
            commonest[ids[:-1]] = max(commonest[ids[:-1]], count)
    return max(commonest, key=lambda prefix: counts[prefix] - commonest[prefix])
