"""Time and peak memory of an evaluation: python benchmarks/evaluation.py [--sizes N ...].

Each size runs the real `seqlens evaluate` in a process of its own, with an empty cache.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from seqlens.evaluation.testsets import sample_set

PLACES = (("in Paris", "à Paris"), ("in Lyon", "à Lyon"), ("at home", "à la maison"))


def write(path, count):
    """Distinct pairs of about 13 words, the length of Multi30k's."""
    random, samples = Random(0), sample_set(("en", "fr")).examples[:32]
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            (source, (target,)), (place, lieu) = random.choice(samples), random.choice(PLACES)
            file.write(f"{source[:-1]} {place} in {number}.\t{target[:-1]} {lieu} en {number}.\n")


def measure(corpus, beam, folder):
    """The report, the seconds of the whole command, and its peak memory in MB."""
    command = [sys.executable, "-m", "seqlens", "evaluate", str(corpus), "-k", str(beam), "--json"]
    command += ["--csv", str(folder / "sentences.csv"), "--no-header", "--fresh"]
    environment = os.environ | {"SEQLENS_HOME": str(folder)}
    start, peak = time.perf_counter(), 0
    with (folder / "report.json").open("wb") as output:
        process = psutil.Popen(command, stdout=output, env=environment)
        while process.poll() is None:
            peak = max(peak, resident_bytes(process))
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds = time.perf_counter() - start
    return json.loads((folder / "report.json").read_bytes()), seconds, peak / 1e6


def resident_bytes(process):
    try:
        return sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
    except psutil.Error:  # it has just ended
        return 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--beam", type=int, default=5)
    arguments = parser.parse_args()
    print("| Sentences | Translating, s | Whole command, s | Peak memory, MB |")
    print("| --- " * 4 + "|", flush=True)
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as name:
            corpus = Path(name) / "pairs.tsv"
            write(corpus, size)
            report, seconds, peak = measure(corpus, arguments.beam, Path(name))
        cells = f"{report['sentences']:,} | {report['systems'][0]['seconds']:.1f} | {seconds:.1f}"
        print(f"| {cells} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
