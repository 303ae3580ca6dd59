"""The slides on finding a translation: beam search, its ranking, and sampling."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from seqlens.lecture import panels
from seqlens.lecture.case import Case, Exercise, Frame, Panel
from seqlens.model.protocols import proposals
from seqlens.search.sampling import reshape
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.subwords import join_tokens
from seqlens.text.words import piece_label

_WIDTH = 3
_LISTED = 4  # hypotheses or draws
_DRAWS, _TEMPERATURES, _TOKENS = 20, (0.4, 0.7, 1.0), 6
_CLIPPED = 70  # characters of a draw that rambles


def beam(case: Case) -> Exercise:
    """Can a wider search find a likelier sentence?"""
    wide = case.model.translate(case.sentence, _WIDTH, length_norm="none")
    greedy, best, length = case.greedy.best, wide.best, len(wide.steps)
    quotes = {"greedy": case.quote(greedy), "beam": case.quote(best)}

    def frame(caption: str, steps: list[list[Panel]], shown: int, **found: Hypothesis) -> Frame:
        results = [
            [panels.line(case.say(name, output=quotes[name], probability=_chance(h.logprob)))]
            for name, h in found.items()
        ]
        tree = {"kind": "tree", "steps": steps, "shown": shown}
        return Frame(case.say(caption, k=_WIDTH), [[_source(case)], [tree], *results])

    is_better = best.logprob > greedy.logprob + 1e-4 and best.ids != greedy.ids
    chances = {"greedy": _chance(greedy.logprob), "beam": _chance(best.logprob)}
    unmarked = _beam_steps(wide, ())
    frames = [
        frame("before", _greedy_steps(case), len(greedy.ids), greedy=greedy),
        *(frame("after", unmarked, n, greedy=greedy) for n in range(1, length)),
        frame("after", _beam_steps(wide, best.path), length, greedy=greedy, beam=best),
    ]
    return Exercise(
        case.say("question", k=_WIDTH),
        case.text["choices"],
        0 if is_better else 1,
        case.say("answer" if is_better else "answer_no", **chances),
        frames,
        "beam_search",
        case.link(beam=_WIDTH, norm="none"),
    )


def _greedy_steps(case: Case) -> list[list[Panel]]:
    """The token taken at each step, above the runners-up that a greedy search does not record."""
    best, target, steps, total = case.greedy.best, case.model.model.target, [], 0.0
    found = proposals(case.activations(best.ids)["logprobs"][0], _WIDTH, target.banned_ids)
    for token, gains, ids in zip(best.tokens, *found, strict=True):
        others = zip(ids[1:], gains[1:], strict=True)
        dropped = [_node(target.pieces[i], total + gain, 0, "faint") for i, gain in others]
        total += gains[0]
        steps.append([_node(token, total, 0, "good"), *dropped])
    return steps


def _beam_steps(trace: Trace, path: Sequence[int]) -> list[list[Panel]]:
    """What each step kept, and the best that it dropped. `path` has the ranks to mark."""

    def tone(t: int, rank: int) -> str:
        return "good" if (t, rank) in enumerate(path) else "target" if rank < _WIDTH else "faint"

    return [
        [_node(c.token, c.total, c.parent, tone(t, rank)) for rank, c in enumerate(kept)]
        for t, kept in enumerate(step.candidates[: _WIDTH + 1] for step in trace.steps)
    ]


def _node(token: str, logprob: float, parent: int, tone: str) -> Panel:
    return panels.chip(token, tone, _chance(logprob)) | {"parent": parent}


def _chance(logprob: float) -> str:
    """A probability to two digits."""
    chance = math.exp(logprob)
    return f"{chance:#.2g}" if chance >= 1e-4 else f"{chance:.1e}".replace("e-0", "e-")


def _source(case: Case) -> Panel:
    return panels.line(panels.with_gloss(case.sentence, case.text["meaning"]), "heading")


def normalisation(case: Case) -> Exercise:
    """Which hypothesis wins by its mean?"""
    trace = case.model.translate(case.sentence, _WIDTH)
    found, winner = (*trace.hypotheses, *trace.outranked), trace.best
    by_sum = sorted(found, key=lambda h: -h.logprob)
    listed = by_sum[:_LISTED] if winner in by_sum[:_LISTED] else [*by_sum[: _LISTED - 1], winner]
    raw, meanings = listed[0], [case.in_english(h) for h in listed]

    def frame(caption: str, *, is_mean: bool) -> Frame:
        values = [h.score if is_mean else h.logprob for h in listed]
        rows = [
            panels.bar(
                h.text,
                value / min(*values, -1e-9),
                _working(case, h, is_mean=is_mean),
                "good" if h is (winner if is_mean else raw) else "",
                meaning,
            )
            for h, value, meaning in zip(listed, values, meanings, strict=True)
        ]
        return Frame(case.say(caption), [[_source(case)], [panels.bars("", rows, room=760)]])

    change = 1 if winner is raw else 2 if len(winner.ids) > len(raw.ids) else 0
    return Exercise(
        case.say("question"),
        case.text["choices"],
        change,
        case.say(
            "answer_same" if winner is raw else "answer", old=len(raw.ids), new=len(winner.ids)
        ),
        [frame("before", is_mean=False), frame("after", is_mean=True)],
        "beam_search",
        case.link(beam=_WIDTH),
    )


def _working(case: Case, hypothesis: Hypothesis, *, is_mean: bool) -> str:
    total, mean, count = f"{hypothesis.logprob:.2f}", f"{hypothesis.score:.3f}", len(hypothesis.ids)
    text = f"{total} ÷ {count} = {mean}" if is_mean else case.say("sum", total=total, count=count)
    return text.replace("-", "−")


def sampling(case: Case) -> Exercise:
    """How many different translations do the draws give as the temperature rises?"""
    best, target = case.greedy.best, case.model.model.target
    logprobs = case.activations(best.ids)["logprobs"][0].astype(np.float64)
    logprobs[:, list(target.banned_ids)] = -np.inf
    step = 1 + int(np.sort(logprobs[1:], -1)[:, -2].argmax())  # with the strongest runner-up
    ids = np.argsort(-logprobs[step])[:_TOKENS].tolist()
    labels = [
        panels.with_gloss(piece_label(token), case.glosses((*best.tokens[:step], token))[-1])
        for token in (target.pieces[i] for i in ids)
    ]
    written = join_tokens(best.tokens[max(0, step - 3) : step]) or piece_label(best.tokens[0])
    title = case.say("next", written=written)
    counts, frames = [], []
    for temperature in _TEMPERATURES:
        chances = reshape(logprobs[step], temperature, None, None)
        rows = [
            panels.bar(label, p, f"{p:.0%}") for label, p in zip(labels, chances[ids], strict=True)
        ]
        rest = max(0.0, 1 - chances[ids].sum())
        rows.append(panels.bar(case.say("rest"), rest, f"{rest:.0%}", ""))
        draws = case.model.sample(case.sentence, _DRAWS, temperature=temperature).hypotheses
        counts.append(len({draw.text for draw in draws}))
        caption = case.say(
            "caption", temperature=f"{temperature:g}", draws=_DRAWS, count=counts[-1]
        )
        row = [panels.bars(title, rows, length=220), _draws(case, draws, temperature)]
        frames.append(Frame(caption, [[_source(case)], row]))
    (cold, *_, hot), (few, *_, many) = (f"{each:g}" for each in _TEMPERATURES), counts
    return Exercise(
        case.say("question", cold=cold, hot=hot, draws=_DRAWS, count=few),
        case.text["choices"],
        (many > few) + (many > 2 * few),
        case.say("answer", hot=hot, count=many),
        frames,
        "sampling",
        case.link(temperature=_TEMPERATURES[-1]),
    )


def _draws(case: Case, draws: tuple[Hypothesis, ...], temperature: float) -> Panel:
    by_text = {draw.text: draw for draw in draws}
    common = Counter(draw.text for draw in draws).most_common(_LISTED if case.writes_french else 6)
    rows = [
        panels.bar(_clipped(text), n / _DRAWS, f"× {n}", "target", _clipped(english))
        for text, n in common
        for english in [case.in_english(by_text[text])]
    ]
    return panels.bars(case.say("draws", temperature=f"{temperature:g}"), rows, 160, room=720)


def _clipped(text: str) -> str:
    return text if len(text) <= _CLIPPED else f"{text[:_CLIPPED]}…"
