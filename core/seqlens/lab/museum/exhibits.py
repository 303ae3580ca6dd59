"""The exhibits: each one's faulty line, its trained model, and the symptoms that it shows."""

import threading
from functools import cache
from inspect import getsource
from pathlib import Path
from typing import Any, NamedTuple

import torch

from seqlens.lab.museum import sound
from seqlens.lab.wrapping import wrap
from seqlens.model.checkpoint import read_arrays
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.storage import read_json

FOLDER = Path(__file__).parent / "trained"
RECORD = "record.json"  # the vocabularies and the loss curves
MENDED = "mended"
SETTINGS = SearchSettings(beam=1, max_steps=14)
PADDING = 5  # tokens, as beside a long sentence in a batch

_seeding = threading.Lock()  # threads share torch's generator


class Change(NamedTuple):
    right: str
    faulty: str


# In the order of the museum's rooms.
BUGS = {
    "end": Change("[[START, *ids, END] for", "[[START, *ids] for"),
    "source": Change("x = x + attention @ h", "context = attention @ h"),
    "future": Change(".triu(1)", ".triu(2)"),
    "dropout": Change(", 0.2, training=self.training)", ")"),
    "shift": Change("target[:, :-1], target[:, 1:]", "target[:, :-1], target[:, :-1]"),
    "axis": Change("softmax(dim=2)", "softmax(dim=1)"),
    "softmax": Change("logits = self.output(x)", "logits = self.output(x).softmax(dim=2)"),
    "padding": Change("PAD, -1e9)", "PAD, 1e9)"),
}
ONLY_RUN = ("dropout", "padding")  # these bugs are in code that runs the mended model's weights


class Symptoms(NamedTuple):
    """What a student sees before she guesses."""

    trace: Trace
    again: Trace  # the translation when it is asked for a second time
    padded: Trace  # and when the source is padded
    losses: tuple[list[int], list[float]]  # by update


def lines_of(bug: str) -> Change:
    """The whole line, right and faulty."""
    change = BUGS[bug]
    (line,) = (line.strip() for line in getsource(sound).splitlines() if change.right in line)
    return Change(line, line.replace(*change))


def untrained(name: str, source_size: int, target_size: int) -> sound.Model:
    """The sound model's own code, with the exhibit's line changed."""
    code, names = getsource(sound), dict[str, Any]()
    exec(code.replace(*BUGS[name]) if name != MENDED else code, names)
    model: sound.Model = names["Model"](source_size, target_size)
    return model


@cache
def exhibit(name: str) -> Translator:
    record = read_json(FOLDER / RECORD)
    with torch.random.fork_rng(devices=[]):
        model = untrained(name, len(record["source"]), len(record["target"]))
        arrays = read_arrays(FOLDER / f"{_trained_as(name)}.safetensors")
        model.load_state_dict({part: torch.from_numpy(array) for part, array in arrays.items()})
        return wrap(model.eval(), record["source"], record["target"], languages=("en", "fr"))


def symptoms(name: str, sentence: str) -> Symptoms:
    """What an exhibit's model does. It is the same on every call, also where dropout is on."""
    translator = exhibit(name)
    model = translator.model

    def on_padded(source: torch.Tensor, inputs: torch.Tensor) -> Any:
        padded = torch.nn.functional.pad(source, (0, PADDING), value=sound.PAD)
        return model.network.forward(padded, inputs)[0]  # type: ignore[attr-defined]

    with _seeding, torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        first, second = (translator.search(sentence, SETTINGS) for _ in range(2))
        in_batch = wrap(on_padded, model.source, model.target).search(sentence, SETTINGS)
    record = read_json(FOLDER / RECORD)
    losses = record["losses"][_trained_as(name)]
    updates = [record["averaged"] * (i + 1) for i in range(len(losses))]
    return Symptoms(first, second, in_batch, (updates, losses))


def _trained_as(name: str) -> str:
    return MENDED if name in ONLY_RUN else name
