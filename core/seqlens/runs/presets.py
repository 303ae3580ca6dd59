"""Three sizes of run for any corpus, and one run varied for a comparison."""

from collections.abc import Sequence
from typing import Any, Literal

from seqlens.runs.creation import corpus_defaults
from seqlens.runs.training_corpus import TrainingCorpus
from seqlens.training.recipe import Recipe, merged

Preset = Literal["quick", "standard", "thorough"]
Varied = Literal["schedule", "attention"]

_TABLES = {"schedule": "teacher_forcing", "attention": "architecture"}
_NARROW = 128
_SAMPLE = 1000  # pairs


def preset_choices(
    preset: Preset, corpus: TrainingCorpus, parent: str | None = None, family: str = "recurrent"
) -> dict[str, Any]:
    """A preset's settings. `standard` is what `seqlens train` does by default.

    `quick` makes at most three quarters of its updates, however few those are.
    """
    defaults = corpus_defaults(corpus, parent, family)
    if preset == "standard":
        return defaults
    if preset == "thorough":
        return defaults | {"budget": {unit: 3 * n for unit, n in defaults["budget"].items()}}
    quick = _quick(defaults, corpus, parent, family)
    updates = min(quick["budget"]["updates"], 3 * _fewest_updates(Recipe(**defaults), corpus) // 4)
    return quick | {"budget": {"updates": max(1, updates)}}


def _quick(
    defaults: dict[str, Any], corpus: TrainingCorpus, parent: str | None, family: str
) -> dict[str, Any]:
    if parent:  # its size is given, so only the budget can shrink
        return defaults | {"budget": {"updates": 50}, "validations": 4}
    if Recipe(**corpus_defaults(corpus)).architecture.width <= _NARROW:  # a small corpus
        return defaults | {"budget": {"updates": 150}, "validations": 6}
    small: dict[str, Any] = {"architecture": {"width": _NARROW}, "vocabulary": 2000}
    small |= {"learning_rate": 6e-3} if family == "recurrent" else {}
    brief = {"budget": {"updates": 800}, "batch_tokens": 1000, "validations": 6}
    return merged(defaults, small | brief | {"dropout": 0.0, "subword_dropout": 0.0})


def _fewest_updates(recipe: Recipe, corpus: TrainingCorpus) -> int:
    """The fewest updates that a budget comes to: each word is a token or more, and so is </s>."""
    pairs = corpus.splits.train
    sample = pairs[:: len(pairs) // _SAMPLE + 1]
    words = sum(len(target.split()) + 1 for _, target in sample) * len(pairs) / max(1, len(sample))
    batches = max(1, words / recipe.batch_tokens)
    return recipe.budget.updates or int((recipe.budget.epochs or 0) * batches)


def variants(recipe: Recipe, varied: Varied, values: Sequence[str]) -> dict[str, Recipe]:
    """A recipe for each value. They differ in nothing else, not even the seed."""
    return {
        value: Recipe(**merged(recipe.model_dump(), {_TABLES[varied]: {varied: value}}))
        for value in values
    }
