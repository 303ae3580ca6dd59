"""Finding sentences of a test set: by word, and by what a system does with them."""

import math
import re
from collections.abc import Sequence
from typing import Literal

from seqlens.corpora.splits import Example
from seqlens.evaluation.side_by_side import attempts
from seqlens.evaluation.systems import Progress, System, no_progress
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.metrics.attention import diffuseness, off_diagonal
from seqlens.metrics.statistics import collect
from seqlens.search.trace import Hypothesis
from seqlens.text.cleaning import clean
from seqlens.text.scripts import counts_by_character
from seqlens.text.typography import Typography

Measure = Literal["bleu", "chrf", "confidence", "diffuseness", "off-diagonal"]
Profile = dict[Measure, float]  # of one sentence; it lacks what could not be measured

_CHUNK = 128  # sentences whose attention is held at once
_ONE_APOSTROPHE = Typography(apostrophe="'")


def profiles(
    system: System, data: EvaluationSet, progress: Progress = no_progress
) -> list[Profile]:
    """The measures of each sentence."""
    found: list[Profile] = [{} for _ in data.examples]
    order = sorted(range(len(found)), key=lambda row: len(data.examples[row].source))
    texts = [""] * len(found)
    for start in range(0, len(order), _CHUNK):
        progress(f"Translating: {start:,} of {len(order):,}", start / len(order))
        rows = order[start : start + _CHUNK]
        sources = [data.examples[row].source for row in rows]
        for row, (trace, *_) in zip(rows, attempts(system, sources), strict=True):
            if trace:
                found[row], texts[row] = _of_hypothesis(trace.best), trace.text
    statistics = collect(texts, [example.references for example in data.examples], data.tokenizer)
    scores = zip(
        statistics.sentence_scores("bleu"), statistics.sentence_scores("chrf"), strict=True
    )
    for profile, (bleu, chrf) in zip(found, scores, strict=True):
        if profile:
            profile.update({"bleu": float(bleu), "chrf": float(chrf)})
    return found


def rows_with(words: str, examples: Sequence[Example]) -> list[int]:
    """The rows whose source or references hold a word that begins with each of `words`.

    Punctuation counts, so "he's" finds neither "he said" nor "she's". Case does not.
    """
    wanted = [_word_pattern(word) for word in _folded(clean(words)).split()]

    def has_all(example: Example) -> bool:
        text = _folded(" ".join([example.source, *example.references]))
        return all(pattern.search(text) for pattern in wanted)

    return [row for row, example in enumerate(examples) if not wanted or has_all(example)]


def sorted_rows(
    rows: Sequence[int], values: Sequence[float | None], *, descending: bool
) -> list[int]:
    """The rows in order of their values. Those without one come last either way."""
    sign = -1 if descending else 1
    return sorted(rows, key=lambda row: (values[row] is None, sign * (values[row] or 0)))


def _folded(text: str) -> str:
    return _ONE_APOSTROPHE.apply(text.casefold())


def _word_pattern(word: str) -> re.Pattern[str]:
    """A pattern for a word's beginning. In a script without spaces, it matches anywhere."""
    at_start = word[0].isalnum() and not counts_by_character(word)
    return re.compile(r"(?<!\w)" * at_start + re.escape(word))


def _of_hypothesis(best: Hypothesis) -> Profile:
    profile: Profile = {"confidence": math.exp(best.logprob / len(best.ids))}
    if best.attention:
        profile["diffuseness"] = diffuseness(best.attention)
        profile["off-diagonal"] = off_diagonal(best.attention)
    return profile
