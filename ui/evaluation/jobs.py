"""The long work of the Evaluate page."""

from collections.abc import Hashable, Sequence

from seqlens.corpora.tasks import TASKS
from seqlens.evaluation.report import Curve
from seqlens.evaluation.scoring import Evaluation, evaluate, mismatches
from seqlens.evaluation.submissions import Submission
from seqlens.evaluation.sweep import MAX_SENTENCES, WIDTHS, sweep
from seqlens.evaluation.systems import System, fingerprint
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.metrics.alignment_error import Gold
from ui.jobs import run_job
from ui.messages import show_note

_QUICK = 100  # sentences that are scored without asking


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
    result = run_job(
        "Evaluate",
        f"{count:,} sentences.",
        (*_identity(systems, data), *(system.settings.beam for system in systems), repr(added)),
        lambda progress: evaluate(systems, data, progress, submissions=submissions, golds=golds),
        at_once=count <= _QUICK or not systems or (data.split == "test" and data.name in TASKS),
    )
    for note in [] if result else mismatches(systems, data):  # before the wait, not after it
        show_note(note)
    return result


def sweep_of(systems: Sequence[System], data: EvaluationSet) -> list[Curve] | None:
    count = min(MAX_SENTENCES, len(data.examples))
    return run_job(
        "Run the sweep",
        f"It translates {count:,} sentences at {len(WIDTHS)} widths from 1 to {WIDTHS[-1]}: "
        f"about {sum(WIDTHS) // 5} times the work of beam 5.",
        _identity(systems, data),
        lambda progress: sweep(systems, data, progress),
    )


def _identity(systems: Sequence[System], data: EvaluationSet) -> tuple[Hashable, ...]:
    """All that a result depends on, but for the widths."""
    models = [(s.translator.name, fingerprint(s.translator.model)) for s in systems]
    search = systems[0].settings.model_dump_json(exclude={"beam"}) if systems else ""
    return (*models, search, data.fingerprint, data.name, data.languages, *data.dropped.items())
