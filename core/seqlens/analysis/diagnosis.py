"""The diagnosis of a missed translation: whether the model or the search lost it, and where."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from seqlens.analysis.proposed import as_meant, with_accents
from seqlens.analysis.spellings import likely_spellings
from seqlens.errors import SeqlensError
from seqlens.model.rules import rules_of
from seqlens.search.trace import Hypothesis, Trace
from seqlens.search.translator import Translator
from seqlens.text.byte_pieces import as_characters
from seqlens.text.subwords import Encoding, join_tokens

TRIED_WIDTHS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100)
_STEP_COST = 8  # what a step costs apart from its hypotheses, counted in them
_TIE = 1e-5  # forced decoding and the search round differently

Verdict = Literal["winner", "model error", "search error"]
Outcome = Literal["won", "outranked", "pruned", "stopped"]


@dataclass(frozen=True)
class Diagnosis:
    """The verdict on an expected translation, and where the search lost it."""

    verdict: Verdict
    outcome: Outcome  # what the search did with it
    expected: Hypothesis  # its path holds its ranks for as long as the search proposed it
    usual_split: Hypothesis | None = None  # the tokenizer's, when `expected` is split otherwise
    step: int | None = None  # when pruned: where, from 0
    margin: float | None = None  # when pruned: how far its sum was below the last one kept
    tried: tuple[int, ...] = ()  # the other widths searched, after a search error
    found_by: Trace | None = (
        None  # the narrowest of them in which it finishes, under any good split
    )
    untried: tuple[int, ...] = ()  # the widths that the budget left no room for
    remedy: Trace | None = None  # a search under other settings in which it wins
    accented: Hypothesis | None = None  # it with the accents that it lacks, if that scores higher


def diagnose(
    translator: Translator, trace: Trace, translation: str, budget: float = math.inf
) -> Diagnosis:
    """What became of `translation` in a recorded search of the same translator.

    `budget` limits the search for a width that finds it, in hypotheses run through the decoder.
    """
    if not trace.steps or trace.steering.prefix or trace.steering.look_at:
        raise SeqlensError("A diagnosis needs a recorded search without a what-if.")
    usual = _usual_split(translator, trace, as_meant(translator, trace, translation))
    expected = _best_split(translator, trace, usual)
    expected = replace(expected, path=follow(trace, expected.ids))
    diagnosis = Diagnosis(
        _verdict(trace, expected),
        _outcome(trace, expected),
        expected,
        usual_split=None if usual.ids == expected.ids else usual,
    )
    step = falling_step(trace, expected.ids)
    if step is not None:
        last_kept = trace.steps[step].candidates[trace.settings.beam - 1]
        margin = last_kept.total - sum(expected.token_logprobs[: step + 1])
        diagnosis = replace(diagnosis, step=step, margin=max(0.0, margin))
    if diagnosis.verdict == "search error" and fits(trace, expected):
        diagnosis = _with_other_widths(translator, trace, diagnosis, budget)
    if diagnosis.verdict == "model error":
        diagnosis = replace(diagnosis, accented=_accented(translator, trace, expected))
    return replace(diagnosis, remedy=_winning_search(translator, trace, diagnosis))


def follow(trace: Trace, ids: Sequence[int]) -> tuple[int, ...]:
    """The rank of `ids` among each step's candidates, for as long as the search proposed it."""
    path: list[int] = []
    for step, token in zip(trace.steps, ids, strict=False):
        wanted = (path[-1] if path else 0, token)
        ranks = [rank for rank, c in enumerate(step.candidates) if (c.parent, c.id) == wanted]
        if not ranks:
            break
        path += ranks
    return tuple(path)


def falling_step(trace: Trace, ids: Sequence[int]) -> int | None:
    """The step at which `ids` missed the cut; None if it finished or outlived the search."""
    kept = sum(rank < trace.settings.beam for rank in follow(trace, ids))
    return kept if kept < min(len(ids), len(trace.steps)) else None


def finished_hypotheses(trace: Trace) -> list[Hypothesis]:
    """The hypotheses that ended, best first. The last step can bring them to more than k."""
    return [h for h in trace.hypotheses + trace.outranked if h.finished]


def fits(trace: Trace, hypothesis: Hypothesis) -> bool:
    """Whether the hypothesis can end within the step limit."""
    return len(hypothesis.ids) <= (trace.settings.max_steps or 0)


def _usual_split(translator: Translator, trace: Trace, translation: str) -> Hypothesis:
    target = translator.encode_target(translation)
    if unknown := translator.unwritable(translation):
        raise SeqlensError(
            f"This model cannot write {' '.join(unknown)}: it never saw it in "
            "training, so no search can find your translation."
        )
    if not join_tokens(target.tokens):
        raise SeqlensError("The translation is empty. Type some text.")
    rules, ids = rules_of(translator.model), target.ids
    if any(i in rules.struck(ids[:t], ids[-1]) for t, i in enumerate(ids)):
        raise SeqlensError(f"{rules.describe()} So no search can find your translation.")
    return translator.force(trace.source_ids, target, trace.settings)


def _accented(translator: Translator, trace: Trace, expected: Hypothesis) -> Hypothesis | None:
    if not (text := with_accents(translator, trace, expected.text)):
        return None
    usual = translator.force(trace.source_ids, translator.encode_target(text), trace.settings)
    accented = _best_split(translator, trace, usual)
    return accented if accented.score > expected.score else None


def _winning_search(translator: Translator, trace: Trace, diagnosis: Diagnosis) -> Trace | None:
    """A search under other settings in which the expected translation wins, if there is one.

    The search is really run, because beating the present winner does not ensure winning.
    """
    expected, settings, other = diagnosis.expected, trace.settings, diagnosis.found_by
    if other and other.text == expected.text:
        return other
    if diagnosis.verdict == "search error" and not fits(trace, expected):
        changed = settings.replace(max_steps=len(expected.ids))
    elif diagnosis.outcome == "outranked":
        changed = settings.replace(
            length_norm="length" if settings.length_norm == "none" else "none"
        )
    else:
        return None
    tried = next(translator.translate_all([trace.source], changed, as_typed=True))
    return tried if tried.text == expected.text and tried.best.finished else None


def _best_split(translator: Translator, trace: Trace, usual: Hypothesis) -> Hypothesis:
    """The text's best split: one that beats the winner, else a finished one, else any."""
    finished = [h for h in finished_hypotheses(trace) if h.text == usual.text]
    if finished and finished[0] is trace.best:
        return trace.best
    network, tokenizer = translator.model.network, translator.model.target
    limit = trace.settings.max_steps or 0
    spellings = likely_spellings(network, tokenizer, trace.source_ids, usual.text, limit)
    better = [
        (logprob, ids)
        for logprob, ids in spellings
        if _beats_winner(trace, logprob / trace.settings.divisor(len(ids)))
    ]
    if not better and _beats_winner(trace, usual.score):
        return usual  # too long for the step limit, so not among the spellings
    if not better and finished:
        return finished[0]
    _, ids = max(better or [*spellings, (usual.logprob, usual.ids)])
    target = Encoding(ids, as_characters(tokenizer.pieces[i] for i in ids))
    return usual if ids == usual.ids else translator.force(trace.source_ids, target, trace.settings)


def _beats_winner(trace: Trace, score: float) -> bool:
    # The search returns a cut-off hypothesis only for want of a finished one.
    return not trace.best.finished or score > trace.best.score + _TIE


def _verdict(trace: Trace, expected: Hypothesis) -> Verdict:
    if expected.ids == trace.best.ids:
        return "winner"
    return "search error" if _beats_winner(trace, expected.score) else "model error"


def _outcome(trace: Trace, expected: Hypothesis) -> Outcome:
    if falling_step(trace, expected.ids) is not None:
        return "pruned"
    if len(expected.path) < len(expected.ids):
        return "stopped"
    return "won" if expected.ids == trace.best.ids else "outranked"


def _with_other_widths(
    translator: Translator, trace: Trace, diagnosis: Diagnosis, budget: float
) -> Diagnosis:
    """The diagnosis, with the first other beam width that finds the translation.

    Narrower widths are tried too: a wider beam does not always keep what a narrower one does.
    """
    tried: tuple[int, ...] = ()
    widths = tuple(width for width in TRIED_WIDTHS if width != trace.settings.beam)
    steps = max(len(trace.steps), len(diagnosis.expected.ids))
    for width in widths:
        if (width + _STEP_COST) * steps > budget:
            return replace(diagnosis, tried=tried, untried=widths[len(tried) :])
        tried += (width,)
        settings = trace.settings.replace(beam=width)
        other = next(translator.translate_all([trace.source], settings, as_typed=True))
        budget -= other.expanded + _STEP_COST * steps
        same = (h for h in finished_hypotheses(other) if h.text == diagnosis.expected.text)
        if any(_beats_winner(trace, h.score) for h in same):
            return replace(diagnosis, tried=tried, found_by=other)
    return replace(diagnosis, tried=tried)
