"""Loading a model of any family. config.json names it, as `architecture.family`."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.checkpoint import CONFIG, FORMAT_VERSION
from seqlens.model.config import PRETRAINED, is_outside
from seqlens.model.folders import load_trained
from seqlens.model.pretrained import added_models, hub
from seqlens.model.pretrained.library import require_library
from seqlens.model.pretrained.names import PretrainedName
from seqlens.model.protocols import TranslationModel
from seqlens.model.registry import find_model
from seqlens.model.wrapped.python_files import is_python, open_python
from seqlens.storage import read_json, read_stored

Loader = Callable[[Path, Path | None], TranslationModel]


def open_model(name: str | Path) -> TranslationModel:
    """A model by its name or its folder.

    Only the user may choose the name: that of an outside model asks for its download, and
    py:FILE:NAME runs the file.
    """
    if not isinstance(name, str | PathLike):
        raise SeqlensError(
            f"seqlens.load takes a name or a folder, not a {type(name).__name__}. For a model of "
            "your own, use seqlens.wrap(model, source_vocabulary, target_vocabulary)."
        )
    if is_python(name):
        return open_python(str(name))
    if is_outside(name):
        return open_pretrained(str(name), may_download=True)
    return load_model(find_model(name))


def open_pretrained(name: str, *, may_download: bool = False) -> TranslationModel:
    parsed = PretrainedName.parse(name)
    require_library()
    if may_download and not hub.local_folder(parsed):
        hub.download_aloud(parsed)
    if not (folder := hub.local_folder(parsed)):
        raise DamagedError(f"{parsed.place} is no longer on this computer. Add it again.")
    from seqlens.model.pretrained.model import load_pretrained

    return load_pretrained(parsed, folder)


LOADERS: dict[str, Loader] = {
    "recurrent": load_trained,
    "transformer": load_trained,
    "pretrained": lambda folder, _: open_pretrained(added_models.name_in(folder)),
}


def load_model(folder: Path, weights: Path | None = None) -> TranslationModel:
    """The model in `folder`, ready to decode. `weights` names a snapshot to use instead."""
    if "model_type" in read_json(folder / CONFIG):
        raise DamagedError(f"{folder} holds a Hugging Face model. Name it {PRETRAINED}{folder}")
    family = read_stored(folder / CONFIG, FORMAT_VERSION, _family)
    if family not in LOADERS:
        raise DamagedError(f"{folder} holds a {family} model, which needs a newer seqlens.")
    return LOADERS[family](folder, weights)


def _family(config: dict[str, Any]) -> str:
    return str(config["architecture"].get("family", "recurrent"))
