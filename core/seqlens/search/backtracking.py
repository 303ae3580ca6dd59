"""Building a trace from a beam search's raw history."""

import numpy as np

from seqlens.model.protocols import Tokenizer
from seqlens.search.beam_search import History, Ranking
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Candidate, Fate, Hypothesis, Step, Struck, Trace, as_matrix
from seqlens.text.byte_pieces import BYTES, as_characters
from seqlens.text.subwords import Encoding


def build_trace(
    source: str,
    encoding: Encoding,
    history: History,
    target: Tokenizer,
    settings: SearchSettings,
    *,
    record: bool,
    steering: Steering | None = None,
) -> Trace:
    """The trace of one sentence's search. Unfinished hypotheses count only if none has finished."""
    length, last = len(encoding.ids), len(history.rankings) - 1
    live = np.flatnonzero(np.isfinite(history.rankings[last].totals[: settings.beam])).tolist()
    ends = history.ends or [(last, rank) for rank in live]
    found = [_walk_back(history, end, target, settings, length) for end in ends]
    found.sort(key=lambda hypothesis: -hypothesis.score)
    steps = [_step(history, t, target, settings.beam, length) for t in range(last + 1) if record]
    return Trace(
        source,
        encoding.tokens,
        encoding.ids,
        hypotheses=tuple(found[: settings.beam]),
        settings=settings,
        outranked=tuple(found[settings.beam :]),
        steps=tuple(steps),
        expanded=history.expanded,
        steering=steering or Steering(),
    )


def _walk_back(
    history: History,
    end: tuple[int, int],
    target: Tokenizer,
    settings: SearchSettings,
    source_length: int,
) -> Hypothesis:
    last, rank = end
    logprob, backwards = history.rankings[last].totals.item(rank), []
    for before, chosen, gains, _ in history.rankings[last::-1]:
        parent = before.item(rank)
        backwards.append((rank, parent, chosen.item(rank), gains.item(rank)))
        rank = parent
    path, parents, ids, token_logprobs = zip(*reversed(backwards), strict=True)
    rows = zip(history.attention, parents, strict=False)
    return Hypothesis(
        text=target.decode(ids),
        tokens=as_characters(target.pieces[i] for i in ids),
        ids=ids,
        token_logprobs=token_logprobs,
        logprob=logprob,
        score=logprob / settings.divisor(len(ids)),
        finished=ids[-1] == target.end_id,
        attention=as_matrix(step[row, :source_length] for step, row in rows) or None,
        path=path,
    )


def _step(history: History, t: int, target: Tokenizer, beam: int, source_length: int) -> Step:
    candidates = _candidates(history.rankings[: t + 1], target, beam)
    found = history.struck.get(t, ())
    struck = tuple(Struck(parent, target.pieces[i], i, logprob) for parent, i, logprob in found)
    if not history.attention:
        return Step(candidates, None, struck)
    rows = history.attention[t][:, :source_length].tolist()
    parents = sorted({candidate.parent for candidate in candidates})
    return Step(candidates, {parent: tuple(rows[parent]) for parent in parents}, struck)


def _candidates(rankings: list[Ranking], target: Tokenizer, beam: int) -> tuple[Candidate, ...]:
    """The candidates of the last ranking."""
    end, ranking = target.end_id, rankings[-1]
    rows = zip(*(part[np.isfinite(ranking.totals)].tolist() for part in ranking), strict=True)
    return tuple(
        Candidate(
            parent,
            _shown_token(rankings, rank, target),
            token,
            logprob,
            total,
            _fate(token == end, rank < beam),
        )
        for rank, (parent, token, logprob, total) in enumerate(rows)
    )


def _shown_token(rankings: list[Ranking], rank: int, target: Tokenizer) -> str:
    """A candidate as it is shown. Which character a byte ends depends on its ancestors."""
    piece = target.pieces[rankings[-1].tokens.item(rank)]
    if piece not in BYTES:
        return piece
    backwards = []
    for ranking in rankings[:-5:-1]:
        backwards.append(target.pieces[ranking.tokens.item(rank)])
        rank = ranking.parents.item(rank)
    return as_characters(reversed(backwards))[-1]


def _fate(is_end: bool, made_the_cut: bool) -> Fate:
    if not made_the_cut:
        return "pruned"
    return "finished" if is_end else "kept"
