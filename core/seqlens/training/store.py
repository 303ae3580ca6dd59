"""What a run keeps in its folder beside the model: recipe, metrics, snapshots and resume state."""

import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
import torch

from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.checkpoint import read_arrays
from seqlens.model.loaders import load_model
from seqlens.settings import Settings
from seqlens.storage import read_stored, write_bytes, write_json
from seqlens.training.learner import Counters, Learner
from seqlens.training.recipe import FORMAT_VERSION, Recipe
from seqlens.training.recipe import RECIPE as RECIPE
from seqlens.training.recipe import save_recipe as save_recipe

METRICS = "metrics.json"
RESUME = "resume.safetensors"
SNAPSHOTS = "snapshots"


class Result(Settings):
    """A validation on one of the corpora that are mixed in."""

    corpus: str
    forced_loss: float
    free_loss: float
    bleu: float
    chrf: float
    exact: float


class Measurement(Settings):
    """One validation. Losses are in nats a token, without label smoothing."""

    update: int
    epoch: float
    fraction: float
    seconds: float
    tokens: int
    epsilon: float
    train_loss: float | None  # the mean since the last validation; None before any update
    forced_loss: float  # validation, fed the reference
    free_loss: float  # validation, fed its own predictions
    bleu: float  # greedy
    chrf: float
    exact: float
    mixed: tuple[Result, ...] = ()  # the figures above are of the run's first corpus alone


@dataclass
class Log:
    """The validations so far, and the training loss since the last."""

    measurements: list[Measurement]
    loss: float = 0.0  # summed since the last validation
    tokens: int = 0


def load_recipe(folder: Path) -> Recipe:
    return read_stored(folder / RECIPE, FORMAT_VERSION, lambda stored: Recipe(**stored))


def save_measurements(measurements: list[Measurement], folder: Path) -> None:
    rows = [measurement.model_dump() for measurement in measurements]
    write_json(folder / METRICS, {"format_version": FORMAT_VERSION, "measurements": rows})


def load_measurements(folder: Path) -> list[Measurement]:
    if not (folder / METRICS).exists():
        return []
    return read_stored(
        folder / METRICS,
        FORMAT_VERSION,
        lambda log: [Measurement(**m) for m in log["measurements"]],
    )


def is_intact(folder: Path) -> bool:
    """Whether the model and its log can be read."""
    try:
        load_model(folder)
        return bool(load_measurements(folder))
    except DamagedError:
        return False


def snapshot_path(folder: Path, update: int) -> Path:
    return folder / SNAPSHOTS / f"{update:08d}.safetensors"


def save_state(learner: Learner, log: Log, folder: Path) -> None:
    """Weights, moments, counters and log in one file, so that they can never disagree."""
    tensors = {f"weights/{name}": t for name, t in learner.network.state_dict().items()}
    for index, moments in learner.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": t for name, t in moments.items()}
    rows = [measurement.model_dump() for measurement in log.measurements]
    record = json.dumps([asdict(learner.counters), rows, log.loss, log.tokens])
    tensors["record"] = torch.frombuffer(bytearray(record.encode()), dtype=torch.uint8)
    copies = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
    copies["checksum"] = torch.tensor(_checksum(copies))
    write_bytes(folder / RESUME, safetensors.torch.save(copies))


def restore_state(learner: Learner, folder: Path) -> Log:
    """Put `learner` where the last checkpoint was; without one it stays at the start."""
    if not (folder / RESUME).exists():
        if any(measurement.update for measurement in load_measurements(folder)):
            raise DamagedError(f"{folder / RESUME} is missing.")  # a new start would lose the model
        return Log([])
    tensors = read_state(folder)
    try:
        counters, rows, loss, tokens = json.loads(tensors.pop("record").numpy().tobytes())
        learner.counters = Counters(**counters)
        _restore_tensors(learner, tensors)
        return Log([Measurement(**row) for row in rows], loss, tokens)
    except (KeyError, TypeError, ValueError, RuntimeError, SeqlensError):
        raise DamagedError(f"{folder / RESUME} is damaged or from another run.") from None


def read_state(folder: Path) -> dict[str, torch.Tensor]:
    tensors = {name: torch.tensor(array) for name, array in read_arrays(folder / RESUME).items()}
    checksum = tensors.pop("checksum", None)
    if checksum is None or checksum.flatten().tolist() != [_checksum(tensors)]:
        raise DamagedError(f"{folder / RESUME} is damaged: its checksum is wrong.")
    return tensors


def _checksum(tensors: dict[str, torch.Tensor]) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].flatten().view(torch.uint8).numpy().data, checksum)
    return checksum


def _restore_tensors(learner: Learner, tensors: dict[str, torch.Tensor]) -> None:
    weights: dict[str, torch.Tensor] = {}
    optimizer = learner.optimizer.state_dict()
    for path, tensor in tensors.items():
        kind, *index, name = path.split("/")
        table = weights if kind == "weights" else optimizer["state"].setdefault(int(*index), {})
        table[name] = tensor.clone()
    learner.network.load_state_dict(weights)
    learner.optimizer.load_state_dict(optimizer)
