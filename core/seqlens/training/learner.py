"""The updates of a model's weights. The trainer sees to files, validation and stopping."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, distributed, nn

from seqlens.errors import SeqlensError
from seqlens.model.trained import TrainedModel
from seqlens.networks.tokens import flip_coins
from seqlens.text.subwords import PAD
from seqlens.training.batches import Batch, EncodedPairs, Indices
from seqlens.training.objective import Objective
from seqlens.training.optimizers import make_optimizer
from seqlens.training.recipe import Recipe
from seqlens.training.sampled_softmax import draw_sample
from seqlens.training.schedules import Position, learning_rate_factor

_DIVERGED = 20  # times the loss of a uniform guess


@dataclass
class Counters:
    """How far training has come. With the weights and moments, it is all that resuming needs.

    Random numbers are seeded afresh from the epoch and the update, so they have no state to keep.
    """

    update: int = 0
    epoch: int = 0
    batch: int = 0  # within the epoch
    tokens: int = 0  # target tokens trained on
    seconds: float = 0.0  # spent on updates


class Learner:
    """A model with its optimiser and batches."""

    def __init__(
        self,
        recipe: Recipe,
        model: TrainedModel,
        pairs: EncodedPairs,
        device: torch.device,
        draw: Callable[[int], EncodedPairs] | None = None,
    ) -> None:
        """`draw` gives the pairs of an epoch, where they are not always `pairs`."""
        self.recipe, self.model, self.pairs, self.draw = recipe, model, pairs, draw
        self.counters = Counters()
        self.network = model.twin.to(device)
        self.optimizer = make_optimizer(self.network, recipe)
        self.objective: nn.Module = Objective(
            self.network, recipe.label_smoothing, getattr(torch, recipe.precision)
        )
        self.rank, self.processes = 0, 1
        if distributed.is_available() and distributed.is_initialized():
            self.rank, self.processes = distributed.get_rank(), distributed.get_world_size()
            self.objective = nn.parallel.DistributedDataParallel(self.objective)
        self._epoch: tuple[int, EncodedPairs, list[Indices]] | None = None

    @property
    def position(self) -> Position:
        done, budget = self.counters, self.recipe.budget
        epoch = done.epoch + done.batch / len(self._current_epoch()[1])
        if budget.minutes:
            fraction = done.seconds / 60 / budget.minutes
        else:
            fraction = (
                done.update / budget.updates if budget.updates else epoch / (budget.epochs or 1)
            )
        return Position(done.update, epoch, min(1.0, fraction))

    @property
    def epsilon(self) -> float:
        return self.recipe.teacher_forcing.epsilon(self.position)

    @property
    def dropout(self) -> float:
        """The dropout rate now. It rises from 0, since pairs seen once cannot be overfitted."""
        ramp = self.recipe.dropout_ramp
        return self.recipe.dropout * (min(1.0, self.position.epoch / ramp) if ramp else 1)

    def update(self) -> tuple[float, int]:
        """Train on the next batch. Returns its summed plain loss and its count of tokens."""
        started = time.perf_counter()
        pairs, plan = self._current_epoch()
        batch = pairs.batch(plan[self.counters.batch])
        tokens = int((batch.target != PAD).sum())
        loss = self._backward(batch, tokens)
        norm = nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        loss = _nan_unless_finite(loss, norm)
        loss_sum, seconds = self._sum_over_processes(loss, time.perf_counter() - started)
        self.check_loss(loss_sum / tokens, self.counters.update + 1)
        for group in self.optimizer.param_groups:
            group["lr"] = self.recipe.learning_rate * learning_rate_factor(self.position.fraction)
        self.optimizer.step()
        # Processes must agree on the clock, or a budget in minutes would end them apart.
        self._count(tokens, seconds if self.processes > 1 else time.perf_counter() - started)
        return loss_sum, tokens

    def check_loss(self, loss: float, update: int) -> None:
        if not loss < _DIVERGED * math.log(len(self.model.target)):  # also NaN
            raise SeqlensError(
                f"The loss diverged at update {update}. "
                f"Train again with a learning rate below {self.recipe.learning_rate:g}."
            )

    def _backward(self, batch: Batch, tokens: int) -> Tensor:
        """Gradients of the mean loss a token. Each process takes its share of the batch's rows."""
        self._seed(0)
        forced = flip_coins(batch.target, self.epsilon)
        is_sampled = self.position.fraction < self.recipe.sampled_softmax
        sample = draw_sample(batch.target, self._piece_counts) if is_sampled else None
        if self.rank:
            self._seed(self.rank)  # the same coins everywhere, but each its own dropout
        has_share = self.rank < len(forced)  # if not, it still has to join in the reduction
        rows = slice(self.rank if has_share else 0, None, self.processes)
        self.network.train()
        self.network.set_dropout(self.dropout)
        self.optimizer.zero_grad()
        own = Batch(batch.source[rows], batch.target[rows])
        loss, plain = self.objective(own, forced[rows], sample)
        (loss * (has_share * self.processes / tokens)).backward()
        share: Tensor = plain * has_share
        return share

    @cached_property
    def _piece_counts(self) -> Tensor:
        counts = np.bincount(self.pairs.target.ids, minlength=len(self.model.target))
        return torch.from_numpy(counts)

    def _seed(self, stream: int) -> None:
        entropy = np.random.SeedSequence([self.recipe.seed, self.counters.update, stream])
        seed, device = int(entropy.generate_state(1)[0]), self.network.device
        torch.default_generator.manual_seed(seed)
        if device.type != "cpu":
            torch.get_device_module(device).manual_seed(seed)

    def _sum_over_processes(self, loss: Tensor, seconds: float) -> tuple[float, float]:
        """The loss of the whole batch, and the processes' mean time for it."""
        if self.processes == 1:
            return loss.item(), seconds
        shared = torch.stack([loss, loss.new_tensor(seconds / self.processes)])
        distributed.all_reduce(shared)
        return shared[0].item(), shared[1].item()

    def _count(self, tokens: int, seconds: float) -> None:
        done, batches = self.counters, len(self._current_epoch()[1])
        done.update += 1
        done.tokens += tokens
        done.seconds += seconds
        done.epoch, done.batch = divmod(done.epoch * batches + done.batch + 1, batches)

    def _current_epoch(self) -> tuple[EncodedPairs, list[Indices]]:
        number = self.counters.epoch
        if self._epoch is None or self._epoch[0] != number:
            rng = np.random.default_rng([self.recipe.seed, number])
            pairs = self.draw(number) if self.draw else self.pairs
            if rate := self.recipe.subword_dropout:
                pairs = EncodedPairs(
                    pairs.source.split_up(self.model.source, rate, rng),
                    pairs.target.split_up(self.model.target, rate, rng),
                )
            self._epoch = number, pairs, pairs.plan(self.recipe.batch_tokens, rng)
        return self._epoch[1:]


def _nan_unless_finite(loss: Tensor, gradient_norm: Tensor) -> Tensor:
    """The loss, or NaN if the gradient is not finite, so that one check catches both."""
    return torch.where(gradient_norm.isfinite(), loss, torch.nan)
