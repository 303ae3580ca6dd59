"""Presets, comparisons and the estimate of their time."""

from typing import get_args

import numpy as np
import pytest
import torch

from seqlens.corpora.splits import Splits
from seqlens.model.folders import load_trained
from seqlens.model.registry import find_model
from seqlens.runs.creation import complete_recipe
from seqlens.runs.estimate import estimate
from seqlens.runs.presets import Preset, preset_choices, variants
from seqlens.runs.run import Origin
from seqlens.runs.training_corpus import TrainingCorpus, read_training_corpus
from seqlens.training.preparation import prepare
from seqlens.training.recipe import Budget, Recipe
from seqlens.training.store import load_measurements, load_recipe


@pytest.mark.parametrize("size", [5, 3_000, 30_000, 200_000])
def test_the_standard_preset_is_the_commands_default(size):
    pairs = TrainingCorpus(Origin(name="own.tsv", sha256="0"), Splits([("a", "b")] * size, [], []))
    quick, standard, thorough = (Recipe(**preset_choices(p, pairs)) for p in get_args(Preset))
    assert standard == complete_recipe({}, pairs)
    assert quick.architecture.width <= standard.architecture.width
    assert thorough.replace(budget=standard.budget) == standard != thorough


@pytest.mark.parametrize("parent", [None, "en-fr"])
@pytest.mark.parametrize("size", [1, 50, 700, 2_500])
def test_quick_makes_the_fewest_updates(parent, size):
    """The updates of a budget in epochs are counted from the batches that training would make."""
    pairs = [(f"I see {number}.", f"Je vois {number}.") for number in range(size)]
    corpus = TrainingCorpus(Origin(name="own.tsv", sha256="0"), Splits(pairs, [], []))
    recipes = [Recipe(**preset_choices(preset, corpus, parent)) for preset in get_args(Preset)]
    model = parent and load_trained(find_model(parent))
    encoded = prepare(recipes[1], corpus.splits, "own.tsv", model)[1]
    batches = len(encoded.plan(recipes[1].batch_tokens, np.random.default_rng(0)))
    quick, standard, thorough = (r.budget.updates or r.budget.epochs * batches for r in recipes)
    assert 0 < quick < standard < thorough


def test_variants_differ_in_one_setting(undisturbed):
    recipe = load_recipe(undisturbed)
    found = variants(recipe, "schedule", ["never", "linear"])
    assert found["linear"] == recipe
    assert found["never"].teacher_forcing == recipe.teacher_forcing.replace(schedule="never")
    assert found["never"].replace(teacher_forcing=recipe.teacher_forcing) == recipe


def test_an_estimate_knows_the_runs_length_and_grows_with_the_work(pairs_file, undisturbed):
    recipe, splits = load_recipe(undisturbed), read_training_corpus([str(pairs_file)]).splits
    before = torch.random.get_rng_state()
    brief = estimate(recipe, splits, 1)
    assert torch.equal(before, torch.random.get_rng_state())
    assert brief.updates == 12
    assert brief.epochs == pytest.approx(load_measurements(undisturbed)[-1].epoch, rel=0.35)
    assert estimate(recipe.replace(budget=Budget(updates=1200)), splits, 1).seconds > brief.seconds
    assert estimate(recipe.replace(budget=Budget(minutes=2)), splits, 1).seconds > 120


@pytest.mark.parametrize(
    ("pays", "pairs", "wanted"),
    [(1, 20_000, "bfloat16"), (1, 500, "float32"), (0, 20_000, "float32")],
)
def test_bfloat16_is_the_default_only_where_it_pays(monkeypatch, pays, pairs, wanted):
    monkeypatch.setattr("seqlens.training.devices.bfloat16_pays", lambda: pays)
    corpus = TrainingCorpus(Origin(name="mine"), Splits([("a", "b")] * pairs, [], []))
    assert complete_recipe({}, corpus).precision == wanted
    assert complete_recipe({"precision": "float32"}, corpus).precision == "float32"
