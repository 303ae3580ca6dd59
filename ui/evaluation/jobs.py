"""The long work of the Evaluate page."""

from collections.abc import Hashable, Sequence

from seqlens.corpora.tasks import TASKS
from seqlens.evaluation.report import Curve
from seqlens.evaluation.scoring import Evaluation, evaluate, mismatches
from seqlens.evaluation.submissions import Submission
from seqlens.evaluation.sweep import MAX_SENTENCES, WIDTHS, sweep
from seqlens.evaluation.systems import System
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.metrics.alignment_error import Gold
from seqlens.runs.overlap import trained_rows
from ui.widgets.jobs import QUICK, run_job, search_work
from ui.widgets.messages import show_note

_UNASKED, _QUICKLY_SCORED = 100, 2000  # sentences


def evaluation_of(
    systems: Sequence[System],
    data: EvaluationSet,
    submissions: Sequence[Submission] = (),
    golds: Sequence[Gold] = (),
) -> Evaluation | None:
    count = len(data.examples)
    added = (
        [(file.label, file.fingerprint, *file.notes) for file in submissions],
        hash(tuple(golds)),
    )
    sources = [example.source for example in data.examples]
    work = sum(search_work(s.translator, s.settings.beam, sources) for s in systems)
    at_once = count <= _UNASKED or not systems or (data.split == "test" and data.name in TASKS)
    result = run_job(
        "Evaluate",
        (*systems, *_identity(data), repr(added)),
        lambda progress: evaluate(
            systems,
            data,
            progress,
            submissions=submissions,
            golds=golds,
            trained=_trained(systems, data),
        ),
        is_quick=work <= QUICK and count <= _QUICKLY_SCORED,
        ask="" if at_once else f"{count:,} sentences.",
    )
    for note in [] if result else mismatches(systems, data):  # before the wait, not after it
        show_note(note)
    return result


def sweep_of(systems: Sequence[System], data: EvaluationSet) -> list[Curve] | None:
    count = min(MAX_SENTENCES, len(data.examples))
    return run_job(
        "Run the sweep",
        (*(s.translator for s in systems), systems[0].settings.replace(beam=1), *_identity(data)),
        lambda progress: sweep(systems, data.unseen(_trained(systems, data)), progress),
        ask=f"It translates {count:,} sentences at {len(WIDTHS)} widths from 1 to {WIDTHS[-1]}: "
        f"about {sum(WIDTHS) // 5} times the work of beam 5.",
    )


def _trained(systems: Sequence[System], data: EvaluationSet) -> set[int]:
    return trained_rows({system.translator.name for system in systems}, data)


def _identity(data: EvaluationSet) -> tuple[Hashable, ...]:
    return (data.fingerprint, data.name, data.split, data.languages, *data.dropped.items())
