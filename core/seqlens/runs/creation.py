"""Creating a run's folder from a user's choices, ready to be trained."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seqlens.architecture import family_of
from seqlens.corpora.catalogue import CHATBOT
from seqlens.corpora.tasks import TASKS
from seqlens.errors import SeqlensError
from seqlens.runs.locks import GATE, LOCK, occupied
from seqlens.runs.privacy import is_private
from seqlens.runs.run import MIXED_PAIRS, PAIRS, Run, Setup
from seqlens.runs.training_corpus import TrainingCorpus, with_recipe
from seqlens.storage import shipped_folder, write_bytes
from seqlens.training.recipe import (
    CHATBOT_DEFAULTS,
    PARENT,
    RECIPE,
    DeviceName,
    Recipe,
    defaults_for,
    for_transformer,
    merged,
    save_recipe,
)

# Marks a folder as ours until its run exists. The lock files cannot: on Windows they are removed.
_BEGUN = ".seqlens.begun"
_MANY_PAIRS = 20_000  # a smaller corpus trains in a few minutes at any precision


def corpus_defaults(
    corpus: TrainingCorpus, parent: str | None = None, family: str = "recurrent"
) -> dict[str, Any]:
    """The settings that suit this corpus and family, and a parent if there is one."""
    defaults = defaults_for(len(corpus.splits.train), _task(corpus))
    if corpus.origin.name == CHATBOT and not corpus.origin.sha256:
        defaults |= CHATBOT_DEFAULTS
    if family == "transformer":
        defaults = for_transformer(defaults)
    if len(corpus.splits.train) >= _MANY_PAIRS and not _task(corpus):
        from seqlens.training.devices import bfloat16_pays  # needs torch

        defaults |= {"precision": "bfloat16"} if bfloat16_pays() else {}
    if parent:
        from seqlens.training.fine_tuning import parent_defaults  # needs torch

        defaults |= parent_defaults(parent, len(corpus.splits.train))
    return {"corpus": [corpus.origin.name], "byte_fallback": True, **defaults}


def _task(corpus: TrainingCorpus) -> str | None:
    origin = corpus.origin
    return origin.name if origin.name in TASKS and not origin.sha256 else None


def complete_recipe(choices: Mapping[str, Any], corpus: TrainingCorpus) -> Recipe:
    """The user's choices, with the corpus's defaults for the rest."""
    parent = choices.get("init_from")
    family = family_of(choices.get("architecture"))
    defaults = corpus_defaults(corpus, parent if isinstance(parent, str) else None, family)
    recipe = Recipe(**merged(defaults, choices))
    if recipe.init_from:
        from seqlens.training.fine_tuning import check_parent

        check_parent(recipe, corpus.splits)
    return recipe


def check_free(folder: Path) -> None:
    """Refuse a folder that holds anything but the remains of a creation that was cut short."""
    if not folder.exists():
        return
    if Run(folder).exists():
        raise SeqlensError(f"{folder} already holds a run. Use --resume, or another --out.")
    if not folder.is_dir():
        raise SeqlensError(f"{folder} is a file. A run needs a new or empty folder.")
    names = {path.name for path in folder.iterdir()} - {GATE, LOCK, _BEGUN, ".DS_Store"}
    if (folder / _BEGUN).exists():
        remains = {RECIPE, PAIRS, PARENT, *MIXED_PAIRS}
        names = {name for name in names - remains if not name.endswith(".tmp")}
    if names:
        raise SeqlensError(f"{folder} is not empty. A run needs a new or empty folder.")


@contextmanager
def created(
    folder: Path,
    recipe: Recipe,
    corpus: TrainingCorpus,
    threads: int | None = None,
    device: DeviceName | None = None,
) -> Iterator[Run]:
    """A new run, with its lock held. run.json comes last: a folder that has it can be resumed."""
    check_free(folder)
    if len(corpus.mixed) != len(recipe.mix):
        corpus = with_recipe(corpus, recipe)
    folder.mkdir(parents=True, exist_ok=True)
    with occupied(folder):
        check_free(folder)  # another process may have been quicker
        (folder / _BEGUN).touch()
        for part, file in zip((corpus, *corpus.mixed), (PAIRS, *MIXED_PAIRS), strict=False):
            if part.copy is not None:
                write_bytes(folder / file, part.copy)
        private = bool(recipe.init_from and _adopt_parent(recipe.init_from, folder))
        save_recipe(recipe, folder)
        run = Run(folder)
        mixed = tuple(part.origin for part in corpus.mixed)
        setup = Setup(origin=corpus.origin, mixed=mixed, created=time.time(), threads=threads)
        run.save_setup(
            setup.replace(device=device or "auto", tidies=not _task(corpus), private=private)
        )
        (folder / _BEGUN).unlink()
        yield run


def _adopt_parent(name: str, folder: Path) -> bool:
    """Copy the parent into the run's folder. Gives whether it is private."""
    from seqlens.training.fine_tuning import copy_parent  # needs torch

    source = copy_parent(name, folder).resolve()
    return not source.is_relative_to(shipped_folder().resolve()) and is_private(Run(source))
