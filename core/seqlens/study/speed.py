"""What each setting costs to train on a CPU. The runs' own clocks may have been anywhere."""

import platform
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import torch

from seqlens.corpora.sources import open_splits
from seqlens.corpora.splits import Splits
from seqlens.model.folders import load_trained
from seqlens.model.trained import TrainedModel
from seqlens.study.measurements import MeasuredRun, Study, load_study, save_study
from seqlens.threads import using_torch_threads
from seqlens.training.batches import EncodedPairs
from seqlens.training.learner import Learner
from seqlens.training.recipe import Recipe
from seqlens.training.schedules import Position, TeacherForcing

_UPDATES = 24
_WARM_UP = 2
_PAIRS = 20_000


def time_study(folder: Path, report: Callable[[str], None] = lambda _: None) -> Study:
    """Time every setting of the study that is published in `folder`, and store the speeds there."""
    study, splits, speeds = load_study(folder), cache(open_splits), {}
    for setting, (run, *_) in study.runs().items():
        report(f"Timing {setting}")
        model = load_trained(folder / setting)
        speeds[setting] = round(training_speed(run, model, splits(tuple(run.recipe["corpus"]))))
    study = study.replace(speeds=speeds, timed_on=processor_name(torch.device("cpu")))
    save_study(study, folder)
    return study


def training_speed(run: MeasuredRun, model: TrainedModel, splits: Splits) -> float:
    """Target tokens a second on one thread. It trains `model` a little further.

    Every setting gets the same batches, with ε taken at even steps along its schedule.
    """
    recipe = Recipe(**run.recipe)
    updates, epochs = (run.curves[name][-1] or 0 for name in ("update", "epoch"))
    sample = splits.train[:: len(splits.train) // _PAIRS + 1]
    pairs = EncodedPairs.encode(sample, model.source, model.target).up_to(recipe.max_length)
    model.twin.requires_grad_(True)
    learner = Learner(recipe, model, pairs, torch.device("cpu"))

    def update(fraction: float) -> int:
        position = Position(round(fraction * updates), fraction * epochs, fraction)
        epsilon = recipe.teacher_forcing.epsilon(position)
        fixed = TeacherForcing(schedule="constant", constant=epsilon)
        learner.recipe = recipe.replace(teacher_forcing=fixed)
        return learner.update()[1]

    with using_torch_threads(1):
        for _ in range(_WARM_UP):
            update(1)
        started = time.process_time()  # leaves out the time that other programs take
        tokens = sum(update((i + 0.5) / _UPDATES) for i in range(_UPDATES))
        return tokens / max(time.process_time() - started, 1e-3)


def processor_name(device: torch.device) -> str:
    if device.type != "cpu":
        return f"{torch.cuda.get_device_name(device) if device.type == 'cuda' else 'Apple'} GPU"
    name = platform.processor() or platform.machine()
    with suppress(OSError):  # Linux gives a useful name only here
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text("utf-8")):
            name = found[1]
    return f"{name} CPU"
