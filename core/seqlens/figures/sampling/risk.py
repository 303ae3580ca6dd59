"""The data of the view `sampling_risk`: minimum Bayes risk choosing among the draws."""

from collections.abc import Callable
from typing import Any

from seqlens.figures.sampling.captions import CAPTIONS
from seqlens.figures.tables import to_csv
from seqlens.metrics.minimum_risk import Choice, chrf_table, rank_by_utility
from seqlens.search.trace import Hypothesis, Trace

_BEST = 5  # candidates that are shown whether or not they have a tag


def risk_data(
    trace: Trace, beam: Hypothesis, gloss: Callable[[str], str | None] = lambda _: None
) -> dict[str, Any]:
    """The best candidates, the worst, and those that other rules choose. `gloss` gives English."""
    assert trace.sampling, "the trace must come from Translator.sample"
    draws = [h.text for h in trace.hypotheses]
    ranked = rank_by_utility(draws)
    texts = [choice.text for choice in ranked]
    chosen = {
        "least risk": texts[0],
        "likeliest draw": max(trace.hypotheses, key=lambda h: h.logprob).text,
        "beam search": beam.text,
        "most risk": texts[-1] if len(texts) > 1 else None,
    }
    places = {c: n for n, c in enumerate(ranked, 1) if n <= _BEST or c.text in chosen.values()}
    shown = list(places)
    if beam.text not in texts:
        shown.append(Choice(beam.text, 0, chrf_table([beam.text], draws).mean().item()))
    table = chrf_table([choice.text for choice in shown], texts).round(1).tolist()
    rows = [
        choice._asdict()
        | {
            "place": places.get(choice),
            "tags": [tag for tag, text in chosen.items() if text == choice.text],
            "gloss": gloss(choice.text),
            "scores": scores,
        }
        for choice, scores in zip(shown, table, strict=True)
    ]
    return {
        "settings": trace.sampling.model_dump(),
        "words": CAPTIONS["en"],
        "rows": rows,
        "references": [{"text": choice.text, "times": choice.times} for choice in ranked],
        "csv": to_csv([("text", "draws", "mean chrF"), *ranked]),
    }


def draws_csv(trace: Trace) -> str:
    rows = ((n, h.text, h.logprob, h.finished) for n, h in enumerate(trace.hypotheses, 1))
    return to_csv([("draw", "text", "log-probability", "finished"), *rows])
