"""The slides on attention: where it looks, how it is worked out, and a sentence's own."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from seqlens.equations.basics import Array
from seqlens.lecture import panels
from seqlens.lecture.case import Case, Exercise, Frame, Panel
from seqlens.model.protocols import proposals
from seqlens.text.subwords import join_tokens
from seqlens.text.words import Word, group_words, piece_label

_CHOICES = 4
_TRIED_STEPS = 4
_FAINTEST = 0.01  # a weight whose line would be too thin to see


def attention(case: Case) -> Exercise:
    """Where does the decoder look next?"""
    source, best = case.greedy.source_tokens, case.greedy.best
    found, glosses = case.activations(best.ids), case.glosses(best.tokens)
    weights, labels = found["attention.weights"], [*map(piece_label, best.tokens)]
    step = _telling_step(source, best.tokens, weights)
    read = panels.units((panels.chip(t, "source") for t in source), found["attention.values"][0])
    outputs = (panels.chip(t, "target", g) for t, g in zip(best.tokens, glosses, strict=True))
    written = panels.units(outputs, found["decoder.0.state"])

    def frame(caption: str, t: int) -> Frame:
        encoder, decoder = case.text["labels"]
        shown = [unit | {"hidden": "all"} if u > t else unit for u, unit in enumerate(written)]
        network = {
            "kind": "network",
            "upper": {"label": encoder, "units": read, "chain": "both ways"},
            "lower": {"label": decoder, "units": shown[: step + 1], "chain": "one way"},
            "links": _links(t, weights[t], "target"),
        }
        heatmap = panels.heatmap(source, labels[: step + 1], weights[: t + 1])
        return Frame(case.say(caption, token=labels[t]), [[network, heatmap]])

    choices, right, share = _words_looked_at(source, weights[step])
    wrote = panels.with_gloss(labels[step], glosses[step])
    return Exercise(
        case.say("question", written=join_tokens(best.tokens[:step]) or labels[0]),
        choices,
        right,
        case.say("answer", share=f"{share:.0%}", word=choices[right], token=wrote),
        [frame("caption", step - 1), frame("caption", step)],
        "translate",
        case.link(beam=1),
    )


def _telling_step(source: Sequence[str], output: Sequence[str], weights: Array) -> int:
    """A step after the first at which attention is sure of a word, and if possible jumps."""
    peaks = weights.argmax(-1).tolist()

    def interest(t: int) -> tuple[bool, float]:
        is_word = output[t][1:].isalpha() and source[peaks[t]][1:].isalpha()
        return is_word, (abs(peaks[t] - peaks[t - 1]) > 1) + weights[t].max()

    return max(range(1, len(output)), key=interest)


def _links(start: int, weights: Array, tone: str, *, is_named: bool = True) -> list[Panel]:
    return [
        {"from": start, "to": i, "weight": weight, "tone": tone}
        | {"text": f"{weight:.0%}" if is_named and weight >= 0.1 else ""}
        for i, weight in enumerate(panels.rounded(weights))
        if weight >= _FAINTEST
    ]


def _words_looked_at(source: Sequence[str], weights: Array) -> tuple[list[str], int, float]:
    """Some neighbouring words to choose from, the one with the most weight, and that weight."""
    words = group_words(source)

    def share(word: Word) -> float:
        return float(weights[word.start : word.stop].sum())

    best = max(words, key=share)
    words = [word for word in words if word is best or word.text[0].isalnum()]
    first = max(0, min(words.index(best) - len(source) % _CHOICES, len(words) - _CHOICES))
    choices = list(dict.fromkeys(word.text for word in words[first : first + _CHOICES]))
    return choices, choices.index(best.text), share(best)


def query_key_value(case: Case) -> Exercise:
    """What does it write when its attention is moved?"""
    source, best = case.greedy.source_tokens, case.greedy.best
    own, pieces = case.activations(best.ids), case.model.model.target.pieces
    step, place, token = _telling_move(case, own["attention.weights"].argmax(-1).tolist())
    moved = case.activations(best.ids[: step + 1], {step: (place,)})

    usual, new = best.tokens[step], pieces[token]
    glosses = {new: case.glosses((*best.tokens[:step], new))[-1]}
    glosses |= dict(zip(best.tokens, case.glosses(best.tokens), strict=True))

    def named(piece: str) -> str:
        return panels.with_gloss(piece_label(piece), glosses[piece])

    def frame(caption: str, found: dict[str, Array], written: str) -> Frame:
        weights = found["attention.weights"][step].tolist()
        cells = (
            [panels.chip(t, "asked" if i == place else "source") for i, t in enumerate(source)],
            map(panels.first_numbers, found["attention.keys"][0]),
            (panels.plain(f"{score:.1f}") for score in found["attention.scores"][step]),
            ({"bar": weight, "text": f"{weight:.0%}", "tone": "target"} for weight in weights),
            map(panels.first_numbers, found["attention.values"][0]),
        )
        ends = (
            [panels.first_numbers(found["attention.query"][step])],
            [panels.first_numbers(found["attention.context"][step])],
            [panels.chip(written, "target", glosses[written])],
        )
        query, *result = zip(case.text["ends"], ends, strict=True)
        middle = panels.table(*zip(case.text["rows"], cells, strict=True))
        return Frame(case.say(caption), [[panels.table(query), middle, panels.table(*result)]])

    others = sorted(best.tokens, key=len, reverse=True)
    choices = sorted([*dict.fromkeys(map(named, (usual, new, *others)))][:3])
    return Exercise(
        case.say("question", token=named(usual), word=piece_label(source[place])),
        choices,
        choices.index(named(new)),
        case.say("answer_same" if token == best.ids[step] else "answer"),
        [frame("before", own, usual), frame("after", moved, new)],
        "translate",
        case.link(beam=1, whatif=f"look-{step + 1}-{place}"),
    )


def _telling_move(case: Case, peaks: list[int]) -> tuple[int, int, int]:
    """A step, another step's source position, and the token written on looking there.

    It is one that makes the step write the other's token, if there is any.
    """
    source, best = case.greedy.source_tokens, case.greedy.best
    banned = case.model.model.target.banned_ids
    ranked = sorted(enumerate(best.tokens), key=lambda p: (not p[1][1:].isalpha(), -len(p[1])))
    steps, tried = sorted(t for t, _ in ranked[:_TRIED_STEPS]), []
    for t, u in permutations(steps, 2):
        logprobs = case.activations(best.ids[: t + 1], {t: (peaks[u],)})["logprobs"][0, t]
        token = proposals(logprobs, 1, banned)[1].item()
        is_word, is_new = source[peaks[u]][1:].isalpha(), token != best.ids[t]
        merit = (
            is_word,
            is_new and token == best.ids[u],
            is_new,
            len(best.tokens[t] + best.tokens[u]),
        )
        tried.append((merit, (t, peaks[u], token)))
    return max(tried, key=lambda each: each[0])[1]


def self_attention(case: Case) -> Exercise:
    """Where does one word look, in the head whose pattern is the plainest?"""
    source, found = case.greedy.source_tokens, case.activations(case.greedy.best.ids[:1])
    every = found["encoder.weights"]  # (layer, head, query, key)
    elsewhere = every * (1 - np.eye(len(source)))
    sharpness = elsewhere[..., :-1, :-1].max(-1).mean(-1)
    layer, head = map(int, np.unravel_index(sharpness.argmax(), sharpness.shape))
    weights = every[layer, head]
    asked = max(range(len(source) - 1), key=lambda i: (len(source[i]) > 3, weights[i].max()))
    word, place = piece_label(source[asked]), {"layer": layer + 1, "head": head + 1}

    def tier(label: str, name: str, marked: int | None) -> Panel:
        chips = (panels.chip(t, "asked" if i == marked else "source") for i, t in enumerate(source))
        return {"label": label, "units": panels.units(chips, found[name][layer, head])}

    keys, queries = case.text["labels"]
    tiers = {
        "kind": "network",
        "upper": tier(keys, "encoder.keys", None),
        "lower": tier(queries, "encoder.queries", asked),
    }
    others = [i for i in range(len(source)) if i != asked]
    known = [link for i in others for link in _links(i, weights[i], "source", is_named=False)]
    faded = [link | {"tone": "faint"} for link in known]
    answered = tiers | {"links": faded + _links(asked, weights[asked], "asked")}
    heads = [case.say("head", head=number + 1) for number in range(every.shape[1])]
    all_heads = panels.heatmap(source, heads, every[layer, :, asked])
    choices, right, share = _words_looked_at(source, weights[asked])
    return Exercise(
        case.say("question", word=word),
        choices,
        right,
        case.say("answer", word=word, share=f"{share:.0%}", other=choices[right]),
        [
            Frame(case.say("before", **place), [[tiers | {"links": known}]]),
            Frame(case.say("after", word=word, **place), [[answered, all_heads]]),
        ],
        "translate",
        case.link(view="heads", attention="encoder", query=asked + 1, **place),
    )
