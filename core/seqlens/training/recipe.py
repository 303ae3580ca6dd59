"""Everything that decides a training run, and good values for what a user leaves open."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from seqlens.architecture import RecurrentArchitecture, Shape, family_of, read_shape
from seqlens.corpora.augmentation import Augment
from seqlens.corpora.readers import ReadOptions
from seqlens.errors import SeqlensError
from seqlens.model.config import MAX_TOKENS
from seqlens.settings import Settings
from seqlens.storage import write_json
from seqlens.training.schedules import TeacherForcing

FORMAT_VERSION = 3  # adds to version 1 the Transformer, and these settings, which have defaults
LATER_SETTINGS = {
    *("init_from", "mix", "augment", "precision", "optimizer"),  # version 2
    *("byte_fallback", "sampled_softmax"),
}
RECIPE = "recipe.json"
MAX_MIXED = 8
PARENT = "parent"  # the folder that holds the model that the run went on from

DeviceName = Literal["auto", "cpu", "cuda", "mps"]
Precision = Literal["float32", "bfloat16"]
Optimizer = Literal["adamw", "muon"]

_TASK_DEFAULTS: dict[str, dict[str, Any]] = {
    # At the usual rate it is learnt between two snapshots, which leaves nothing to watch.
    "grammar": {"budget": {"updates": 300}, "learning_rate": 3e-3},
    "reversal-long": {"budget": {"updates": 1000}},
}
# A question has many right answers, so the usual regularisation ends in one bland reply to all.
CHATBOT_DEFAULTS: dict[str, Any] = {
    "budget": {"epochs": 16},
    "dropout": 0.1,
    "subword_dropout": 0.0,
    "vocabulary": 3000,
}


class Budget(Settings):
    """How long to train."""

    updates: int | None = Field(default=None, ge=1, le=10**9)
    epochs: float | None = Field(default=None, gt=0, le=10**6)
    minutes: float | None = Field(default=None, gt=0, le=10**6)

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise SeqlensError("Give exactly one budget: updates, epochs or minutes.")
        return self


class Mixed(ReadOptions):
    """A further corpus to train on, with any corrections for reading it."""

    corpus: tuple[str, ...] = Field(min_length=1, max_length=2)
    weight: float = Field(default=1.0, gt=0, le=20)  # passes over it for each over the first corpus

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(exclude={"corpus", "weight"}))


class Recipe(Settings):
    """All the settings of one run."""

    corpus: tuple[str, ...] = Field(min_length=1, max_length=2)  # as on the command line
    architecture: Shape = RecurrentArchitecture()
    teacher_forcing: TeacherForcing = TeacherForcing()
    budget: Budget
    seed: int = Field(default=1, ge=0, lt=2**32)
    vocabulary: int = Field(default=4000, ge=1, le=64_000)  # pieces a side; adjusted to the corpus
    max_length: int = Field(default=100, ge=1, le=MAX_TOKENS)  # longer pairs are left out
    batch_tokens: int = Field(default=1500, ge=1, le=100_000)
    learning_rate: float = Field(default=3e-3, gt=0)
    weight_decay: float = Field(default=0.05, ge=0, le=1)
    dropout: float = Field(default=0.1, ge=0, le=0.9)
    dropout_ramp: float = Field(default=0.0, ge=0)  # epochs over which dropout rises from 0
    subword_dropout: float = Field(default=0.0, ge=0, le=0.9)
    label_smoothing: float = Field(default=0.1, ge=0, lt=1)
    validations: int = Field(default=12, ge=1, le=100)  # each also keeps a snapshot
    init_from: str | None = Field(default=None, min_length=1)  # a model to go on from
    mix: tuple[Mixed, ...] = Field(default=(), max_length=MAX_MIXED)
    augment: Augment = Augment()
    precision: Precision = "float32"  # of the matrix products; weights are always float32
    optimizer: Optimizer = "adamw"
    byte_fallback: bool = False  # of a new vocabulary; a stored run without the setting had none
    sampled_softmax: float = Field(default=0.0, ge=0, lt=1)  # the share of the run that uses it

    @field_validator("architecture", mode="before")
    @classmethod
    def _of_its_family(cls, given: object) -> object:
        if not isinstance(given, Mapping | Shape):
            raise SeqlensError(f"architecture cannot be {given!r}: it must be a table of settings.")
        return read_shape(given) if isinstance(given, Mapping) else given


def defaults_for(pair_count: int, task: str | None = None) -> dict[str, Any]:
    """Settings that suit a corpus of this size: the smaller, the more it must be regularised."""
    if task:  # generated pairs are free of noise
        quick = {"vocabulary": 500, "dropout": 0.0, "batch_tokens": 600, "learning_rate": 1e-2}
        usual = {"budget": {"updates": 500}, "architecture": {"width": 96}, **quick}
        return usual | _TASK_DEFAULTS.get(task, {})
    if pair_count >= 80_000:
        return {"budget": {"epochs": max(1, round(600_000 / pair_count))}}
    if pair_count >= 20_000:
        return {"budget": {"epochs": 10}, "dropout": 0.3, "dropout_ramp": 6}
    if pair_count >= 2_000:
        small = {"vocabulary": 2500, "dropout": 0.3, "subword_dropout": 0.1, "batch_tokens": 1000}
        return {"budget": {"epochs": 20}, **small}
    tiny = {"vocabulary": 500, "dropout": 0.2, "batch_tokens": 500, "architecture": {"width": 128}}
    return {"budget": {"updates": 600}, **tiny}


def for_transformer(defaults: Mapping[str, Any]) -> dict[str, Any]:
    """A recurrent network's defaults, changed to suit a Transformer."""
    width = min(128, defaults.get("architecture", {}).get("width", 128))
    shape = {"family": "transformer", "width": width, "feed_forward": 2 * width}
    # It drops units after every sublayer, so a lower rate regularises as much.
    dropout = defaults.get("dropout", 0.1) / 2
    return {**defaults, "architecture": shape, "learning_rate": 4e-3, "dropout": dropout}


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes` laid over `base`, table by table. A budget is replaced whole,
    and so is an architecture by one of another family.
    """
    result = dict(base)
    for name, value in changes.items():
        old = result.get(name, {})
        nested = name != "budget" and isinstance(value, Mapping) and isinstance(old, Mapping)
        if nested and value.get("family", family_of(old)) != family_of(old):
            old = {}  # another family's settings
        result[name] = {**old, **value} if nested else value
    return result


def save_recipe(recipe: Recipe, folder: Path) -> None:
    write_json(folder / RECIPE, {"format_version": FORMAT_VERSION, **recipe.model_dump()})


def read_recipe(path: Path) -> dict[str, Any]:
    """The tables of a TOML recipe, not yet validated: it may leave settings open."""
    try:
        choices = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise SeqlensError(f"The recipe {path} cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise SeqlensError(f"The recipe {path} is not valid TOML: {error}.") from None
    for table in corpus_tables(choices):
        if isinstance(table.get("corpus"), str):
            table["corpus"] = [table["corpus"]]
    return choices


def corpus_tables(choices: dict[str, Any]) -> list[dict[str, Any]]:
    """The tables of an unvalidated recipe that can name a corpus: its own, and those of `mix`."""
    mix = choices.get("mix")
    return [choices, *(t for t in (mix if isinstance(mix, list) else ()) if isinstance(t, dict))]
