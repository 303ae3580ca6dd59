"""The slides on an encoder and a decoder without attention."""

from dataclasses import replace

from seqlens.lecture import panels
from seqlens.lecture.case import Case, Exercise, Frame, Panel
from seqlens.text.subwords import START
from seqlens.text.words import piece_label


def encoder_and_decoder(case: Case) -> Exercise:
    """What is the decoder fed?"""
    source, best = case.greedy.source_tokens, case.greedy.best
    found, (encoder, decoder, context) = case.activations(best.ids), case.text["labels"]
    read = panels.units((panels.chip(t, "source") for t in source), found["attention.values"][0])
    glossed = zip(best.tokens, case.glosses(best.tokens), strict=True)
    outputs = (panels.chip(token, "target", gloss) for token, gloss in glossed)
    written = panels.units(outputs, found["decoder.0.state"])
    for unit, fed in zip(written, (START, *best.tokens), strict=False):
        unit["fed"] = panels.chip(fed)

    def frame(caption: str, steps: int, following: panels.Cell) -> Frame:
        later = [unit | {"hidden": "all"} for unit in written[steps:]]
        later[:1] = [unit | following for unit in later[:1]]
        network = {
            "kind": "network",
            "upper": {"label": encoder, "units": read, "chain": "one way"},
            "lower": {"label": decoder, "units": written[:steps] + later, "chain": "one way"},
            "context": {"label": context, **panels.first_numbers(found["encoder.final"][0])},
            "links": [],
        }
        return Frame(case.say(caption), [[network]])

    before = frame("before", 1, {"hidden": "output", "fed": panels.ASKED})
    first = piece_label(best.tokens[0])
    return Exercise(
        case.say("question", token=first),
        case.text["choices"],
        1,  # by the decoder's design, whatever the sentence
        case.say("answer", token=first),
        [before, *(frame("after", steps, {}) for steps in range(2, len(written) + 1))],
        "network",
        {"text": case.sentence, "net": case.model.name},
    )


def context_vector(case: Case) -> Exercise:
    """Does a longer sentence get a longer vector?"""
    is_short = 2 * len(case.sentence.split()) <= len(case.text["long"].split())
    other = replace(case, sentence=case.model.read(case.text["long" if is_short else "short"]))
    short, long = (case, other) if is_short else (other, case)
    counts = {"few": len(short.sentence.split()), "many": len(long.sentence.split())}
    first, second = _context(short), _context(long)
    size, other_size = len(first["values"]), len(second["values"])

    def frame(caption: str, row: Panel) -> Frame:
        vectors = {"kind": "vectors", "rows": [first, row], "columns": 16, "side": 22}
        return Frame(case.say(caption), [[vectors]])

    return Exercise(
        case.say("question", size=size, **counts),
        case.text["choices"],
        (other_size > size) + (other_size > 2 * size),
        case.say("answer", size=other_size, **counts),
        [frame("before", second | {"values": None, "note": ""}), frame("after", second)],
        "network",
        {"text": long.sentence, "net": case.model.name, "node": "context:0:0"},
    )


def _context(case: Case) -> Panel:
    best = case.greedy.best
    values = panels.rounded(case.activations(best.ids[:1])["encoder.final"][0])
    note = case.say("writes", output=case.quote(best))
    return {"label": case.sentence, "note": note, "values": values}
