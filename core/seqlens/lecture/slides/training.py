"""The slides on how a model learns, and how the result is scored."""

from statistics import fmean
from typing import NamedTuple

import numpy as np

from seqlens.lecture import panels
from seqlens.lecture.case import Case, Exercise, Frame
from seqlens.metrics.worksheet import ORDERS, BleuSettings, build_worksheet
from seqlens.metrics.worksheet_matching import candidate_fates
from seqlens.model.protocols import proposals
from seqlens.text.byte_pieces import as_characters
from seqlens.text.subwords import START, Encoding
from seqlens.text.words import piece_label


class _Pass(NamedTuple):
    """The decoder along a reference."""

    fed: tuple[str, ...]
    predicted: tuple[str, ...]
    losses: list[float]


def teacher_forcing(case: Case) -> Exercise:
    """What does the loss do when the decoder is fed its own predictions?"""
    best_model = case.load("en-fr") if case.writes_french else case.model
    reference = case.text["reference"] or best_model.translate(case.sentence).text or "."
    wanted = case.model.encode_target(reference)
    forced, free = (_decode(case, wanted, is_forced=how) for how in (True, False))
    slips = [t for t, token in enumerate(wanted.tokens[:-1]) if forced.predicted[t] != token]
    before, after = fmean(forced.losses), fmean(free.losses)
    top = max(1.0, *forced.losses, *free.losses)

    glossed = zip(wanted.tokens, case.glosses(wanted.tokens), strict=True)
    references = [panels.chip(token, "target", gloss) for token, gloss in glossed]

    def chips(tokens: tuple[str, ...], right: tuple[str, ...], tone: str) -> list[panels.Cell]:
        return [
            panels.chip(t, tone if t == r else "bad") for t, r in zip(tokens, right, strict=True)
        ]

    def frame(caption: str, shown: _Pass) -> Frame:
        losses = [
            {"bar": loss / top, "text": f"{loss:.1f}", "tone": "source"}
            | ({"ghost": old / top} if shown is free else {})
            for loss, old in zip(shown.losses, forced.losses, strict=True)
        ]
        fed, own = chips(shown.fed, forced.fed, ""), chips(shown.predicted, wanted.tokens, "target")
        rows = zip(case.text["rows"], (fed, own, references, losses), strict=True)
        source = panels.line(case.sentence, "heading")
        return Frame(case.say(caption), [[source], [panels.table(*rows)]])

    question = case.say("question_no_slip")
    if slips:
        own, right = (piece_label(row[slips[0]]) for row in (forced.predicted, wanted.tokens))
        question = case.say("question", predicted=own, wanted=right)
    rise = (after > before + 0.01) + (after > max(2 * before, before + 0.01))
    means = {"before": f"{before:.2f}", "after": f"{after:.2f}"}
    return Exercise(
        question,
        case.text["choices"],
        rise,
        case.say("answer" if rise else "answer_no_rise", **means),
        [frame("before", forced), frame("after", free)],
        "network",
        {"text": case.sentence, "net": case.model.name, "forced": True, "reference": reference},
    )


def _decode(case: Case, wanted: Encoding, *, is_forced: bool) -> _Pass:
    """As training does: without forcing, it goes on even past its own end token."""
    network, target = case.model.model.network, case.model.model.target
    state, token = network.begin([case.model.encode_source(case.sentence).ids]), target.start_id
    own, losses = [], []
    for right in wanted.ids:
        logprobs, state, _ = network.step(np.array([[token]]), state)
        losses.append(-logprobs[0, 0, right].item())
        own.append(proposals(logprobs, 1, target.banned_ids)[1].item())
        token = right if is_forced else own[-1]
    predicted = as_characters(target.pieces[i] for i in own)
    return _Pass((START, *(wanted.tokens if is_forced else predicted)[:-1]), predicted, losses)


def bleu(case: Case) -> Exercise:
    """What does one dropped word cost?"""
    reference, settings = _bleu_reference(case), BleuSettings(tokenizer="13a")
    words = build_worksheet([reference], [[reference]], settings).tokens(reference) or [reference]
    telling = [i for i, word in enumerate(words) if word in (case.text["word"], "not", "안")]
    spelt = [i for i, word in enumerate(words) if word[0].isalnum()] or [0]
    place = telling[0] if telling else spelt[len(spelt) // 2]
    rest = words[:place] + words[place + 1 :]
    working = build_worksheet([" ".join(rest)], [[reference]], settings).sentence(0)

    def frame(caption: str, order: int, *, marks: bool = False) -> Frame:
        """With the counts up to `order`, and perhaps marks on its n-grams that match nothing."""
        fates = enumerate(candidate_fates(rest, [words], order) if marks else ())
        missed = {i + n for i, fate in fates if fate != "matched" for n in range(order)}
        tones = ["bad" if i in missed else "target" for i in range(len(rest))]
        candidate: list[panels.Cell | None] = [
            {"text": word, "tone": tone} for word, tone in zip(rest, tones, strict=True)
        ]
        candidate.insert(place, None)
        whole: list[panels.Cell | None] = [
            {"text": w, "tone": "asked" if i == place else "source"} for i, w in enumerate(words)
        ]
        rows = zip(case.text["rows"], (whole, candidate), strict=True)
        counts = [
            panels.bar(case.say("order", n=n), hits / max(1, total), f"{hits} / {total}", "good")
            if n <= order
            else panels.bar(case.say("order", n=n), 0, "?")
            for n, hits, total in zip(ORDERS, working.counts, working.totals, strict=True)
        ]
        return Frame(caption, [[panels.table(*rows)], [panels.bars("", counts, length=560)]])

    counting = (frame(case.say("counting", n=n), n, marks=True) for n in ORDERS)
    is_plain = all(working.counts)
    factors = {"mean": f"{working.geometric_mean:.2f}", "penalty": f"{working.brevity_penalty:.2f}"}
    total = case.say("after" if is_plain else "after_smoothed", **factors)
    score = round(working.score)
    return Exercise(
        case.say("question", word=words[place]),
        case.text["choices"],
        (score >= 30) + (score > 60),
        case.say("answer", score=score, word=words[place]),
        [frame(case.say("before"), 0), *counting, frame(total, ORDERS[-1])],
        "bleu",
        {"cand": " ".join(rest), "ref": reference, "tokenizer": "13a", "stage": "score"},
    )


def _bleu_reference(case: Case) -> str:
    """The slide's own, or else the sentence in the reader's language."""
    if given := case.text["reference"]:
        return str(given)
    if case.writes_french:
        return case.sentence
    return case.model.translate(case.sentence).text or case.sentence
