"""A user's run beside a study's: its log, and on request the same tests as theirs."""

from contextlib import suppress
from pathlib import Path

from seqlens.errors import SeqlensError
from seqlens.metrics.study import FORMAT_VERSION, Results, Run
from seqlens.metrics.study_results import measure
from seqlens.model.checkpoint import WEIGHTS, Model, load_model, read_versioned
from seqlens.search.translator import Translator
from seqlens.storage import write_json
from seqlens.training import runs
from seqlens.training.material import stored_splits
from seqlens.training.study import read_run

_RESULTS = "study-results.json"


def guest_run(folder: Path, model: Model) -> Run:
    """It has results only if they are of its present weights."""
    run = read_run(folder.name, folder, model)
    if not run.curves["update"]:
        raise SeqlensError(f"The run {folder.name} has logged nothing yet.")
    with suppress(SeqlensError):
        stored = read_versioned(folder / _RESULTS, FORMAT_VERSION)
        if stored.pop("weights", None) == _weights_stamp(folder):
            return run.replace(results=Results(**stored))
    return run


def measure_guest(folder: Path) -> None:
    """On the test split of its own corpus."""
    stamp = _weights_stamp(folder)  # first: a run at work may save new weights meanwhile
    examples = stored_splits(runs.Run(folder)).examples("test")
    results = measure(Translator(load_model(folder)), examples)
    stored = {"format_version": FORMAT_VERSION, "weights": stamp, **results.model_dump()}
    write_json(folder / _RESULTS, stored, indent=None)


def _weights_stamp(folder: Path) -> list[int]:
    stat = (folder / WEIGHTS).stat()
    return [stat.st_mtime_ns, stat.st_size]
