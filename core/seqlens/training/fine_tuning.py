"""Fine-tuning: a run that goes on from a trained model, its parent."""

from pathlib import Path
from typing import Any

from seqlens.corpora.splits import Splits
from seqlens.errors import SeqlensError
from seqlens.model.config import is_outside
from seqlens.model.folders import load_trained, load_vocabularies, read_config, save_model
from seqlens.model.registry import find_model
from seqlens.model.trained import TrainedModel
from seqlens.model.wrapped.python_files import is_python
from seqlens.training.recipe import PARENT, Recipe

_SAMPLE = 1000  # pairs


def parent_defaults(name: str, pair_count: int) -> dict[str, Any]:
    """The parent's shape, and training that is brief and gentle enough to keep what it knows."""
    if is_outside(name) or is_python(name):
        raise SeqlensError(f"A run can go on only from a model that seqlens trained, not {name}.")
    folder = find_model(name)
    architecture, _ = read_config(folder)
    return {
        "init_from": name,
        "architecture": architecture.model_dump(),
        "vocabulary": max(vocabulary.size for vocabulary in load_vocabularies(folder)),
        "budget": {"epochs": min(8, max(1, round(100_000 / max(1, pair_count))))},
        "learning_rate": 1e-3,
        "dropout": 0.1,
        "dropout_ramp": 0.0,
        "subword_dropout": 0.0,
    }


def check_parent(recipe: Recipe, splits: Splits) -> None:
    """Refuse a parent that does not fit the recipe's architecture or the corpus."""
    name = recipe.init_from or ""
    parent = load_trained(find_model(name))
    for setting, value in parent.architecture:
        if getattr(recipe.architecture, setting) != value:
            raise SeqlensError(
                f"A run that goes on from {name} keeps its architecture, so {setting} must be "
                f"{value}, not {getattr(recipe.architecture, setting)}."
            )
    own, given = parent.data.languages, splits.languages
    if all((*own, *given)) and own == given[::-1] != given:
        raise SeqlensError(
            f"{name} translates {' to '.join(own)}, but the corpus is {' to '.join(given)}. "
            "Swap source and target."
        )
    size = max(parent.source.size, parent.target.size)
    if recipe.vocabulary < size:
        raise SeqlensError(
            f"{name} has {size:,} pieces. A run from it can grow its vocabulary, but not shrink "
            f"it to {recipe.vocabulary:,}."
        )
    sample = splits.train[:: len(splits.train) // _SAMPLE + 1]
    writable = sum(parent.target.has_pieces_for(target) for _, target in sample)
    if recipe.vocabulary == size and 2 * writable < len(sample):
        raise SeqlensError(
            f"{name} cannot write most of this corpus's targets: they have characters that its "
            "vocabulary lacks. Swap the sides, go on from another model, or give a vocabulary "
            f"of more than {size:,} pieces."
        )


def copy_parent(name: str, run_folder: Path) -> Path:
    """Copy the parent into the run, so that it resumes when the original has changed or gone.

    Gives the original's folder.
    """
    original = find_model(name)
    save_model(load_trained(original), run_folder / PARENT)
    return original


def load_parent(recipe: Recipe, run_folder: Path) -> TrainedModel | None:
    return load_trained(run_folder / PARENT) if recipe.init_from else None
