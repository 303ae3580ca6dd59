"""Train a shipped model through all its stages: `make model NAME=en-fr`.

It goes on from where it was stopped. The model ends in runs/NAME, and a copy in the shipped form,
with 16-bit weights and its measurements, in runs/shipped/NAME.
"""

import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

from extracts import write_extracts

from seqlens.model.folders import load_trained, save_model
from seqlens.training.recipe import read_recipe, save_recipe
from seqlens.training.store import METRICS, load_recipe

RECIPES, RUNS = Path(__file__).parent, Path("runs")
THRESHOLDS = RECIPES / "doubt-thresholds.toml"


def stages(name: str) -> list[str]:
    """The recipe of that name, after those that it goes on from."""
    parent = read_recipe(RECIPES / f"{name}.toml").get("init_from")
    return [*stages(Path(parent).name), name] if parent else [name]


def seqlens(*arguments: object) -> None:
    if status := subprocess.call([sys.executable, "-m", "seqlens", *map(str, arguments)]):
        sys.exit(status)


def train(stage: str) -> None:
    folder = RUNS / stage
    new = "--recipe", RECIPES / f"{stage}.toml", "--out", folder
    seqlens(
        "train", *(("--resume", folder) if (folder / "run.json").exists() else new), "--download"
    )


def ship(name: str) -> Path:
    """A shipped model offers no corpus sentence as an example, and its stages are no parents."""
    run, folder = load_trained(RUNS / name), RUNS / "shipped" / name
    doubt_below = tomllib.loads(THRESHOLDS.read_text("utf-8")).get(name)
    data = run.data.replace(examples=(), parent="", doubt_below=doubt_below)
    model = replace(run, data=data)
    save_model(model, folder, half=True)
    shutil.copy(RUNS / name / METRICS, folder)
    # The run's own recipe names its files by where they lay on this computer.
    written, used = read_recipe(RECIPES / f"{name}.toml"), load_recipe(RUNS / name)
    save_recipe(used.replace(init_from=written["init_from"], mix=written["mix"]), folder)
    return folder


if __name__ == "__main__":
    name = sys.argv[1]
    source, target = name.split("-")[:2]
    seqlens("corpus", f"tatoeba-{source}-{target}", "--download")
    write_extracts(source, target)
    for stage in stages(name):
        train(stage)
    measures = "-k", 5, "-k", 1, "--sweep", "--save"
    seqlens("evaluate", f"tatoeba-{source}-{target}", "-m", ship(name), *measures)
