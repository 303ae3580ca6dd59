"""From a user's choices to a run's folder, ready to be trained."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seqlens.errors import SeqlensError
from seqlens.storage import write_bytes
from seqlens.text.tasks import TASKS
from seqlens.training.locks import GATE, LOCK, occupied
from seqlens.training.material import Material
from seqlens.training.recipe import RECIPE, Recipe, defaults_for, merged, save_recipe
from seqlens.training.runs import PAIRS, DeviceName, Run, Setup


def material_defaults(material: Material) -> dict[str, Any]:
    origin = material.origin
    task = origin.name if origin.name in TASKS and not origin.sha256 else None
    return {"corpus": [origin.name], **defaults_for(len(material.splits.train), task)}


def complete_recipe(choices: Mapping[str, Any], material: Material) -> Recipe:
    return Recipe(**merged(material_defaults(material), choices))


def check_free(folder: Path) -> None:
    """Refuse a folder that holds anything but the remains of a creation that was cut short."""
    if not folder.exists():
        return
    if Run(folder).exists():
        raise SeqlensError(f"{folder} already holds a run. Use --resume, or another --out.")
    if not folder.is_dir():
        raise SeqlensError(f"{folder} is a file. A run needs a new or empty folder.")
    names = {path.name for path in folder.iterdir()} - {GATE, LOCK, ".DS_Store"}
    if (folder / GATE).exists():
        names = {name for name in names - {RECIPE, PAIRS} if not name.endswith(".tmp")}
    if names:
        raise SeqlensError(f"{folder} is not empty. A run needs a new or empty folder.")


@contextmanager
def created(
    folder: Path,
    recipe: Recipe,
    material: Material,
    threads: int | None = None,
    device: DeviceName | None = None,
) -> Iterator[Run]:
    """A new run, with its lock held. run.json comes last: a folder that has it can be resumed."""
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with occupied(folder):
        check_free(folder)  # another process may have been quicker
        if material.copy is not None:
            write_bytes(folder / PAIRS, material.copy)
        save_recipe(recipe, folder)
        run = Run(folder)
        setup = Setup(origin=material.origin, created=time.time(), threads=threads)
        run.save_setup(setup.replace(device=device or "auto"))
        yield run
