"""A user's run beside a study's: its log, and on request the same tests as theirs."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from seqlens.errors import SeqlensError
from seqlens.model.checkpoint import WEIGHTS
from seqlens.model.loaders import load_model
from seqlens.model.trained import TrainedModel
from seqlens.runs.run import Run
from seqlens.runs.training_corpus import stored_splits
from seqlens.search.translator import Translator
from seqlens.storage import read_stored, write_json
from seqlens.study.measurements import FORMAT_VERSION, MeasuredRun, Results
from seqlens.study.measuring import measure
from seqlens.study.runner import read_run

_RESULTS = "study-results.json"


def user_run(folder: Path, model: TrainedModel) -> MeasuredRun:
    """A user's run in a study's form. It has results only if they are of its present weights."""
    run = read_run(folder.name, folder, model)
    if not run.curves["update"]:
        raise SeqlensError(f"The run {folder.name} has logged nothing yet.")

    def current(stored: dict[str, Any]) -> Results | None:
        return Results(**stored) if stored.pop("weights", None) == _weights_stamp(folder) else None

    with suppress(SeqlensError):
        return run.replace(results=read_stored(folder / _RESULTS, FORMAT_VERSION, current))
    return run


def measure_user_run(folder: Path) -> None:
    """Measure a user's run on the test split of its own corpus, and store the results."""
    stamp = _weights_stamp(folder)  # first: a run at work may save new weights meanwhile
    examples = stored_splits(Run(folder)).examples("test")
    results = measure(Translator(load_model(folder)), examples)
    stored = {"format_version": FORMAT_VERSION, "weights": stamp, **results.model_dump()}
    write_json(folder / _RESULTS, stored, indent=None)


def _weights_stamp(folder: Path) -> list[int]:
    stat = (folder / WEIGHTS).stat()
    return [stat.st_mtime_ns, stat.st_size]
