"""The time of the default runs, and what a run costs the app: python benchmarks/background.py.

Runs are started as the Train page starts them, in a temporary SEQLENS_HOME. Translation is timed
in this process, with the threads that the app would use.
"""

import argparse
import os
import statistics
import tempfile
import time

import seqlens
from seqlens.runs.core_sharing import free_cores
from seqlens.runs.creation import complete_recipe
from seqlens.runs.starting import start_runs
from seqlens.runs.training_corpus import read_training_corpus
from seqlens.threads import keep_numpy_to_one_thread, set_torch_threads
from seqlens.training.store import load_measurements

SENTENCES = (
    "She bought a red car yesterday.",
    "We will never forget that winter.",
    "When the rain finally stopped, my brother and I walked to the old station.",
)


def start(task, **choices):
    corpus = read_training_corpus([task])
    return start_runs({task: complete_recipe(choices, corpus)}, corpus)[0]


def time_to_exact(task, **choices):
    """Seconds from Start to the first validation over 95% exact, and to the end."""
    run, reached = start(task, **choices), None
    started = run.setup().created
    while True:
        active, log = run.status().active, load_measurements(run.folder)
        if reached is None and any(measurement.exact > 95 for measurement in log):
            reached = time.time() - started
        if not active:
            break
        time.sleep(0.1)
    if run.status().state != "finished":
        raise SystemExit(f"The run did not finish: {run.status().reason}")
    first = "never" if reached is None else f"after {reached:.1f} s"
    end = f"finished after {time.time() - started:.1f} s at {log[-1].exact:.1f}%"
    print(f"{task}: over 95% exact {first}; {end}")


def translation_times(translator, seconds):
    """Median and 95th percentile in milliseconds, with a user's pause between requests."""
    keep_numpy_to_one_thread()
    set_torch_threads(free_cores())
    times, deadline = [], time.monotonic() + seconds
    while time.monotonic() < deadline or len(times) < 2:
        started = time.perf_counter()
        for sentence in SENTENCES:
            translator.translate(sentence, beam=5)
        times.append(1000 * (time.perf_counter() - started) / len(SENTENCES))
        time.sleep(0.05)
    return statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]


def slowdown(seconds):
    translator = seqlens.load("en-fr")
    translation_times(translator, 0)
    idle = translation_times(translator, seconds)
    run = start("grammar", budget={"minutes": 10}, architecture={"width": 256}, batch_tokens=1500)
    try:
        while run.status().active and not run.status().update:
            time.sleep(0.1)
        busy = translation_times(translator, seconds)
        if run.status().state != "running":
            raise SystemExit(f"The run ended early: {run.status().reason}")
    finally:
        run.request_stop()
        while run.status().active:
            time.sleep(0.1)
    for name, calm, loaded in zip(("median", "95th percentile"), idle, busy, strict=True):
        times = f"{calm:.1f} ms idle, {loaded:.1f} ms during training ({loaded / calm:.2f}×)"
        print(f"translation, beam 5, {name}: {times}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", nargs="*", default=["grammar", "dates", "reversal"])
    parser.add_argument("--updates", type=int, help="instead of the default budget")
    parser.add_argument("--seconds", type=float, default=10, help="of translating, each time")
    arguments = parser.parse_args()
    choices = {"budget": {"updates": arguments.updates}} if arguments.updates else {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["SEQLENS_HOME"] = home
        for task in arguments.tasks:
            time_to_exact(task, **choices)
        slowdown(arguments.seconds)


if __name__ == "__main__":
    main()
