"""What Start does: new runs in the user's library, queued in order."""

import shutil
from collections.abc import Mapping
from contextlib import suppress

from seqlens.errors import SeqlensError
from seqlens.storage import runs_folder
from seqlens.training.background import launch, spare_threads
from seqlens.training.creation import created
from seqlens.training.library import free_name, library_lock, list_runs
from seqlens.training.material import Material, check_trainable
from seqlens.training.recipe import Recipe
from seqlens.training.runs import DeviceName, Run
from seqlens.training.store import load_recipe


def start_runs(
    recipes: Mapping[str, Recipe], material: Material, device: DeviceName = "cpu"
) -> list[Run]:
    """A run for each recipe, named after its key.

    Where the same run is already queued or at work, that one is given: so a double click, or
    Start in a second tab, makes one run.
    """
    for recipe in recipes.values():
        check_trainable(recipe, material.splits)
    with library_lock():
        return [
            _active_twin(recipe, material) or _start(name, recipe, material, device)
            for name, recipe in recipes.items()
        ]


def _active_twin(recipe: Recipe, material: Material) -> Run | None:
    for run in list_runs():
        with suppress(SeqlensError):  # a damaged run is nobody's twin
            same = run.setup().origin == material.origin and load_recipe(run.folder) == recipe
            if same and run.status().active and not run.stop_requested():
                return run
    return None


def _start(wish: str, recipe: Recipe, material: Material, device: DeviceName) -> Run:
    folder = runs_folder() / free_name(wish)
    try:
        with created(folder, recipe, material, spare_threads(), device) as run:
            launch(run)
    except OSError:
        if not Run(folder).exists():  # it would never be listed, and so never be deleted
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return run
