"""The training loop: updates, validations and checkpoints, from the start or from a checkpoint."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from seqlens.corpora.augmentation import Augment
from seqlens.corpora.mixtures import Part, harmonise
from seqlens.corpora.splits import Splits
from seqlens.model.folders import save_model, save_weights
from seqlens.training import store
from seqlens.training.epochs import Mixture
from seqlens.training.fine_tuning import load_parent
from seqlens.training.inheritance import extends
from seqlens.training.learner import Learner
from seqlens.training.prefetch import prefetched, spare_workers
from seqlens.training.preparation import count_words, learn_tidying, prepare
from seqlens.training.recipe import Recipe
from seqlens.training.schedules import Position
from seqlens.training.store import Measurement
from seqlens.training.validation import Validation

_CHECKPOINT_SECONDS = 60


class Progress(NamedTuple):
    """The state of a run after one update."""

    position: Position
    loss: float  # of the last batch
    epsilon: float
    tokens_per_second: float
    seconds: float  # spent on updates


class Trainer:
    """A learner, with validation and checkpoints in a folder."""

    def __init__(
        self,
        recipe: Recipe,
        splits: Splits,
        folder: Path,
        device: torch.device,
        corpus_name: str,
        examples: tuple[str, ...] = (),
        mixed: Sequence[Part] = (),
        tidies: bool = False,
    ) -> None:
        self.recipe, self.folder = recipe, folder
        parts = harmonise([Part(corpus_name, splits), *mixed])
        whole = replace(splits, train=[pair for part in parts for pair in part.splits.train])
        parent = load_parent(recipe, folder)
        model, pairs = prepare(recipe, whole, corpus_name, parent, parts)
        # A parent that read another script knows nothing about these sources' words.
        reader = parent if parent and extends(model.source, parent.source) else None
        tidying = learn_tidying(parts, reader) if tidies else None
        data, counts = model.data.replace(examples=examples), count_words(whole, reader)
        self.model = replace(model, data=data, tidying=tidying, counts=counts)
        self.unwritable = sum(not model.target.spells(t) for _, t in whole.train) if parent else 0
        self.too_long = len(whole.train) - len(pairs) - self.unwritable
        varies = mixed or recipe.augment != Augment()
        mixture = Mixture(recipe, parts, model.source, model.target) if varies else None
        draw = prefetched(mixture.encoded, spare_workers(device)) if mixture else None
        self.learner = Learner(recipe, self.model, pairs, device, draw)
        self.validation = Validation(self.model, splits, recipe.max_length)
        validations = [(p.name, Validation(model, p.splits, recipe.max_length)) for p in parts[1:]]
        self._mixed_validations = [(name, v) for name, v in validations if v.held_out]
        self.log = store.restore_state(self.learner, folder)
        self._saved_at = time.monotonic()

    def run(self) -> Iterator[Progress]:
        """Train to the end of the budget, yielding after each update.

        To stop early, leave the loop and call `checkpoint`.
        """
        learner = self.learner
        if not self.log.measurements:
            self._validate()
        while learner.position.fraction < 1:
            loss, tokens = learner.update()
            self.log.loss += loss
            self.log.tokens += tokens
            if self._validation_is_due():
                self._validate()
            elif time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
                self.checkpoint()
            done = learner.counters
            speed = done.tokens / done.seconds
            yield Progress(learner.position, loss / tokens, learner.epsilon, speed, done.seconds)

    def checkpoint(self) -> None:
        """Save everything. The resume state goes last: what a kill leaves is written again."""
        if self.learner.rank == 0:
            save_model(self.model, self.folder)
            store.save_measurements(self.log.measurements, self.folder)
            store.save_state(self.learner, self.log, self.folder)
        self._saved_at = time.monotonic()

    def _validation_is_due(self) -> bool:
        """Whether to validate now. It is oftener early on, when the model changes fastest."""

        def count(fraction: float) -> int:
            return int(self.recipe.validations * fraction ** (2 / 3))

        return count(self.learner.position.fraction) > count(self.log.measurements[-1].fraction)

    def _validate(self) -> None:
        learner, log = self.learner, self.log
        # The last update may have wrecked the weights, which must not replace a good checkpoint.
        losses = self.validation.losses()
        learner.check_loss(losses["forced_loss"], learner.counters.update)
        results: dict[str, Any] = losses | self.validation.scores()
        measurement = Measurement(
            **learner.position._asdict(),
            seconds=learner.counters.seconds,
            tokens=learner.counters.tokens,
            epsilon=learner.epsilon,
            train_loss=log.loss / log.tokens if log.tokens else None,
            mixed=tuple(
                store.Result(corpus=name, **validation.losses(), **validation.scores())
                for name, validation in self._mixed_validations
            ),
            **results,
        )
        self.log = store.Log([*log.measurements, measurement])
        if learner.rank == 0:
            path = store.snapshot_path(self.folder, measurement.update)
            path.parent.mkdir(parents=True, exist_ok=True)
            save_weights(self.model, path, half=True)
        self.checkpoint()
