"""Time and peak memory of reading a corpus: python benchmarks/corpus.py [--sizes N ...]."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from seqlens.corpora.readers import preview, read_corpus
from seqlens.corpora.splits import split_corpus

WORDS = (
    ("the", "a", "cat", "sees", "Tom", "house,", "not"),
    ("le", "un", "chat", "voit", "été", "l’eau", "pas"),
)


def rows(count):
    """Distinct pairs about as long as Tatoeba's: 70 bytes."""
    random = Random(0)
    for number in range(count):
        yield [f"{' '.join(random.choices(words, k=6))} {number}." for words in WORDS]


def write(path, count):
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows(rows(count))
        elif path.suffix == ".jsonl":
            records = ({"en": source, "fr": target} for source, target in rows(count))
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        else:
            file.writelines("\t".join(row) + "\n" for row in rows(count))


def peak_megabytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def timed(function, argument):
    start = time.perf_counter()
    return function(argument), time.perf_counter() - start


def measure(path):
    _, previewing = timed(preview, [path])
    corpus, reading = timed(read_corpus, [path])
    _, splitting = timed(split_corpus, corpus)
    print(
        f"| {path.suffix[1:]} | {len(corpus.pairs):,} | {path.stat().st_size / 1e6:.0f} "
        f"| {previewing:.2f} | {reading:.2f} | {splitting:.2f} | {peak_megabytes():.0f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[170_000, 1_700_000])
    parser.add_argument(
        "--formats", nargs="+", choices=["tsv", "csv", "jsonl"], default=["tsv", "csv", "jsonl"]
    )
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure(arguments.measure)
        return
    print("| Format | Pairs | File, MB | Preview, s | Read, s | Split, s | Peak memory, MB |")
    print("| --- " * 7 + "|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for suffix in arguments.formats:
            for size in arguments.sizes:
                path = Path(folder) / f"pairs.{suffix}"
                write(path, size)
                # A process each, as a peak never falls.
                subprocess.run([sys.executable, __file__, "--measure", path], check=True)


if __name__ == "__main__":
    main()
