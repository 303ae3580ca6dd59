"""The measurements of a study: numbers only, for every run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, Literal

from pydantic import Field

from seqlens.analysis.probes import Loss
from seqlens.settings import Settings
from seqlens.storage import read_stored, shipped_folder, write_json
from seqlens.training.recipe import Recipe

Part = Literal["main", "bottleneck"]

FORMAT_VERSION = 2  # adds `MeasuredRun.untrained` to version 1
MEASUREMENTS = "measurements.json"


class Estimate(Settings):
    """A value, and the same on bootstrap resamples of the test set.

    Runs on one corpus share their resamples, so differences between them are paired.
    """

    value: float
    resamples: tuple[float, ...] = ()

    @property
    def margin(self) -> float:
        """Half the width of a 95% interval."""
        return 1.96 * stdev(self.resamples) if len(self.resamples) > 1 else 0.0


class LengthScore(Settings):
    shortest: int  # words
    longest: int
    sentences: int
    bleu: float
    chrf: float


class Recovery(Settings):
    """What one wrong token does to the greedy outputs of the longer test sentences."""

    sentences: int
    kept: tuple[float | None, ...]  # per cent of the tokens 1, 2, … steps later that survive
    bleu_before: float
    bleu_after: float


class Gradients(Settings):
    """Geometric means over the longest test sentences, by steps back from the source's end."""

    sentences: int
    norms: dict[Loss, tuple[float, ...]]
    reach: Estimate  # log₁₀ of the far half over the near half, for the sentence's loss


class Results(Settings):
    """One model on its test split."""

    sentences: int
    bleu: Estimate
    chrf: Estimate
    length_gain: Estimate  # BLEU on the longest third of the sources, less that on the shortest
    by_length: tuple[LengthScore, ...]
    repeats: float  # per cent of outputs that say a word twice running
    recovery: Recovery
    gradients: Gradients


class MeasuredRun(Settings):
    """One run of a study: its recipe, log and results."""

    setting: str
    recipe: dict[str, Any]
    parameters: int
    trained_on: str = ""  # the processor's name
    curves: dict[str, tuple[float | None, ...]]  # the training log, by column
    results: Results | None = None  # None: a user's run that has not been measured
    untrained: Gradients | None = None  # before the first update

    @property
    def corpus(self) -> str:
        return str(dict(_flattened(self.recipe))["corpus"])


class Study(Settings):
    """All the runs of a study."""

    main: tuple[MeasuredRun, ...]
    bottleneck: tuple[MeasuredRun, ...] = ()
    speeds: dict[str, float] = Field(default_factory=dict)  # target tokens a second, by setting
    timed_on: str = ""  # the CPU of which one thread gave the speeds

    def runs(self, part: Part = "main") -> dict[str, list[MeasuredRun]]:
        settings: dict[str, list[MeasuredRun]] = {}
        for run in self.main if part == "main" else self.bottleneck:
            settings.setdefault(run.setting, []).append(run)
        return settings


def study_folder() -> Path:
    return shipped_folder() / "study"


def save_study(study: Study, folder: Path) -> None:
    stored = {"format_version": FORMAT_VERSION, **study.model_dump()}
    write_json(folder / MEASUREMENTS, stored, indent=None)


def load_study(folder: Path | None = None) -> Study:
    """The study that is published in `folder`; by default the shipped one."""
    path = (folder or study_folder()) / MEASUREMENTS
    return read_stored(path, FORMAT_VERSION, lambda stored: Study(**stored))


def results_of(runs: Iterable[MeasuredRun]) -> list[Results]:
    return [run.results for run in runs if run.results]


def mean_estimate(estimates: Sequence[Estimate]) -> Estimate:
    """The mean over seeds, resample by resample."""
    resamples = zip(*(estimate.resamples for estimate in estimates), strict=True)
    value = fmean(estimate.value for estimate in estimates)
    return Estimate(value=value, resamples=tuple(map(fmean, resamples)))


def differences(recipe: Mapping[str, Any], base: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """The settings that differ, each with its value in `recipe` and in `base`."""
    unstated = {name: Recipe.model_fields[name].default for name in ("precision", "optimizer")}
    own, usual = (unstated | dict(_flattened(settings)) for settings in (recipe, base))
    names = [*usual, *(name for name in own if name not in usual and own[name])]
    return {n: (own.get(n), usual.get(n)) for n in names if own.get(n) != usual.get(n)}


def _flattened(recipe: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in recipe.items():
        if name == "budget":
            yield name, " ".join(f"{size:g} {unit}" for unit, size in value.items() if size)
        elif name == "corpus":
            yield name, " and ".join(Path(part).name for part in value)
        elif name == "mix":
            yield name, " and ".join(Path(mixed["corpus"][0]).name for mixed in value) or None
        elif name == "augment":  # a recipe of version 1 lacks it, which is the same as zeros
            yield from ((change, rate) for change, rate in value.items() if rate)
        elif isinstance(value, Mapping):
            yield from _flattened(value)
        else:
            yield name, value
