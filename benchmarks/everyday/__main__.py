"""How often a shipped model translates an everyday sentence acceptably, and knows when it has not.

python benchmarks/everyday sheet en-fr validation   writes a sheet to judge; old verdicts are kept
python benchmarks/everyday threshold en-fr          the doubt threshold that validation gives
python benchmarks/everyday report                   the figures of docs/models.md, on the test split

A sheet's last column is 1 for an acceptable translation and 0 for another. The committed verdicts
are a language model's, by the rule in README.md beside this file.
"""

import re
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import seqlens
from seqlens.corpora.catalogue import load_splits
from seqlens.corpora.splits import Example
from seqlens.search.doubt import confidence
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator

MODELS = ("en-fr", "fr-en", "en-fr-transformer", "en-ko", "ko-en")
SENTENCES = 300
FALSE_ALARMS = 0.18  # on validation; under the 20% that is wanted, since a sample varies


def examples(translator: Translator, split: str) -> list[Example]:
    splits = load_splits("-".join(("phrasebook", *translator.model.data.languages)))
    return splits.examples("test" if split == "test" else "validation")


def translated(translator: Translator, split: str) -> list[tuple[Example, Trace]]:
    sample = Random(0).sample(examples(translator, split), SENTENCES)
    traces = translator.translate_all((e.source for e in sample), record=True, steps=False)
    return list(zip(sample, traces, strict=True))


def sheet_path(translator: Translator, split: str) -> Path:
    return Path(__file__).with_name(f"{Path(translator.name).name}.{split}.tsv")


def verdicts(translator: Translator, split: str) -> dict[tuple[str, str], str]:
    path = sheet_path(translator, split)
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return {(row[0], row[2]): row[3] for row in (line.split("\t") for line in lines)}


def write_sheet(translator: Translator, split: str) -> None:
    known = verdicts(translator, split)
    rows = (
        (e.source, e.references[0], trace.text, known.get((e.source, trace.text), "?"))
        for e, trace in translated(translator, split)
    )
    sheet_path(translator, split).write_text("".join("\t".join(r) + "\n" for r in rows), "utf-8")


def judged(translator: Translator, split: str) -> tuple[list[Trace], list[Trace]]:
    """The acceptable translations, and the others."""
    known, groups = verdicts(translator, split), {"1": [], "0": []}
    for example, trace in translated(translator, split):
        if (verdict := known.get((example.source, trace.text))) not in groups:
            sys.exit(f"“{trace.text}” has no verdict in {sheet_path(translator, split)}.")
        groups[verdict].append(trace)
    return groups["1"], groups["0"]


def noted(translator: Translator, traces: list[Trace]) -> float:
    return sum(bool(translator.notes(trace)) for trace in traces) / len(traces)


def threshold(translator: Translator) -> float:
    """The highest that keeps all the notes together within the false alarms."""
    good, _ = judged(translator, "validation")
    model = translator.model
    for value in sorted((round(confidence(t, model.data), 2) for t in good), reverse=True):
        trial = Translator(replace(model, data=model.data.replace(doubt_below=value)))
        if noted(trial, good) <= FALSE_ALARMS:
            return value
    sys.exit("The other signs alone raise too many false alarms.")


def pieces_a_word(translator: Translator) -> tuple[float, float]:
    """Of the test set's sources and references. A word is a run of letters: "l'eau" is two."""
    test, model = examples(translator, "test"), translator.model
    sides = (
        (model.source, [translator.read(example.source) for example in test]),
        (model.target, [example.references[0] for example in test]),
    )
    source, target = (
        sum(any(map(str.isalpha, t)) for text in texts for t in side.encode(text).tokens[:-1])
        / len(re.findall(r"[^\W\d_]+", " ".join(texts)))
        for side, texts in sides
    )
    return source, target


def report() -> None:
    print("| Model | Acceptable | Wrong ones with a note | False alarms | Pieces a word |")
    print("| --- " * 5 + "|")
    for translator in map(seqlens.load, MODELS):
        good, bad = judged(translator, "test")
        shares = len(good) / SENTENCES, noted(translator, bad), noted(translator, good)
        cells = *map("{:.0%}".format, shares), "{:.2f}; {:.2f}".format(*pieces_a_word(translator))
        print(f"| `{translator.name}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["sheet", name, split]:
            write_sheet(seqlens.load(name), split)
        case ["threshold", name]:
            print(threshold(seqlens.load(name)))
        case ["report"]:
            report()
        case _:
            sys.exit(__doc__)
