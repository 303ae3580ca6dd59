"""Scoring systems on a test set."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from seqlens.corpora.splits import Example
from seqlens.errors import SeqlensError
from seqlens.evaluation.alignments import score_alignments
from seqlens.evaluation.report import Gap, LengthScores, Report, SystemScores
from seqlens.evaluation.sentence_table import SentenceTable
from seqlens.evaluation.submissions import Submission
from seqlens.evaluation.systems import (
    Output,
    Progress,
    System,
    decode,
    no_progress,
    part_of,
)
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.metrics.alignment_error import Gold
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
from seqlens.search.notes import script_of
from seqlens.search.translator import Translator

_FEW_SENTENCES = 30
_TRANSLATING = 0.85  # its share of the work


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A report, with the sentences behind it."""

    report: Report
    table: SentenceTable


class _SystemOutputs(NamedTuple):
    """A model or a submission, with its outputs by their place in the test set."""

    facts: Mapping[str, Any]  # of its `SystemScores`
    outputs: dict[int, Output]
    notes: Sequence[str]


def evaluate(
    systems: Sequence[System],
    data: EvaluationSet,
    progress: Progress = no_progress,
    *,
    fresh: bool = False,
    submissions: Sequence[Submission] = (),
    golds: Sequence[Gold] = (),
    trained: Collection[int] = (),
) -> Evaluation:
    """Score models, then other systems' submissions, on the sentences that all of them can read.

    With `golds`, each model's attention is scored against those links too. The sentences at
    the places `trained` are left out for every system, so that their scores can be compared.
    """
    if not systems and not submissions:
        raise SeqlensError("There is no system to score.")
    kept = [row for row in range(len(data.examples)) if row not in trained]
    data, golds = data.unseen(trained), [golds[row] for row in kept if golds]
    submissions = [replace(s, texts=[s.texts[row] for row in kept]) for s in submissions]
    translating = _TRANSLATING * bool(systems)
    share = translating / max(1, len(systems))
    scored = [
        _of_model(system, data, golds, part_of(progress, i * share, share), fresh)
        for i, system in enumerate(systems)
    ] + [_of_submission(submission) for submission in submissions]
    rows = readable_rows(data, *(each.outputs for each in scored))
    scores, table = _score(scored, data, rows, part_of(progress, translating, 1 - translating))
    progress("Comparing", 1)
    first, *others = table.statistics
    gaps = [
        {m: Gap.of(paired_bootstrap(first, other, m)) for m in METRIC_NAMES} for other in others
    ]
    left_out = {**data.dropped, f"over {MAX_TOKENS} tokens": len(data.examples) - len(rows)}
    report = Report(
        corpus=data.name,
        split=data.split,
        sentences=len(rows),
        left_out={reason: count for reason, count in left_out.items() if count},
        length_unit=data.length_unit,
        signatures={metric: first.signature(metric) for metric in METRIC_NAMES},
        systems=tuple(scores),
        comparison=gaps[0] if gaps else {},
        further_comparisons=tuple(gaps[1:]),
        notes=(
            *mismatches(systems, data),
            *(gold.note for gold in golds[:1] if gold.note),
            *(note for each in scored for note in each.notes),
            *_warnings(scores, table.statistics),
        ),
    )
    return Evaluation(report, table)


def _of_model(
    system: System, data: EvaluationSet, golds: Sequence[Gold], progress: Progress, fresh: bool
) -> _SystemOutputs:
    translator, share = system.translator, 0.7 if golds else 1
    best, _, seconds = decode(system, data, part_of(progress, 0, share), fresh=fresh)
    aligning = part_of(progress, share, 1 - share)
    alignment = score_alignments(translator, data, golds, aligning) if golds else None
    sources = (data.examples[row].source for row in best)
    facts = {
        "label": system.label,
        "model": translator.name,
        "fingerprint": translator.model.fingerprint,
        "settings": system.settings,
        "seconds": seconds,
        "tidied": sum(translator.read(source) != source for source in sources),
        "alignment": alignment,
    }
    unaligned = f"{translator.name} has no attention on these pairs, so no alignment error rate."
    return _SystemOutputs(facts, best, [unaligned] * bool(golds and not alignment))


def _of_submission(submission: Submission) -> _SystemOutputs:
    facts = {"label": submission.label, "model": "", "fingerprint": submission.fingerprint}
    outputs = {row: Output(text, 0.0, True) for row, text in enumerate(submission.texts)}
    return _SystemOutputs(facts | {"settings": None, "seconds": 0.0}, outputs, submission.notes)


def _score(
    scored: Sequence[_SystemOutputs], data: EvaluationSet, rows: Sequence[int], progress: Progress
) -> tuple[list[SystemScores], SentenceTable]:
    examples, share = [data.examples[row] for row in rows], 1 / len(scored)
    lengths = [data.length(example.source) for example in examples]
    scores, texts, statistics = [], [], []
    for i, each in enumerate(scored):
        outputs = [each.outputs[row] for row in rows]
        scoring = part_of(progress, i * share, share)
        statistics.append(count_matches(outputs, examples, data.tokenizer, scoring))
        measured = _exact_and_cut_off(outputs, examples) | _scores(statistics[i], lengths)
        scores.append(SystemScores(**each.facts, **measured))
        texts.append([output.text for output in outputs])
    return scores, SentenceTable(examples, texts, statistics)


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
    return ""


def _exact_and_cut_off(outputs: Sequence[Output], examples: Sequence[Example]) -> dict[str, Any]:
    exact = sum(o.text in e.references for o, e in zip(outputs, examples, strict=True))
    cut_off = sum(not output.finished for output in outputs)
    return {"exact": 100 * exact / len(outputs), "cut_off": cut_off}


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


def _warnings(scores: Sequence[SystemScores], statistics: Sequence[Statistics]) -> Iterator[str]:
    if len(statistics[0]) < _FEW_SENTENCES:
        yield f"With fewer than {_FEW_SENTENCES} sentences, intervals and p-values are unreliable."
    for system, counts in zip(scores, statistics, strict=True):
        if system.cut_off:
            yield f"{system.label}: {system.cut_off:,} of the outputs stop at the step limit."
        if system.bleu == 0:
            short = "no output is 4 tokens long, so there are no 4-grams to count"
            reason = short if counts.sums[2] else "no token of any output is in its references"
            yield f"{system.label}: BLEU is 0 because {reason}."
