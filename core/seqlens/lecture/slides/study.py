"""The slides that compare the study's models, which differ in one part each."""

import math
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np

from seqlens.lecture import panels
from seqlens.lecture.case import Case, Exercise, Frame, Panel
from seqlens.lecture.gradients import gradient_sizes
from seqlens.model.trained import as_recurrent
from seqlens.storage import read_json, shipped_folder
from seqlens.text.words import piece_label

PLAIN_RNN, LSTM = "study/plain-rnn", "study/no-attention"
SCORES = ("study/dot", "study/always", "study/additive")
MEASUREMENTS = "study/measurements.json"

_OPENING_POINTS = 2
_MAX_TICKS = 5


def vanishing_gradients(case: Case) -> Exercise:
    """How much of the gradient reaches the first word?"""
    tokens = [piece_label(token) for token in case.greedy.source_tokens]
    plain, gated = (_shares(case, name) for name in (PLAIN_RNN, LSTM))
    low, high = math.floor(min(-1, *plain, *gated)), math.ceil(max(*plain, *gated))
    powers = range(high, low - 1, -math.ceil((high - low) / _MAX_TICKS))
    ticks = [
        {"text": _percent(10.0**power), "height": (power - low) / (high - low)} for power in powers
    ]

    def frame(caption: str, count: int, *shown: list[float]) -> Frame:
        """With the last `count` points of each curve."""
        heights = [
            [None] * (len(tokens) - count) + [(x - low) / (high - low) for x in curve[-count:]]
            for curve in shown
        ]
        return Frame(case.say(caption), [[_curves(case, tokens, ticks, heights)]])

    whole, share = len(tokens), 10 ** plain[0]
    shares = {"plain": _percent(share), "gated": _percent(10 ** gated[0])}
    return Exercise(
        case.say("question", token=tokens[0]),
        case.text["choices"],
        (share <= 0.5) + (share < 0.01),
        case.say("answer" if plain[0] < gated[0] - 0.3 else "answer_alike", **shares),
        [
            frame("before", min(_OPENING_POINTS, whole - 1), plain),
            frame("before", whole, plain),
            frame("after", whole, plain, gated),
        ],
        "network",
        {"text": case.sentence, "net": PLAIN_RNN, "pass": "backward"},
    )


def _shares(case: Case, name: str) -> list[float]:
    """log₁₀ of the gradient's size at each token, over its size at the last."""
    model = case.load(name)
    trace = case.translate(model)
    sizes = gradient_sizes(as_recurrent(model.model), trace.source_ids, trace.best.ids[0])
    return [math.log10(max(size / sizes[-1], 1e-300)) for size in sizes]


def _percent(share: float) -> str:
    return np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%"


def bottleneck(case: Case) -> Exercise:
    """What happens to a model without attention as its input grows?"""
    groups = _results("bottleneck", LSTM)[0]["by_length"]
    lengths = [f"{group['shortest']}–{group['longest']}" for group in groups]
    blind, attending = (
        np.mean(
            [[g["bleu"] for g in seed["by_length"]] for seed in _results("bottleneck", name)], 0
        )
        for name in (LSTM, SCORES[1])
    )
    ticks = [{"text": str(score), "height": score / 100} for score in range(0, 101, 25)]

    def frame(caption: str, *shown: Any) -> Frame:
        heights = [(scores / 100).tolist() for scores in shown]
        return Frame(case.say(caption), [[_curves(case, lengths, ticks, heights)]])

    first, last = blind[0], blind[-1]
    return Exercise(
        case.say("question", longest=groups[-1]["longest"]),
        case.text["choices"],
        int(last < 0.8 * first) + int(last < first / 2),
        case.say("answer", first=f"{first:.0f}", last=f"{last:.0f}", best=f"{attending[-1]:.0f}"),
        [
            frame("before", blind[:_OPENING_POINTS]),
            frame("before", blind),
            frame("after", blind, attending),
        ],
        "architectures",
        {"section": "bottleneck", "models": [_setting(LSTM), _setting(SCORES[1])]},
    )


def _curves(case: Case, labels: list[str], ticks: list[Any], heights: list[Any]) -> Panel:
    named = zip(case.text["curves"], ("bad", "source"), heights, strict=False)
    curves = [{"name": name, "tone": tone, "heights": own} for name, tone, own in named]
    axes = {"across": case.say("across"), "up": case.say("up")}
    return {"kind": "curves", "labels": labels, "ticks": ticks, "curves": curves, **axes}


def scores(case: Case) -> Exercise:
    """Does it matter how a query and a key are scored?"""
    blind, dot, *learnt = (
        fmean(seed["bleu"]["value"] for seed in _results("main", name)) for name in (LSTM, *SCORES)
    )
    heatmaps = [
        _heatmap(case, name) | {"title": title}
        for name, title in zip(SCORES, case.text["titles"], strict=True)
    ]
    known = [f"BLEU {score:.1f}" for score in (dot, *learnt)]

    def frame(caption: str, notes: list[str]) -> Frame:
        row = [each | {"note": note} for each, note in zip(heatmaps, notes, strict=True)]
        return Frame(case.say(caption), [row])

    gain = max(learnt) - dot
    return Exercise(
        case.say("question", blind=f"{blind:.1f}", dot=f"{dot:.1f}"),
        case.text["choices"],
        (gain >= 2) + (gain > 8),
        case.say("answer", gain=f"{gain:.1f}", attention=f"{dot - blind:.1f}"),
        [frame("before", [known[0], "BLEU ?", "BLEU ?"]), frame("after", known)],
        "architectures",
        {"text": case.sentence, "section": "heatmaps", "models": [*map(_setting, SCORES)]},
    )


def _heatmap(case: Case, name: str) -> Panel:
    trace = case.translate(case.load(name))
    best = trace.best
    rows = map(panels.with_gloss, map(piece_label, best.tokens), case.glosses(best.tokens))
    return panels.heatmap(trace.source_tokens, list(rows), np.array(best.attention))


@cache
def _results(part: str, model: str) -> list[dict[str, Any]]:
    """One for each seed. The study's own records would import torch, which a browser lacks."""
    runs = read_json(shipped_folder() / MEASUREMENTS)[part]
    return [run["results"] for run in runs if run["setting"] == _setting(model)]


def _setting(model: str) -> str:
    return model.removeprefix("study/")
