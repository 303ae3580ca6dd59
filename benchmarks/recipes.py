"""python -m benchmarks.recipes: what each shipped recipe costs on this CPU.

It times a sample of updates, and scales that to the tokens that the shipped model was trained on.
"""

import torch

from seqlens.corpora.sources import open_splits
from seqlens.storage import app_folder, shipped_folder
from seqlens.training.learner import Learner
from seqlens.training.preparation import prepare
from seqlens.training.recipe import Recipe, read_recipe
from seqlens.training.store import load_measurements

UPDATES = 40

for name in ("en-fr", "fr-en", "en-ko"):
    recipe = Recipe(**read_recipe(app_folder() / "recipes" / f"{name}.toml"))
    learner = Learner(recipe, *prepare(recipe, open_splits(recipe.corpus), ""), torch.device("cpu"))
    for _ in range(UPDATES):
        learner.update()
    speed = learner.counters.tokens / learner.counters.seconds
    minutes = load_measurements(shipped_folder() / name)[-1].tokens / speed / 60
    print(f"{name}: {speed:,.0f} target tokens a second, {minutes:.0f} minutes", flush=True)
