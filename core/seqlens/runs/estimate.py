"""How long a run will take, from a few of its updates timed on this machine's CPU."""

import threading
import time
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch

from seqlens.architecture import RecurrentArchitecture, Shape, count_parameters
from seqlens.corpora.corpus import Pair
from seqlens.corpora.splits import Splits
from seqlens.threads import using_torch_threads
from seqlens.training.learner import Counters, Learner
from seqlens.training.preparation import prepare
from seqlens.training.recipe import Budget, Recipe
from seqlens.training.schedules import TeacherForcing
from seqlens.training.validation import MAX_SENTENCES

_SAMPLE = 3000  # pairs
_TIMED_UPDATES = 3
_VALIDATION_COST = 2.5  # of a token, against one trained on: it is decoded three times
_START_SECONDS = 5.0
_SECONDS_A_PAIR = 1e-4  # reading, splitting, encoding and learning to tidy
_ONE_AT_A_TIME = threading.Lock()


class TimeEstimate(NamedTuple):
    """How long a run will be."""

    seconds: float
    updates: float
    epochs: float


class _Speed(NamedTuple):
    tokens_per_second: float
    tokens_per_pair: float


def estimate(recipe: Recipe, splits: Splits, threads: int) -> TimeEstimate:
    """How long the recipe will train on this machine's CPU."""
    small = _affordable(recipe)
    sample = tuple(splits.train[:: len(splits.train) // _SAMPLE + 1])
    with _ONE_AT_A_TIME:
        speed = _measure(small, sample, threads)
    rate = speed.tokens_per_second * _size(small.architecture, small.vocabulary)
    rate /= _size(recipe.architecture, recipe.vocabulary)
    epoch = speed.tokens_per_pair * len(splits.train)
    batch, budget = min(recipe.batch_tokens, epoch), recipe.budget
    batch = max(batch, speed.tokens_per_pair)
    tokens = (budget.updates or 0) * batch + (budget.epochs or 0) * epoch
    tokens += (budget.minutes or 0) * 60 * rate
    validated = min(MAX_SENTENCES, len(splits.validation or splits.train)) * speed.tokens_per_pair
    validating = _VALIDATION_COST * validated * (recipe.validations + 1)
    preparing = _START_SECONDS + _SECONDS_A_PAIR * len(splits.train)
    return TimeEstimate(preparing + (tokens + validating) / rate, tokens / batch, tokens / epoch)


def _affordable(recipe: Recipe) -> Recipe:
    """The settings that decide the speed, cut down to what can be timed in a second or two."""
    mixed = recipe.teacher_forcing.schedule != "always"
    return Recipe(
        corpus=recipe.corpus,
        architecture=_cut_down(recipe.architecture),
        teacher_forcing=TeacherForcing(schedule="constant" if mixed else "always"),
        budget=Budget(updates=1000),
        vocabulary=min(recipe.vocabulary, 4000),
        max_length=recipe.max_length,
        batch_tokens=min(recipe.batch_tokens, 1500),
        dropout=0.1 if recipe.dropout else 0.0,
        subword_dropout=recipe.subword_dropout,
        precision=recipe.precision,
        optimizer=recipe.optimizer,
    )


def _cut_down(whole: Shape) -> Shape:
    width, layers = min(whole.width, 256), min(whole.layers, 2)
    if isinstance(whole, RecurrentArchitecture):
        return whole.replace(width=width, layers=layers)
    feed_forward = min(whole.feed_forward, 512)
    return whole.replace(
        width=width - width % whole.heads, layers=layers, feed_forward=feed_forward
    )


@lru_cache(maxsize=32)
def _measure(recipe: Recipe, sample: tuple[Pair, ...], threads: int) -> _Speed:
    with torch.random.fork_rng(devices=[]), using_torch_threads(threads):
        model, pairs = prepare(recipe, Splits(list(sample), [], []), "")
        learner = Learner(recipe, model, pairs, torch.device("cpu"))
        for _ in range(_TIMED_UPDATES):  # a batch is slower the first time that its shape is seen
            learner.update()
        learner.counters = Counters()
        # This thread's own time: a run that is at work now will be done before this one begins.
        started = time.thread_time()
        tokens = sum(learner.update()[1] for _ in range(_TIMED_UPDATES))
        seconds = max(time.thread_time() - started, 0.01)
    split = pairs.target.split_up(model.target, recipe.subword_dropout, np.random.default_rng(0))
    return _Speed(tokens / seconds, len(split.ids) / len(pairs))


def _size(architecture: Shape, vocabulary: int) -> int:
    """The parameters that each token is multiplied by. The source's are only looked up."""
    return count_parameters(architecture, 0, vocabulary)
