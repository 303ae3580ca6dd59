"""The frames of the beam player: each phase of each step, told in words and numbers."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from seqlens.analysis.diagnosis import finished_hypotheses
from seqlens.figures.beam.layout import greedy_path
from seqlens.search.trace import Candidate, Hypothesis, Trace
from seqlens.text.subwords import END, START, join_tokens
from seqlens.text.words import piece_label

Phase = Literal["propose", "add", "rank", "cut", "shelve", "stop", "final"]

_QUOTED = 44  # characters of a hypothesis, from its end


class Frame(NamedTuple):
    """One phase of one step, with its caption."""

    step: int  # from 0
    phase: Phase
    caption: str


def frames(trace: Trace) -> list[Frame]:
    """Every frame of the player, in order."""
    last = len(trace.steps) - 1
    steps = (frame for t in range(last + 1) for frame in _step_frames(trace, t))
    return [*steps, Frame(last, "stop", _stop(trace)), Frame(last, "final", _final(trace))]


def number(value: float, digits: int = 2) -> str:
    """A number as the scripts print it, with a true minus sign."""
    text = f"{value:.{digits}f}"
    return text.replace("-", "−" if float(text) else "")


def count(amount: int, one: str, many: str = "") -> str:
    return f"{amount:,} {one if amount == 1 else many or one + 's'}"


def quote(tokens: tuple[str, ...], limit: int = _QUOTED) -> str:
    """A hypothesis, or the end of a long one. `</s>` shows, as it can be all that differs."""
    text = f"{join_tokens(tokens)} {END * (tokens[-1:] == (END,))}".strip() or "␣"
    return f"“{text if len(text) <= limit else '…' + text[-limit:].split(' ', 1)[-1]}”"


def divisor_formula(trace: Trace) -> str:
    """What the final ranking divides by; empty if by nothing."""
    norm, alpha = trace.settings.length_norm, trace.settings.alpha
    if norm == "none" or alpha == 0:
        return ""
    base = "length" if norm == "length" else "((5 + length) / 6)"
    return base if alpha == 1 else f"{base}^{alpha:g}"


def stop_reason(trace: Trace) -> str:
    ended, beam = len(finished_hypotheses(trace)), trace.settings.beam
    if ended >= beam:
        return f"{count(ended, 'hypothesis has', 'hypotheses have')} ended, and k is {beam}"
    if len(trace.steps) == trace.settings.max_steps:
        return f"it has reached the step limit, T = {trace.settings.max_steps}"
    return "no hypothesis is left to continue"


def raw_winner(trace: Trace) -> Hypothesis:
    """The winner without normalisation, which plays no part before the final ranking."""
    return max(trace.hypotheses + trace.outranked, key=lambda hypothesis: hypothesis.logprob)


def ranking_remark(trace: Trace, hypothesis: Hypothesis) -> str:
    """A remark for a listed hypothesis that is cut off, or that repeats another's text."""
    if not hypothesis.finished:
        return "cut off"
    first = next(h for h in trace.hypotheses + trace.outranked if h.text == hypothesis.text)
    return (
        "" if first.ids == hypothesis.ids else f"same text, {_differing_pieces(hypothesis, first)}"
    )


def _differing_pieces(hypothesis: Hypothesis, first: Hypothesis) -> str:
    """The pieces in which two spellings of one text differ."""
    ours, theirs = hypothesis.tokens, first.tokens
    opcodes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    places = [(ours[i:j], theirs[k:m]) for change, i, j, k, m in opcodes if change != "equal"]
    own, other = (
        ", ".join(
            "|".join(piece_label(t).lstrip("·") or "·" for t in tokens) or "nothing"
            for tokens in side
        )
        for side in zip(*places, strict=True)
    )
    return f"{own} for {other}"


def _step_frames(trace: Trace, t: int) -> Iterator[Frame]:
    yield Frame(t, "propose", _propose(trace, t) + _struck(trace, t))
    yield Frame(t, "add", _add(trace, t))
    yield Frame(t, "rank", _rank(trace, t))
    yield Frame(t, "cut", _cut(trace, t) + _greedy_note(trace, t))
    if _with_fate(trace, t, "finished"):
        yield Frame(t, "shelve", _shelve(trace, t))


def _propose(trace: Trace, t: int) -> str:
    candidates = trace.steps[t].candidates
    live = len({c.parent for c in candidates})
    each = len(candidates) // live
    if t < len(trace.steering.prefix):
        return f"The beginning was given, so there is no choice: {_quoted(trace, t, 0)}."
    choices = "likeliest next token" if each == 1 else f"{each} likeliest next tokens"
    if live == 1:
        who = f"The empty hypothesis {START}" if t == 0 else "The one live hypothesis"
        return f"{who} proposes its {choices}. The number beside a token is its log-probability."
    return (
        f"Each of the {live} live hypotheses proposes its {choices}, in its own row: "
        f"{live} × {each} = {len(candidates)} candidates, each with its own log-probability."
    )


def _struck(trace: Trace, t: int) -> str:
    tokens = dict.fromkeys(f"“{piece_label(found.token)}”" for found in trace.steps[t].struck)
    return f" Struck out: {', '.join(tokens)}. {trace.rules.describe()}" if tokens else ""


def _add(trace: Trace, t: int) -> str:
    best = trace.steps[t].candidates[0]
    before = trace.steps[t - 1].candidates[best.parent].total if t else 0.0
    terms = [number(value) for value in (before, best.logprob, best.total)]
    left, right, total = (float(term.replace("−", "-")) for term in terms)
    equals = "=" if abs(left + right - total) < 1e-9 else "≈"
    return (
        "Add each token's log-probability to the sum of the hypothesis that proposed it. "
        f"For {_quoted(trace, t, 0)}: {terms[0]} + ({terms[1]}) {equals} {terms[2]}."
    )


def _rank(trace: Trace, t: int) -> str:
    candidates = trace.steps[t].candidates
    leader = f"{_quoted(trace, t, 0)} leads with {number(candidates[0].total)}"
    if len(candidates) == 1:
        return f"With one candidate there is nothing to rank: {leader}."
    return (
        f"Rank all {len(candidates)} candidates by their sums, whoever proposed them. {leader}, "
        f"ahead of {_quoted(trace, t, 1)} with {number(candidates[1].total)}."
    )


def _cut(trace: Trace, t: int) -> str:
    candidates, beam = trace.steps[t].candidates, trace.settings.beam
    if len(candidates) <= beam:
        return f"Nothing is pruned: {count(len(candidates), 'candidate')}, and room for {beam}."
    last, loser = candidates[beam - 1], candidates[beam]
    return (
        f"Keep the best {beam}, down to {number(last.total)}, and prune the other "
        f"{len(candidates) - beam}. The nearest miss is {_quoted(trace, t, beam)} with "
        f"{number(loser.total)}."
    )


def _greedy_note(trace: Trace, t: int) -> str:
    path = greedy_path(trace)
    if t >= len(path) or path[t] < trace.settings.beam:
        return ""
    return f" Greedy's path, {_quoted(trace, t, path[t])}, is among the pruned."


def _shelve(trace: Trace, t: int) -> str:
    ended, live = _with_fate(trace, t, "finished"), len(_with_fate(trace, t, "kept"))
    beam, total = trace.settings.beam, sum(len(h.ids) <= t + 1 for h in finished_hypotheses(trace))
    if len(ended) == 1:
        who = f"{_quoted(trace, t, trace.steps[t].candidates.index(ended[0]))} has ended, and moves"
    else:
        who = f"{len(ended)} hypotheses have ended with {END}, and move"
    shelf = f"{who} to the shelf, which now holds {total}; the search stops at {beam}."
    if t == len(trace.steps) - 1:
        return shelf
    return f"{shelf} Only {count(live, 'goes', 'go')} on, but the next cut keeps {beam} again."


def _stop(trace: Trace) -> str:
    live = len(_with_fate(trace, len(trace.steps) - 1, "kept"))
    stop = f"The search stops: {stop_reason(trace)}."
    if not trace.best.finished:
        return f"{stop} Nothing has ended, so the unfinished are ranked, marked as cut off."
    dropped = count(live, "unfinished hypothesis is", "unfinished hypotheses are")
    return f"{stop} {dropped} dropped." if live else stop


def _final(trace: Trace) -> str:
    best, raw, formula = trace.best, raw_winner(trace), divisor_formula(trace)
    winner = quote(best.tokens[:-1] if best.finished else best.tokens, 2 * _QUOTED)
    winner += "" if best.finished else " (cut off)"
    if not formula:
        return f"{winner} wins with the highest sum, {number(best.logprob)}. Nothing is normalised."
    if raw.ids != best.ids:
        loser = quote(raw.tokens[:-1], 2 * _QUOTED)
        return (
            f"Normalising changes the winner. {loser} has the highest sum, "
            f"{number(raw.logprob)}, but divided by {formula}, {winner} wins: "
            f"{number(best.score, 3)} against {number(raw.score, 3)}."
        )
    return (
        f"{winner} wins, both by its sum, {number(best.logprob)}, and divided by {formula}, "
        f"{number(best.score, 3)}. Every token lowers a sum, so sums alone favour short outputs."
    )


def _with_fate(trace: Trace, t: int, fate: str) -> list[Candidate]:
    return [candidate for candidate in trace.steps[t].candidates if candidate.fate == fate]


def _quoted(trace: Trace, t: int, rank: int) -> str:
    tokens = []
    for step in trace.steps[t::-1]:
        tokens.append(step.candidates[rank].token)
        rank = step.candidates[rank].parent
    return quote(tuple(reversed(tokens)))
