"""Finding models: the shipped ones, the user's runs, outside models and any folder."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from seqlens.errors import SeqlensError
from seqlens.model.checkpoint import CONFIG, WEIGHTS
from seqlens.model.config import DEFAULT_MODEL, is_outside
from seqlens.model.pretrained import added_models
from seqlens.model.pretrained.names import PretrainedName
from seqlens.model.wrapped import python_files
from seqlens.storage import runs_folder, shipped_folder


class Listing(NamedTuple):
    """A model that can be loaded by name."""

    name: str
    folder: Path  # for a "python" model, its file
    kind: str  # "shipped", "study", "trained", "outside" or "python"


# Whether a folder among the user's runs is listed. The app hides private ones from its visitors.
is_listed: Callable[[Path], bool] = Path.is_dir


def list_models() -> list[Listing]:
    """Every model by name, the default first. Nothing is loaded, so damaged ones are listed."""
    places = [
        ("shipped", "", _models_in(shipped_folder())),
        ("trained", "", list(filter(is_listed, _models_in(runs_folder())))),
        ("study", "study/", _models_in(shipped_folder() / "study")),
    ]
    listings: dict[str, Listing] = {}
    for kind, prefix, folders in places:
        for folder in folders:
            name = prefix + folder.name
            name = f"runs/{name}" if name in listings else name  # a run named like a shipped model
            listings[name] = Listing(name, folder, kind)
    outside = (Listing(name, folder, "outside") for name, folder in added_models.added().items())
    named = (Listing(n, python_files.parse(n)[0], "python") for n in python_files.offered())
    every = [*named, *listings.values(), *outside]
    return sorted(every, key=lambda m: (m.name != DEFAULT_MODEL, m.kind == "study"))


def find_model(name: str | Path) -> Path:
    """The folder of a shipped name, a run's name or a path."""
    folders = {listing.name: listing.folder for listing in list_models()}
    if isinstance(name, str) and name in folders:
        return folders[name]
    if python_files.is_python(name):
        return python_files.parse(str(name))[0]
    if is_outside(name):
        return added_models.folder_of(PretrainedName.parse(str(name)))
    path = Path(name).expanduser()
    if _holds_model(path):
        return path
    if path.is_dir():
        raise SeqlensError(f"{path} holds no model: it has no {CONFIG}.")
    raise SeqlensError(f"No model is named {name}. `seqlens models` lists those there are.")


def _models_in(place: Path) -> list[Path]:
    return list(filter(_holds_model, sorted(place.glob("[!.]*"))))


def _holds_model(folder: Path) -> bool:
    return (folder / CONFIG).is_file() or (folder / WEIGHTS).is_file()
