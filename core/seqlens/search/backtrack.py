"""From a search's raw history to its trace."""

from collections.abc import Sequence

import numpy as np

from seqlens.search.beam import History, Ranking
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Candidate, Fate, Hypothesis, Step, Trace
from seqlens.text.subwords import EOS, Encoding, join_tokens


def build_trace(
    source: str,
    encoding: Encoding,
    history: History,
    pieces: Sequence[str],
    settings: SearchSettings,
    *,
    record: bool,
    steering: Steering | None = None,
) -> Trace:
    """`pieces` spells the target ids. Unfinished hypotheses count only if none has finished."""
    length, last = len(encoding.ids), len(history.rankings) - 1
    live = np.flatnonzero(np.isfinite(history.rankings[last].totals[: settings.beam])).tolist()
    ends = history.ends or [(last, rank) for rank in live]
    found = [_walk_back(history, end, pieces, settings, length) for end in ends]
    found.sort(key=lambda hypothesis: -hypothesis.score)
    steps = [_step(history, t, pieces, settings.beam, length) for t in range(last + 1) if record]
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
    pieces: Sequence[str],
    settings: SearchSettings,
    source_length: int,
) -> Hypothesis:
    last, rank = end
    ranks = [rank]
    for ranking in history.rankings[last::-1]:
        ranks.append(ranking.parents.item(ranks[-1]))
    parents, path = ranks[:0:-1], ranks[-2::-1]
    chosen = list(zip(history.rankings, path, strict=False))
    ids = tuple(ranking.tokens.item(rank) for ranking, rank in chosen)
    tokens = tuple(pieces[i] for i in ids)
    logprob = history.rankings[last].totals.item(rank)
    rows = zip(history.attention, parents, strict=False)
    return Hypothesis(
        text=join_tokens(tokens),
        tokens=tokens,
        ids=ids,
        token_logprobs=tuple(ranking.logprobs.item(rank) for ranking, rank in chosen),
        logprob=logprob,
        score=logprob / settings.divisor(len(ids)),
        finished=ids[-1] == EOS,
        attention=tuple(tuple(step[row, :source_length].tolist()) for step, row in rows) or None,
        path=tuple(path),
    )


def _step(history: History, t: int, pieces: Sequence[str], beam: int, source_length: int) -> Step:
    candidates = _candidates(history.rankings[t], pieces, beam)
    if not history.attention:
        return Step(candidates, None)
    rows = history.attention[t][:, :source_length].tolist()
    return Step(candidates, {p: tuple(rows[p]) for p in sorted({c.parent for c in candidates})})


def _candidates(ranking: Ranking, pieces: Sequence[str], beam: int) -> tuple[Candidate, ...]:
    rows = zip(*(part[np.isfinite(ranking.totals)].tolist() for part in ranking), strict=True)
    return tuple(
        Candidate(parent, pieces[token], token, logprob, total, _fate(token, rank, beam))
        for rank, (parent, token, logprob, total) in enumerate(rows)
    )


def _fate(token: int, rank: int, beam: int) -> Fate:
    if rank >= beam:
        return "pruned"
    return "finished" if token == EOS else "kept"
