"""A model's attention against gold word alignments."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from seqlens.corpora.readers.links import link_lines
from seqlens.corpora.readers.reader import read_lines
from seqlens.corpora.splits import Example
from seqlens.errors import SeqlensError, errors_at
from seqlens.evaluation.systems import Progress, no_progress
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.metrics.alignment_error import (
    AlignmentScores,
    Gold,
    Links,
    alignment_scores,
    parse_links,
    strongest_links,
)
from seqlens.metrics.attention import pooled
from seqlens.search.trace import Matrix
from seqlens.search.translator import Translator
from seqlens.text.words import spaced_words


def read_gold(path: Path, data: EvaluationSet) -> list[Gold]:
    """The links of each sentence with its first reference. A blank line leaves a pair out."""
    golds, first_word = _parsed(path, data)
    if not any(gold.possible for gold in golds):
        raise SeqlensError(f"{path.name} holds no links.")
    note = ""
    if first_word is None:
        first_word, note = _first_word(path.name, golds, data.examples)
    golds = [
        Gold(_from_zero(gold.sure, first_word), _from_zero(gold.possible, first_word), note)
        for gold in golds
    ]
    for number, (gold, example) in enumerate(zip(golds, data.examples, strict=True), 1):
        with errors_at(f"Sentence {number:,} of {path.name}"):
            _check_range(gold.possible, example)
    return golds


def word_attention(translator: Translator, example: Example) -> Matrix | None:
    """The attention between words while the reference is forced, with the source read as typed."""
    model = translator.model
    trace = translator.score(example.source, example.references[0], as_typed=True)
    source = spaced_words(example.source, model.source.encode)
    target = spaced_words(example.references[0], model.target.encode)
    return trace.best.attention and pooled(trace.best.attention, target, source)


def score_alignments(
    translator: Translator,
    data: EvaluationSet,
    golds: Sequence[Gold],
    progress: Progress = no_progress,
) -> AlignmentScores | None:
    """The scores of a model's links. None if it has no attention, or if every pair is too long."""

    def pairs() -> Iterator[tuple[Links, Gold]]:
        for done, (example, gold) in enumerate(zip(data.examples, golds, strict=True)):
            if done % 50 == 0:
                progress(f"Aligning with {translator.name}", done / len(golds))
            with suppress(SeqlensError):  # too long; the scores say how many were used
                if gold.possible and (weights := word_attention(translator, example)):
                    yield strongest_links(weights), gold

    scores = alignment_scores(pairs()) if translator.model.network.has_attention else None
    return scores if scores and scores.sentences else None


def _parsed(path: Path, data: EvaluationSet) -> tuple[list[Gold], int | None]:
    kept, rows = data.numbering or (range(len(data.examples)), len(data.examples))
    lines, first_word = link_lines(path.name, read_lines(path)[0], rows)
    is_complete = first_word is not None and len(lines) == rows
    lines = [lines[row] for row in kept] if is_complete else data.lines_for(path.name, lines)
    golds = []
    for number, line in enumerate(lines, 1):
        with errors_at(f"Sentence {number:,} of {path.name}"):
            golds.append(parse_links(line))
    return golds, first_word


def _first_word(name: str, golds: Sequence[Gold], examples: Sequence[Example]) -> tuple[int, str]:
    """Whether the file counts from 0 or from 1, with a note unless it has a 0."""
    if any(0 in link for gold in golds for link in gold.possible):
        return 0, ""
    if all(_fit(gold.possible, example) for gold, example in zip(golds, examples, strict=True)):
        return 0, f"{name} links no word 0, but fits a count from 0, so it was read that way."
    return 1, f"The links of {name} can only count from 1, so they were read that way."


def _from_zero(links: Links, first_word: int) -> Links:
    return frozenset((s - first_word, t - first_word) for s, t in links)


def _lengths(example: Example) -> tuple[int, int]:
    return len(example.source.split()), len(example.references[0].split())


def _fit(links: Links, example: Example) -> bool:
    sources, targets = _lengths(example)
    return all(0 <= s < sources and 0 <= t < targets for s, t in links)


def _check_range(links: Links, example: Example) -> None:
    if _fit(links, example):
        return
    sources, targets = _lengths(example)
    if _fit(_from_zero(links, 1), example):
        advice = "They may count from 1, unlike those of other sentences."
    elif all(t < sources and s < targets for s, t in links):
        advice = "They may name the target first, but must name the source first."
    else:
        advice = "Words are split at spaces: give the sentences just as they were aligned."
    raise SeqlensError(
        f"its links reach beyond its {sources} source and {targets} target words. {advice}"
    )
