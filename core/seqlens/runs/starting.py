"""Starting new runs in the user's library, and queueing them in order."""

import shutil
from collections.abc import Mapping
from contextlib import suppress

from seqlens.errors import SeqlensError
from seqlens.runs.creation import created
from seqlens.runs.library import free_name, library_lock, list_runs
from seqlens.runs.queue import launch, spare_threads
from seqlens.runs.run import Run
from seqlens.runs.training_corpus import TrainingCorpus, check_trainable
from seqlens.storage import runs_folder
from seqlens.training.recipe import DeviceName, Recipe
from seqlens.training.store import load_recipe


def start_runs(
    recipes: Mapping[str, Recipe], corpus: TrainingCorpus, device: DeviceName = "cpu"
) -> list[Run]:
    """A run for each recipe, named after its key.

    Where the same run is already queued or at work, that one is given: so a double click, or
    Start in a second tab, makes one run.
    """
    for recipe in recipes.values():
        check_trainable(recipe, corpus.splits)
    with library_lock():
        return [
            _active_duplicate(recipe, corpus) or _start(name, recipe, corpus, device)
            for name, recipe in recipes.items()
        ]


def _active_duplicate(recipe: Recipe, corpus: TrainingCorpus) -> Run | None:
    for run in list_runs():
        with suppress(SeqlensError):  # a damaged run duplicates nothing
            same = run.setup().origin == corpus.origin and load_recipe(run.folder) == recipe
            if same and run.status().active and not run.stop_requested():
                return run
    return None


def _start(name: str, recipe: Recipe, corpus: TrainingCorpus, device: DeviceName) -> Run:
    folder = runs_folder() / free_name(name)
    try:
        with created(folder, recipe, corpus, spare_threads(), device) as run:
            launch(run)
    except OSError:
        if not Run(folder).exists():  # it would never be listed, and so never be deleted
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return run
