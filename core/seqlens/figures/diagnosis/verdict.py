"""A diagnosis in words, above the tokens of the expected translation and of the winner."""

from typing import Any

from seqlens.analysis.diagnosis import Diagnosis, fits
from seqlens.figures.beam.captions import number, quote, stop_reason
from seqlens.figures.beam.layout import DECIMALS
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.words import piece_label

_COSTLY = 3


def verdict_data(trace: Trace, diagnosis: Diagnosis) -> dict[str, Any]:
    """What beam_verdict.js draws."""
    costly = costly_tokens(diagnosis.expected) if diagnosis.verdict == "model error" else []
    rows = [_row("Yours", diagnosis.expected, costly), _row("Winner", trace.best, [])]
    return {
        "verdict": diagnosis.verdict,
        "explanation": explain(trace, diagnosis),
        "rows": rows[: 1 if diagnosis.verdict == "winner" else 2],
    }


def explain(trace: Trace, diagnosis: Diagnosis) -> str:
    """The diagnosis in a few sentences."""
    parts = (_comparison, _accents, _fate, _cost, _remedy, _split)
    return " ".join(filter(None, (part(trace, diagnosis) for part in parts)))


def costly_tokens(hypothesis: Hypothesis) -> list[int]:
    """The positions of the least likely tokens: up to three, each costing more than the mean."""
    logprobs = hypothesis.token_logprobs
    worst = sorted(range(len(logprobs)), key=logprobs.__getitem__)[:_COSTLY]
    return [t for t in worst if t == worst[0] or logprobs[t] < hypothesis.logprob / len(logprobs)]


def _row(name: str, hypothesis: Hypothesis, costly: list[int]) -> dict[str, Any]:
    tokens = enumerate(zip(hypothesis.tokens, hypothesis.token_logprobs, strict=True))
    return {
        "name": name,
        "tokens": [
            [piece_label(token), round(own, DECIMALS), t in costly] for t, (token, own) in tokens
        ],
        "totals": f"sum {number(hypothesis.logprob)}, score {number(hypothesis.score, 3)}",
    }


def _comparison(trace: Trace, diagnosis: Diagnosis) -> str:
    scores = f"{number(diagnosis.expected.score, 3)} against {number(trace.best.score, 3)}"
    if diagnosis.verdict == "winner":
        return (
            f"Yours is the translation that the search returns, with {number(trace.best.score, 3)}."
        )
    if diagnosis.verdict == "model error":
        return f"The model scores yours below the winner, {scores}, so no search would prefer it."
    if not trace.best.finished:
        return "Nothing finished in this search, so yours would have won by ending at all."
    return f"The model scores yours above the winner, {scores}, but the search missed it."


def _accents(trace: Trace, diagnosis: Diagnosis) -> str:
    if not (accented := diagnosis.accented):
        return ""
    result = (
        "is the winner" if accented.text == trace.text else f"scores {number(accented.score, 3)}"
    )
    cause = (
        "Missing accents are the cause"
        if accented.score >= trace.best.score
        else "It lacks accents"
    )
    return f"{cause}: “{accented.text}” {result}."


def _fate(trace: Trace, diagnosis: Diagnosis) -> str:
    expected, step, beam = diagnosis.expected, diagnosis.step, trace.settings.beam
    if diagnosis.outcome == "outranked":
        ranking = "With" if trace.settings.length_norm == "none" else "Without"
        wins = f" {ranking} normalisation it wins." * bool(diagnosis.remedy)
        return f"It finished, and lost only in the final ranking.{wins}"
    if diagnosis.outcome == "stopped":
        return (
            f"It was still on the beam when the search stopped after step {len(trace.steps)}: "
            f"{stop_reason(trace)}."
        )
    if step is None or diagnosis.margin is None:
        return ""
    if step < len(expected.path):
        where = f"ranked {expected.path[step] + 1} of {len(trace.steps[step].candidates)}"
    else:
        where = f"was not in its parent's top {beam}"
    margin = number(diagnosis.margin, 2 if diagnosis.margin >= 0.01 else 4)
    return (
        f"It fell off the beam at step {step + 1}: {quote(expected.tokens[: step + 1])} {where}, "
        f"{margin} below the cut-off."
    )


def _cost(trace: Trace, diagnosis: Diagnosis) -> str:
    if diagnosis.verdict != "model error":
        return ""
    tokens, logprobs = diagnosis.expected.tokens, diagnosis.expected.token_logprobs
    costly = costly_tokens(diagnosis.expected)
    named = ", ".join(f"“{piece_label(tokens[t])}” ({number(logprobs[t])})" for t in costly)
    return f"What cost it most: {named}."


def _remedy(trace: Trace, diagnosis: Diagnosis) -> str:
    expected, other = diagnosis.expected, diagnosis.found_by
    if diagnosis.verdict != "search error":
        return ""
    if not fits(trace, expected):
        then = "It then wins." if diagnosis.remedy else "That alone does not make it win."
        return f"It needs {len(expected.ids)} steps, so no width finds it until T is raised. {then}"
    if other is None:
        tried = ", ".join(map(str, diagnosis.tried))
        none = f"None of the widths tried finds it ({tried}). " * bool(tried)
        rest = diagnosis.untried and f"Those from {diagnosis.untried[0]} up are not tried yet."
        return f"{none}{rest or ''}".strip()
    found = f"The smallest tried width that finds it is {other.settings.beam}"
    if other.text == expected.text:
        return f"{found}, and there it wins."
    return f"{found}, though there “{other.text}” scores higher ({number(other.best.score, 3)})."


def _split(trace: Trace, diagnosis: Diagnosis) -> str:
    usual = diagnosis.usual_split
    if usual is None:
        return ""
    return (
        "The pieces below spell your text differently from the tokenizer, whose split "
        f"({' '.join(map(piece_label, usual.tokens[:-1]))}) scores {number(usual.score, 3)}."
    )
