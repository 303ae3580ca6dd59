"""Training a run's folder until it is finished or asked to stop, and reporting on the way."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch

from seqlens.corpora.mixtures import Part
from seqlens.corpora.splits import Splits
from seqlens.errors import DamagedError
from seqlens.model.checkpoint import VOCABULARIES
from seqlens.model.folders import load_vocabularies
from seqlens.runs.run import Run, Sizes, Status
from seqlens.runs.training_corpus import sample_sources, stored_mixed, stored_splits
from seqlens.threads import set_torch_threads, torch_threads
from seqlens.training.devices import choose_device
from seqlens.training.distributed import anyone, process_group, wait_for_all
from seqlens.training.memory import limit_kernel_cache
from seqlens.training.recipe import DeviceName
from seqlens.training.store import Measurement, load_recipe
from seqlens.training.trainer import Progress, Trainer

Watcher = Callable[[Status, list[Measurement]], None]

_REPORT_SECONDS = 0.5


def work(
    run: Run,
    watch: Watcher,
    device: DeviceName | None = None,
    threads: int | None = None,
    splits: Splits | None = None,
) -> None:
    """Train a run until it is finished or stopped.

    The caller holds the run's lock. Left open, `device` and `threads` are as last time.
    """
    limit_kernel_cache()
    setup = run.setup()
    threads = threads or min(setup.threads or torch_threads(), os.cpu_count() or 1)
    set_torch_threads(threads)
    setup = setup.replace(device=device or setup.device, threads=threads)
    chosen = choose_device(setup.device)
    run.save_setup(setup)
    with process_group(chosen):
        wait_for_all()  # lets the others into the folder
        trainer = _open(run, chosen, splits)
        reporter = _Reporter(run, trainer, watch)
        reporter.report()
        _train(run, trainer, reporter.follow)
        finished = trainer.learner.position.fraction >= 1
        reporter.report(state="finished" if finished else "stopped", seconds_left=None)


def assist(run: Run, device: DeviceName | None = None, threads: int | None = None) -> None:
    """Train as any process but the first under torchrun. Such a process writes nothing."""
    limit_kernel_cache()
    if threads:
        set_torch_threads(threads)
    chosen = choose_device(device or (run.setup().device if run.exists() else "auto"))
    with process_group(chosen):
        wait_for_all()
        _train(run, _open(run, chosen, None), lambda _: None)


def _open(run: Run, device: torch.device, splits: Splits | None) -> Trainer:
    recipe, setup = load_recipe(run.folder), run.setup()
    origin, splits = setup.origin, splits or stored_splits(run)
    examples = sample_sources(origin, splits)
    parts = zip(setup.mixed, stored_mixed(run), recipe.mix, strict=False)
    mixed = [Part(part.name, its_splits, entry.weight) for part, its_splits, entry in parts]
    try:
        trainer = Trainer(
            recipe, splits, run.folder, device, origin.name, examples, mixed, setup.tidies
        )
        if trainer.log.measurements:
            _check_vocabularies(run, trainer)
    except DamagedError as error:
        raise DamagedError(f"{error}\nThe run cannot go on; its last model is kept.") from None
    wait_for_all()  # nobody may write a checkpoint while another reads it
    return trainer


def _check_vocabularies(run: Run, trainer: Trainer) -> None:
    """Refuse to resume if the relearnt vocabularies differ, which would scramble the weights."""
    try:
        source, target = load_vocabularies(run.folder)
    except DamagedError:
        return  # the next checkpoint mends them
    if (source.pieces, target.pieces) != (trainer.model.source.pieces, trainer.model.target.pieces):
        raise DamagedError(
            f"{' and '.join(VOCABULARIES)} are not what the run's corpus and settings give now."
        )


def _train(run: Run, trainer: Trainer, follow: Callable[[Progress], None]) -> None:
    with _deferred_signals() as signalled:
        if trainer.log.measurements:
            trainer.checkpoint()  # mends a model or log that is damaged, or ahead of the state
        for progress in trainer.run():
            follow(progress)
            if anyone(signalled.is_set() or run.stop_requested()):
                trainer.checkpoint()
                break
        wait_for_all()


@contextmanager
def _deferred_signals() -> Iterator[threading.Event]:
    """An event that Ctrl-C sets, so that the update can end and be saved. A second one raises."""
    signalled = threading.Event()

    def defer(*_: object) -> None:
        if signalled.is_set():
            raise KeyboardInterrupt
        signalled.set()

    before = {number: signal.signal(number, defer) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield signalled
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class _Reporter:
    """Keeps status.json and the watcher up to date."""

    def __init__(self, run: Run, trainer: Trainer, watch: Watcher) -> None:
        self.run, self.trainer, self.watch = run, trainer, watch
        self.first: tuple[float, float] | None = None  # time and fraction
        self.reported_at = 0.0
        self.sizes = Sizes(
            pairs=trainer.model.data.pairs,
            too_long=trainer.too_long,
            vocabularies=(len(trainer.model.source), len(trainer.model.target)),
            parameters=trainer.model.parameter_count,
            unwritable=trainer.unwritable,
            held_out=trainer.validation.held_out,
        )

    def follow(self, progress: Progress) -> None:
        now, fraction = time.monotonic(), progress.position.fraction
        self.first = self.first or (now, fraction)
        if now - self.reported_at < _REPORT_SECONDS:
            return
        self.reported_at = now
        spent, done = now - self.first[0], fraction - self.first[1]
        self.report(
            loss=progress.loss,
            tokens_per_second=progress.tokens_per_second,
            seconds_left=spent / done * (1 - fraction) if done else None,
        )

    def report(self, **changes: object) -> None:
        learner = self.trainer.learner
        position = learner.position._asdict()
        self.run.report(sizes=self.sizes, epsilon=learner.epsilon, **position, **changes)
        self.watch(self.run.stored_status(), self.trainer.log.measurements)
