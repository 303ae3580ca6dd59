"""`seqlens train`, run as a user runs it."""

import sys
import tempfile
import time
from pathlib import Path

import seqlens
from benchmarks.peers.common import CORPUS, Result
from seqlens.training.store import load_measurements


def measure(data, label, *flags, score=True):
    folder = Path(tempfile.mkdtemp(dir=data.folder))
    command = (sys.executable, "-m", "seqlens", "train", CORPUS, "--device", "cpu")
    _, wall = data.run(*command, "--out", folder, *flags)
    last = load_measurements(folder)[-1]
    result = Result(f"seqlens, {label}", last.tokens / last.seconds, last.seconds, wall)
    if not score:
        return result
    return decode(data, folder, result)


def decode(data, folder, result):
    translator = seqlens.load(folder)
    started = time.perf_counter()
    outputs = [trace.text for trace in translator.translate_all(pair[0] for pair in data.test)]
    decoding = time.perf_counter() - started
    return result._replace(bleu=data.bleu(outputs), decoding_seconds=decoding)
