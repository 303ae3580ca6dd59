"""Running a study: train what is missing, measure what is unmeasured, and publish the results."""

import shutil
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import torch

from seqlens.corpora.sources import open_splits
from seqlens.corpora.tasks import TASKS
from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.folders import load_trained, save_model
from seqlens.model.trained import TrainedModel
from seqlens.runs.locks import occupied
from seqlens.search.translator import Translator
from seqlens.storage import read_json, read_stored, write_json
from seqlens.study.measurements import (
    FORMAT_VERSION,
    MeasuredRun,
    Results,
    Study,
    differences,
    load_study,
    save_study,
)
from seqlens.study.measuring import measure, untrained_gradients
from seqlens.study.plan import Trial
from seqlens.study.speed import processor_name
from seqlens.training import store
from seqlens.training.recipe import LATER_SETTINGS, Recipe
from seqlens.training.schedules import Position
from seqlens.training.trainer import Trainer

RESULTS = "results.json"
DEVICE = "device.json"
_CURVES = (*Position._fields, "tokens", "train_loss", "forced_loss", "free_loss", "bleu")


class StudyFolder:
    """A study's folder, with one inside for each run. A step that has left its file is skipped."""

    def __init__(
        self, trials: Sequence[Trial], folder: Path, report: Callable[[str], None] = lambda _: None
    ) -> None:
        self.trials, self.folder, self.report = trials, folder, report
        self._splits = cache(open_splits)

    def complete(self, device: torch.device, destination: Path, only: Collection[str] = ()) -> None:
        """Train and measure every run, and publish the study in `destination`.

        That folder gets every run's measurements, and the weights of the first seed. With `only`,
        the other settings stay as it has them.
        """
        kept = self._kept(destination, only) if only else {}
        wanted = [trial for trial in self.trials if trial.name not in kept]
        for trial in wanted:  # before hours go into the runs ahead of it
            self._check(trial)
        destination.mkdir(parents=True, exist_ok=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        with occupied(self.folder):
            for number, trial in enumerate(wanted, 1):
                if not self._is_trained(trial):
                    self.report(f"Training {trial.name} ({number} of {len(wanted)})")
                    self._train(trial, device)
                kept[trial.name] = self._measured(trial)
            study = Study(
                main=tuple(kept[t.name] for t in self.trials if t.part == "main"),
                bottleneck=tuple(kept[t.name] for t in self.trials if t.part == "bottleneck"),
            )
            self._publish(study, wanted, destination)

    def _kept(self, destination: Path, only: Collection[str]) -> dict[str, MeasuredRun]:
        """The published runs of the other settings, by the name of their trial."""
        if unknown := set(only) - {trial.setting for trial in self.trials}:
            raise SeqlensError(f"The recipe has no setting named {min(unknown)}.")
        study, kept = load_study(destination), {}
        for trial in (trial for trial in self.trials if trial.setting not in only):
            runs = study.runs(trial.part).get(trial.setting, [])
            if not (same := [run for run in runs if Recipe(**run.recipe) == trial.recipe]):
                raise SeqlensError(f"{destination} lacks {trial.name}, so it must be trained too.")
            kept[trial.name] = same[0]
        return kept

    def _check(self, trial: Trial) -> None:
        run = self.folder / trial.name
        if (run / store.RECIPE).exists() and (stored := store.load_recipe(run)) != trial.recipe:
            changed = differences(stored.model_dump(), trial.recipe.model_dump())
            raise SeqlensError(
                f"{run} was trained with another {', '.join(changed) or 'corpus'}.\n"
                "Delete that folder, or give another --out."
            )
        if not self._is_trained(trial) and not self._splits(trial.recipe.corpus).test:
            raise SeqlensError(f"The corpus of {trial.name} is too small to have a test split.")

    def _is_trained(self, trial: Trial) -> bool:
        return any(row.fraction >= 1 for row in store.load_measurements(self.folder / trial.name))

    def _train(self, trial: Trial, device: torch.device) -> None:
        run, corpus = self.folder / trial.name, trial.recipe.corpus
        run.mkdir(parents=True, exist_ok=True)
        store.save_recipe(trial.recipe, run)
        write_json(run / DEVICE, {"name": processor_name(device)})
        splits, name = self._splits(corpus), Path(corpus[0]).name
        trainer = Trainer(trial.recipe, splits, run, device, name, tidies=corpus[0] not in TASKS)
        for _ in trainer.run():
            pass

    def _measured(self, trial: Trial) -> MeasuredRun:
        run, examples = self.folder / trial.name, self._splits(trial.recipe.corpus).examples("test")
        if not (run / RESULTS).exists():
            self.report(f"Measuring {trial.name}")
            _shrink(run)
            results = measure(Translator(load_trained(run)), examples)
            write_json(run / RESULTS, {"format_version": FORMAT_VERSION, **results.model_dump()})
        device = read_json(run / DEVICE).get("name", "") if (run / DEVICE).exists() else ""
        model = load_trained(run)
        return read_run(trial.setting, run, model).replace(
            results=_read_results(run),
            untrained=untrained_gradients(model, trial.recipe, examples),
            trained_on=device,
        )

    def _publish(self, study: Study, trained: Sequence[Trial], destination: Path) -> None:
        for trial in trained:
            if trial.part == "main" and trial.recipe.seed == self.trials[0].recipe.seed:
                model = load_trained(self.folder / trial.name)
                save_model(model, destination / trial.setting, half=True)
                store.save_recipe(trial.recipe, destination / trial.setting)
        with suppress(DamagedError):  # nothing is published yet
            earlier = load_study(destination)
            if [run.recipe for run in earlier.main] == [run.recipe for run in study.main]:
                study = study.replace(speeds=earlier.speeds, timed_on=earlier.timed_on)
        save_study(study, destination)


def read_run(name: str, folder: Path, model: TrainedModel) -> MeasuredRun:
    """Any run's recipe and training log, in the form that a study keeps them."""
    rows = [measurement.model_dump() for measurement in store.load_measurements(folder)]
    recipe = store.load_recipe(folder)
    # Left out while unused, so that a study of version 1 is still recognised as the same one.
    unused = LATER_SETTINGS - set(recipe.model_dump(exclude_defaults=True))
    return MeasuredRun(
        setting=name,
        recipe=recipe.model_dump(mode="json", exclude=unused),
        parameters=model.parameter_count,
        curves={c: tuple(row[c] and round(row[c], 4) for row in rows) for c in _CURVES},
    )


def _shrink(run: Path) -> None:
    """Keep 16-bit weights alone, so that what is measured is what is published."""
    save_model(load_trained(run), run, half=True)
    (run / store.RESUME).unlink(missing_ok=True)
    shutil.rmtree(run / store.SNAPSHOTS, ignore_errors=True)


def _read_results(run: Path) -> Results:
    try:
        return read_stored(run / RESULTS, FORMAT_VERSION, lambda stored: Results(**stored))
    except DamagedError:
        raise DamagedError(f"{run / RESULTS} is damaged. Delete it to measure again.") from None
