"""Scoring one or two systems on a test set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from seqlens.corpora.splits import Example
from seqlens.errors import SeqlensError
from seqlens.evaluation.report import Gap, LengthScores, Report, SystemScores
from seqlens.evaluation.sentence_table import SentenceTable
from seqlens.evaluation.systems import (
    Output,
    Progress,
    System,
    decode,
    fingerprint,
    no_progress,
    part_of,
)
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.metrics.raw_text import raw_text_notes
from seqlens.metrics.statistics import (
    METRIC_NAMES,
    Interval,
    Statistics,
    by_length,
    collect,
    confidence_interval,
    paired_bootstrap,
)
from seqlens.model.config import MAX_TOKENS, is_outside
from seqlens.search.translator import Translator, script_of

_FEW_SENTENCES = 30
_TRANSLATING = 0.85  # its share of the work


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A report, with the sentences behind it."""

    report: Report
    table: SentenceTable


def evaluate(
    systems: Sequence[System],
    data: EvaluationSet,
    progress: Progress = no_progress,
    *,
    fresh: bool = False,
) -> Evaluation:
    """Score one or two systems, on the sentences that all of them can read."""
    share = _TRANSLATING / len(systems)
    decodings = [
        decode(system, data, part_of(progress, i * share, share), fresh=fresh)
        for i, system in enumerate(systems)
    ]
    rows = readable_rows(data, *(decoding.best for decoding in decodings))
    examples, share = [data.examples[row] for row in rows], (1 - _TRANSLATING) / len(systems)
    outputs = [[decoding.best[row] for row in rows] for decoding in decodings]
    statistics, scores = [], []
    for i, system in enumerate(systems):
        scoring = part_of(progress, _TRANSLATING + i * share, share)
        statistics.append(count_matches(outputs[i], examples, data.tokenizer, scoring))
        lengths = [data.length(example.source) for example in examples]
        described = _describe(system, outputs[i], examples) | _scores(statistics[i], lengths)
        scores.append(SystemScores(**described, seconds=decodings[i].seconds))
    progress("Comparing", 1)
    left_out = {**data.dropped, f"over {MAX_TOKENS} tokens": len(data.examples) - len(rows)}
    report = Report(
        corpus=data.name,
        split=data.split,
        sentences=len(rows),
        left_out={reason: count for reason, count in left_out.items() if count},
        length_unit=data.length_unit,
        signatures={metric: statistics[0].signature(metric) for metric in METRIC_NAMES},
        systems=tuple(scores),
        comparison={
            metric: Gap.of(paired_bootstrap(statistics[0], other, metric))
            for other in statistics[1:]
            for metric in METRIC_NAMES
        },
        notes=(*mismatches(systems, data), *_doubts(scores, statistics)),
    )
    texts = [[output.text for output in found] for found in outputs]
    return Evaluation(report, SentenceTable(examples, texts, statistics))


def readable_rows(data: EvaluationSet, *outputs: dict[int, Output]) -> list[int]:
    rows = [row for row in range(len(data.examples)) if all(row in found for found in outputs)]
    if not rows:
        raise SeqlensError(
            f"Nothing is left to score: each of the {len(data.examples):,} sentences of "
            f"{data.name} is over the limit of {MAX_TOKENS} tokens."
        )
    return rows


def count_matches(
    outputs: Sequence[Output], examples: Sequence[Example], tokenizer: str, progress: Progress
) -> Statistics:
    def texts() -> Iterator[str]:
        for done, output in enumerate(outputs):
            if done % 500 == 0:
                progress("Scoring", done / len(outputs))
            yield output.text

    return collect(texts(), [example.references for example in examples], tokenizer)


def mismatches(systems: Sequence[System], data: EvaluationSet) -> list[str]:
    """Signs, known before any translating, that these sentences do not suit a model."""
    notes = (_mismatch(system.translator, data) for system in systems)
    references = [example.references[0] for example in data.examples]
    return [*dict.fromkeys(filter(None, notes)), *raw_text_notes([], references)]


def _mismatch(translator: Translator, data: EvaluationSet) -> str:
    model, name = translator.model, translator.name
    own, given = model.data.languages, data.languages
    if all(own) and all(given) and own != given:
        advice = "Swap source and target." if own == given[::-1] else "The scores mean little."
        return (
            f"{name} translates {' to '.join(own)}, "
            f"but {data.name} is {' to '.join(given)}. {advice}"
        )
    sides = ("reads", model.source, "sources"), ("writes", model.target, "references")
    for (verb, tokenizer, side), script in zip(sides, data.scripts, strict=True):
        # An outside model has one vocabulary for all its languages.
        known = None if is_outside(name) else script_of(tokenizer)
        if known and script and known != script:
            return f"{name} {verb} {known} script, but the {side} are in {script} script."
    if data.split == "all" and data.name == model.data.corpus:
        return f"{name} was trained on {data.name}, so only its test split gives a fair score."
    return ""


def _describe(
    system: System, outputs: Sequence[Output], examples: Sequence[Example]
) -> dict[str, Any]:
    exact = sum(o.text in e.references for o, e in zip(outputs, examples, strict=True))
    return {
        "label": system.label,
        "model": system.translator.name,
        "fingerprint": fingerprint(system.translator.model),
        "settings": system.settings,
        "exact": 100 * exact / len(outputs),
        "cut_off": sum(not output.finished for output in outputs),
        "tidied": sum(system.translator.read(e.source) != e.source for e in examples),
    }


def _scores(statistics: Statistics, lengths: Sequence[int]) -> dict[str, Any]:
    bins = [
        LengthScores(
            lengths=found.label, sentences=found.sentences, **_flat(found.bleu, found.chrf)
        )
        for found in by_length(statistics, lengths)
    ]
    overall = _flat(*(confidence_interval(statistics, metric) for metric in METRIC_NAMES))
    return {**overall, "length_ratio": statistics.length_ratio, "by_length": bins}


def _flat(bleu: Interval, chrf: Interval) -> dict[str, Any]:
    return {"bleu": bleu[0], "bleu_interval": bleu[1:], "chrf": chrf[0], "chrf_interval": chrf[1:]}


def _doubts(scores: Sequence[SystemScores], statistics: Sequence[Statistics]) -> Iterator[str]:
    if len(statistics[0]) < _FEW_SENTENCES:
        yield f"With fewer than {_FEW_SENTENCES} sentences, intervals and p-values are unreliable."
    for system, counts in zip(scores, statistics, strict=True):
        if system.cut_off:
            yield f"{system.label}: {system.cut_off:,} of the outputs stop at the step limit."
        if system.bleu == 0:
            short = "no output is 4 tokens long, so there are no 4-grams to count"
            reason = short if counts.sums[2] else "no token of any output is in its references"
            yield f"{system.label}: BLEU is 0 because {reason}."
