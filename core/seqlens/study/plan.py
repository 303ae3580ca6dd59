"""A study's recipe: a base, the settings that change it, and the seeds to run each with."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from seqlens.errors import SeqlensError, errors_at
from seqlens.settings import Settings
from seqlens.study.measurements import Part
from seqlens.training.recipe import Recipe, merged, read_recipe

Changes = dict[str, Any]


class Trial(NamedTuple):
    """One run of a study."""

    part: Part
    setting: str
    recipe: Recipe

    @property
    def name(self) -> str:
        """The run's name, which is also its folder within the study's."""
        return f"{self.part}/{self.setting}-{self.recipe.seed}"


class _Bottleneck(Settings):
    seeds: tuple[int, ...] = Field(min_length=1)
    settings: tuple[str, ...]
    changes: Changes


class _Plan(Settings):
    seeds: tuple[int, ...] = Field(min_length=1)
    base: Changes
    settings: dict[str, Changes] = Field(min_length=1)
    bottleneck: _Bottleneck | None = None


def read_plan(path: Path) -> list[Trial]:
    """Every run, validated before any is trained."""
    plan = _Plan(**read_recipe(path))
    trials = list(_trials("main", plan.base, plan.settings, plan.seeds))
    if extra := plan.bottleneck:
        if unknown := [name for name in extra.settings if name not in plan.settings]:
            raise SeqlensError(f"[bottleneck] names {unknown[0]}, which is not in [settings].")
        settings = {name: plan.settings[name] for name in extra.settings}
        trials += _trials("bottleneck", merged(plan.base, extra.changes), settings, extra.seeds)
    return trials


def _trials(
    part: Part, base: Changes, settings: Mapping[str, Changes], seeds: Sequence[int]
) -> Iterator[Trial]:
    for setting, changes in settings.items():
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", setting):
            raise SeqlensError(f"Name a setting with small letters, digits and -, not {setting!r}.")
        choices = merged(base, changes)
        if isinstance(choices.get("corpus"), str):
            choices["corpus"] = [choices["corpus"]]
        for seed in dict.fromkeys(seeds):
            with errors_at(f"In the setting {setting}"):
                yield Trial(part, setting, Recipe(**merged(choices, {"seed": seed})))
