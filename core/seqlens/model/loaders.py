"""Loading a model of any family. config.json names it, as `architecture.family`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from seqlens.errors import DamagedError
from seqlens.model.checkpoint import CONFIG, FORMAT_VERSION
from seqlens.model.protocols import TranslationModel
from seqlens.model.recurrent.model import load_recurrent
from seqlens.storage import read_stored

Loader = Callable[[Path, Path | None], TranslationModel]

LOADERS: dict[str, Loader] = {"recurrent": load_recurrent}


def load_model(folder: Path, weights: Path | None = None) -> TranslationModel:
    """The model in `folder`, ready to decode. `weights` names a snapshot to use instead."""
    family = read_stored(folder / CONFIG, FORMAT_VERSION, _family)
    if family not in LOADERS:
        raise DamagedError(f"{folder} holds a {family} model, which needs a newer seqlens.")
    return LOADERS[family](folder, weights)


def _family(config: dict[str, Any]) -> str:
    return str(config["architecture"].get("family", "recurrent"))
