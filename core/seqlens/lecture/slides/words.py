"""The slides on what a model reads: subwords, and their vectors."""

from difflib import get_close_matches

import numpy as np

from seqlens.analysis.neighbours import embedding_table, map_coordinates, nearest_words
from seqlens.lecture import panels
from seqlens.lecture.case import Case, Exercise, Frame, Panel
from seqlens.text.words import Word, group_words, piece_label

_NEIGHBOURS, _ON_THE_MAP = 6, 3
_TONES = ("asked", "source", "target")  # of the words on the map


def subwords(case: Case) -> Exercise:
    """Which words does the vocabulary cut up?"""
    ids, tokens = case.model.encode_source(case.sentence)
    words, size = group_words(tokens[:-1]), f"{len(case.model.model.source.pieces):,}"
    asked = max(words, key=lambda word: (word.stop - word.start, len(word.text)))
    count = asked.stop - asked.start

    def frame(caption: str, hidden: Word | None) -> Frame:
        typed, pieces, numbers = (list[panels.Cell | None]() for _ in range(3))
        for word in words:
            tone, own = "asked" if word is asked else "source", range(word.start, word.stop)
            typed.append({"text": word.text, "span": 1 if word is hidden else len(own)})
            is_hidden = word is hidden
            pieces += [panels.ASKED] if is_hidden else [panels.chip(tokens[i], tone) for i in own]
            numbers += [None] if is_hidden else [panels.plain(ids[i]) for i in own]
        rows = zip(case.text["rows"], (typed, pieces, numbers), strict=True)
        return Frame(case.say(caption), [[panels.table(*rows)]])

    pieces = " ".join(map(piece_label, tokens[asked.start : asked.stop]))
    return Exercise(
        case.say("question", size=size, word=asked.text),
        case.text["choices"],
        (count > 1) + (count > 2),
        case.say("answer" if count > 1 else "answer_whole", word=asked.text, pieces=pieces),
        [frame("before", asked), frame("after", None)],
        "translate",
        case.link(unit="subword"),
    )


def word_vectors(case: Case) -> Exercise:
    """Does a word's vector lie nearer to its meaning, or to its spelling?"""
    model, table = case.model.model, embedding_table(case.model.model)
    asked, *others = _telling_tokens(case)
    own = piece_label(model.source.pieces[asked])
    ranked = nearest_words(model, asked, count=len(table))
    near, far = ranked[:_NEIGHBOURS], {each.word: each for each in ranked[10 * _NEIGHBOURS :]}
    alike = get_close_matches(own, far, n=2, cutoff=0)
    options = sorted([near[0], *(far[word] for word in alike)], key=lambda each: each.word)

    shown = [(f"“{own}”", asked), *((each.word, each.id) for each in options)]
    rows = [{"label": label, "values": panels.rounded(table[i])} for label, i in shown]
    before = {"kind": "vectors", "rows": rows, "columns": 64, "side": 16}
    cosines = [
        panels.bar(each.word, each.cosine, f"{each.cosine:.2f}", "asked" if each in near else "")
        for each in (*near, *(far[word] for word in alike))
    ]
    ranking = panels.bars(case.say("ranking", word=own), cosines, length=400)
    return Exercise(
        case.say("question", word=own),
        [each.word for each in options],
        options.index(near[0]),
        case.say("answer", cosine=f"{near[0].cosine:.2f}", other=alike[0]),
        [
            Frame(case.say("before", size=table.shape[1]), [[before]]),
            Frame(case.say("after"), [[ranking, _map(case, [asked, *others][:_ON_THE_MAP])]]),
        ],
        "network",
        {"text": case.sentence, "net": case.model.name},
    )


def _telling_tokens(case: Case) -> list[int]:
    """The slide's own word or else the longest, and then the other words of one token."""
    ids, tokens = case.model.encode_source(case.sentence)
    whole = {w.start for w in group_words(tokens) if w.stop == w.start + 1 and w.text.isalpha()}

    def interest(i: int) -> tuple[bool, bool, int]:
        return piece_label(tokens[i]) == case.text["word"], i in whole, len(tokens[i])

    first, *rest = sorted(range(len(ids) - 1), key=interest, reverse=True)
    return list(dict.fromkeys([ids[first], *(ids[i] for i in rest if i in whole)]))


def _map(case: Case, centres: list[int]) -> Panel:
    model, tones = case.model.model, dict(zip(centres, _TONES, strict=False))
    for centre in centres:
        tones = {each.id: tones[centre] for each in nearest_words(model, centre, 4)} | tones
    points = map_coordinates(embedding_table(model)[list(tones)])
    points = (points - points.min(0)) / max(np.ptp(points, axis=0).max(), 1e-9)
    places = [
        {"text": piece_label(model.source.pieces[i]), "x": x, "y": y}
        | {"tone": tone, "heading": i in centres}
        for (i, tone), (x, y) in zip(tones.items(), points.tolist(), strict=True)
    ]
    return {"kind": "map", "places": sorted(places, key=lambda place: not place["heading"])}
