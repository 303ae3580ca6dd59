"""`seqlens train` on a tiny corpus, in this process or in a real one with a fault planted."""

import errno
import multiprocessing
import os
import random
import sys
import time
from pathlib import Path

import psutil

from seqlens import storage
from seqlens.cli import build
from seqlens.errors import SeqlensError
from seqlens.runs.run import Run
from seqlens.runs.starting import start_runs

TINY = ("--width", 16, "--vocabulary", 40, "--batch-tokens", 200, "--threads", 1, "--device", "cpu")
BRIEF = (*TINY, "--updates", 12, "--validations", 3)
ENDLESS = (*TINY, "--updates", 10**7, "--validations", 1)
# All that draws random numbers, over more than one epoch.
NOISY = (*BRIEF, "--teacher-forcing", "linear", "--dropout", 0.2, "--subword-dropout", 0.2)

# Forks of a server that has imported torch start in a moment; a new interpreter takes seconds.
_CONTEXT = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
if sys.platform != "win32":
    _CONTEXT.set_forkserver_preload(["torch._dynamo", "seqlens.cli.train", "seqlens.runs.worker"])


def write_corpus(path, count=150):
    words = {"red": "rouge", "cat": "chat", "sees": "voit", "water": "물", "the": "le", "a": "un"}
    draw, sentences = random.Random(0), {}
    while len(sentences) < count:
        sentence = draw.choices(list(words), k=draw.randint(2, 4))
        sentences[" ".join(sentence)] = " ".join(words[word] for word in sentence)
    path.write_text("".join(f"{s}\t{t}\n" for s, t in sentences.items()), "utf-8")
    return path


def train(*arguments):
    return build(("train",))(["train", *map(str, arguments)], standalone_mode=False)


def spawn(*arguments, fault=None):
    """`fault` is (what happens, to which file, at its how-manieth write)."""
    process = _CONTEXT.Process(target=_main, args=(arguments, fault, dict(os.environ)), daemon=True)
    process.start()
    return process


def queue_and_leave(recipes, pairs):
    """Start runs from a process that then ends, as the app may."""
    process = _CONTEXT.Process(target=_queue, args=(recipes, pairs, dict(os.environ)))
    process.start()
    return finish(process)


def finish(process):
    process.join(120)
    return process.exitcode


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def weights(folder):
    return (Path(folder) / "model.safetensors").read_bytes()


def stop_all(folder):
    runs = [Run(path) for path in folder.glob("[!.]*")]
    for run in runs:
        run.request_stop()
    wait_until(lambda: not any(run.status().active for run in runs))


def _main(arguments, fault, environment):
    os.environ.update(environment)
    if fault:
        _plant(*fault)
    try:
        sys.exit(train(*arguments))
    except SeqlensError:
        sys.exit(1)


def _queue(recipes, pairs, environment):
    os.environ.update(environment)
    start_runs(recipes, pairs)


def _plant(kind, name, count):
    replace, seen = storage._replace, []

    def faulty(temporary, path):
        seen.extend([path] * (name in (path.name, path.parent.name)))
        if len(seen) >= count:
            _FAULTS[kind](temporary, path)
        replace(temporary, path)

    storage._replace = faulty


def _kill(temporary, path):
    os.truncate(temporary, temporary.stat().st_size // 2)
    psutil.Process().kill()


def _limit_files(temporary, path):
    """From now on the system itself refuses to write a large file."""
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (8_000, 8_000))


def _fill_disk(temporary, path):
    """Not even the status fits, until something is deleted."""
    if any(path.parent.glob(".reserve")):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _dawdle(temporary, path):
    """So that the run cannot finish before the test has had its turn."""
    time.sleep(0.02)


_FAULTS = {"kill": _kill, "limit": _limit_files, "full": _fill_disk, "slow": _dawdle}
