"""A model's attention against gold word alignments."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from seqlens.corpora.readers import read_lines
from seqlens.corpora.splits import Example
from seqlens.errors import SeqlensError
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
    lines, golds = data.lines_for(path.name, read_lines(path)), []
    for number, (line, example) in enumerate(zip(lines, data.examples, strict=True), 1):
        try:
            golds.append(parse_links(line))
            _check_range(golds[-1].possible, example)
        except SeqlensError as error:
            raise SeqlensError(f"Sentence {number:,} of {path.name}: {error}") from None
    if not any(gold.possible for gold in golds):
        raise SeqlensError(f"{path.name} holds no links.")
    return golds


def word_attention(translator: Translator, example: Example) -> Matrix | None:
    """While the reference is forced. The source is read as typed, so that its words stay put."""
    trace, model = (
        translator.score(example.source, example.references[0], as_typed=True),
        translator.model,
    )
    source = spaced_words(example.source, model.source.encode)
    target = spaced_words(example.references[0], model.target.encode)
    return trace.best.attention and pooled(trace.best.attention, target, source)


def score_alignments(
    translator: Translator,
    data: EvaluationSet,
    golds: Sequence[Gold],
    progress: Progress = no_progress,
) -> AlignmentScores | None:
    """None for a model without attention, or if every pair is too long."""

    def pairs() -> Iterator[tuple[Links, Gold]]:
        for done, (example, gold) in enumerate(zip(data.examples, golds, strict=True)):
            if done % 50 == 0:
                progress(f"Aligning with {translator.name}", done / len(golds))
            with suppress(SeqlensError):  # too long; the scores say how many were used
                if gold.possible and (weights := word_attention(translator, example)):
                    yield strongest_links(weights), gold

    scores = alignment_scores(pairs()) if translator.model.network.has_attention else None
    return scores if scores and scores.sentences else None


def _check_range(links: Links, example: Example) -> None:
    sources, targets = len(example.source.split()), len(example.references[0].split())
    if all(s < sources and t < targets for s, t in links):
        return
    if all(0 < s <= sources and 0 < t <= targets for s, t in links):
        advice = "They may count from 1, but must count from 0."
    elif all(t < sources and s < targets for s, t in links):
        advice = "They may name the target first, but must name the source first."
    else:
        advice = "Words are split at spaces: give the sentences just as they were aligned."
    raise SeqlensError(
        f"its links reach beyond its {sources} source and {targets} target words. {advice}"
    )
