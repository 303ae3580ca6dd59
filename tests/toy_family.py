"""A whole family of models that is neither recurrent nor a Transformer: it reverses its words."""

import json
from dataclasses import dataclass

import numpy as np

from seqlens.model.checkpoint import read_training_data
from seqlens.model.config import TrainingData
from seqlens.model.protocols import Prediction, step_through
from seqlens.text.subwords import Encoding


class Words:
    """As in T5, the end is id 1 and decoding starts from padding. Ids 0 and 3 are plain words."""

    pieces = ("▁a", "</s>", "<pad>", "▁b", "▁c", "<unk>")
    end_id, pad_id, start_id, unknown_id = 1, 2, 2, 5
    banned_ids = (2, 5)

    def encode(self, sentence):
        tokens = [*(f"▁{word}" for word in sentence.split()), "</s>"]
        ids = (self.pieces.index(t) if t in self.pieces else self.unknown_id for t in tokens)
        return Encoding(tuple(ids), tuple(tokens))

    def decode(self, ids):
        return " ".join(self.pieces[i][1:] for i in ids if i != self.end_id)


@dataclass
class Written:
    """No array at all: for each hypothesis, its source and what it was fed."""

    rows: list

    def select(self, rows, sentences=None):
        return Written([self.rows[row] for row in rows.tolist()])


def looked_at(source, step):
    """The words from the last to the first, and then the end."""
    return len(source) - 2 - step if step < len(source) - 1 else len(source) - 1


def chances(source, fed, position):
    """Mostly the token looked at. Padding would win if it were allowed."""
    weights = np.random.default_rng([*source, *fed]).uniform(0.1, 1, 6)
    weights[[source[position], Words.pad_id]] = 8, 9
    return weights / weights.sum()


class Reverser:
    has_attention = True
    teacher_force = step_through

    def begin(self, sources):
        return Written([(tuple(source), ()) for source in sources])

    def step(self, tokens, state, look_at=()):
        fed = tokens.flatten().tolist()
        rows = [(source, (*old, new)) for (source, old), new in zip(state.rows, fed, strict=True)]
        places = [look_at[0] if look_at else looked_at(s, len(f) - 1) for s, f in rows]
        logprobs = np.log([chances(*row, at) for row, at in zip(rows, places, strict=True)])
        attention = np.eye(max(len(source) for source, _ in rows))[places]
        shape = (*tokens.shape, -1)
        return Prediction(logprobs.reshape(shape), Written(rows), attention.reshape(shape))


@dataclass(frozen=True, eq=False)
class ReverserModel:
    data: TrainingData

    network, source, target, tidying = Reverser(), Words(), Words(), None
    parameter_count, fingerprint = 0, "reverser"

    def describe(self):
        return "a reverser"


def load_reverser(folder, weights):
    return ReverserModel(read_training_data(folder))


def save_reverser(folder):
    config = {"format_version": 1, "architecture": {"family": "reverser"}, "data": {}}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    return folder
