"""The data that every toolkit is given, and what is recorded of each run."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from seqlens.corpora.catalogue import load_splits
from seqlens.metrics.scores import corpus_scores
from seqlens.text.subwords import Vocabulary, join_tokens

CORPUS = "multi30k-de-en"
PIECES = 4000


class Result(NamedTuple):
    label: str
    tokens_per_second: float  # target tokens, </s> included, padding not
    training_seconds: float  # in the training loop
    wall_seconds: float  # of the whole command
    bleu: float | None = None
    decoding_seconds: float | None = None  # 1,000 sentences at beam 5, the model already loaded


class Data:
    """Multi30k as files of pieces, cut by the vocabularies that seqlens itself would learn."""

    def __init__(self, folder):
        self.folder = Path(folder)
        splits = load_splits(CORPUS)
        self.test = splits.test
        for side, language in enumerate(("de", "en")):
            vocabulary = Vocabulary.learn([pair[side] for pair in splits.train], PIECES)
            for name in ("train", "validation", "test"):
                encodings = (vocabulary.encode(pair[side]) for pair in getattr(splits, name))
                lines = (" ".join(encoding.tokens[:-1]) + "\n" for encoding in encodings)
                (self.folder / f"{name}.{language}").write_text("".join(lines), "utf-8")

    def bleu(self, outputs):
        return corpus_scores(outputs, [[reference] for _, reference in self.test]).bleu

    def bleu_of_pieces(self, name):
        lines = (self.folder / name).read_text("utf-8").split("\n")[:-1]
        return self.bleu([join_tokens(line.split()) for line in lines])

    def write_config(self, name, config):
        (self.folder / name).write_text(json.dumps(config), "utf-8")  # JSON is YAML too
        return name

    def run(self, *command):
        """What the command printed, and its seconds."""
        started = time.perf_counter()
        # OpenNMT-py pickles the checkpoints that it has just written here.
        environment = os.environ | {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}
        done = subprocess.run(
            [*map(str, command)], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(done.stderr[-3000:])
        return done.stdout + done.stderr, time.perf_counter() - started
