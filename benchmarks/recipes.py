"""python -m benchmarks.recipes: what each shipped recipe costs on this CPU.

It times a sample of updates, and scales that to the tokens that the shipped model was trained on.
"""

import os
from contextlib import chdir
from pathlib import Path

import torch

from seqlens.corpora.mixtures import Part, harmonise
from seqlens.model.recurrent.model import load_recurrent
from seqlens.runs.training_corpus import read_training_corpus, with_recipe
from seqlens.storage import shipped_folder
from seqlens.training.epochs import Mixture
from seqlens.training.learner import Learner
from seqlens.training.store import load_measurements, load_recipe

UPDATES = 40


def first_epoch(recipe, model):
    os.environ["SEQLENS_DATA"] = str(Path(os.environ.get("SEQLENS_DATA", "")).resolve())
    with chdir(os.environ["SEQLENS_DATA"]):
        corpus = with_recipe(read_training_corpus(recipe.corpus), recipe)
    mixed = zip(corpus.mixed, recipe.mix, strict=True)
    parts = [Part("", corpus.splits), *(Part("", c.splits, entry.weight) for c, entry in mixed)]
    return Mixture(recipe, harmonise(parts), model.source, model.target).encoded(0)


for name in ("en-fr", "fr-en", "en-ko"):
    folder = shipped_folder() / name
    recipe, model = load_recipe(folder), load_recurrent(folder)
    model.network.requires_grad_(True)
    learner = Learner(recipe, model, first_epoch(recipe, model), torch.device("cpu"))
    for _ in range(UPDATES):
        learner.update()
    speed = learner.counters.tokens / learner.counters.seconds
    minutes = load_measurements(folder)[-1].tokens / speed / 60
    print(f"{name}: {speed:,.0f} target tokens a second, {minutes:.0f} minutes", flush=True)
