"""python -m benchmarks.limits [NAME…]: the largest requests, under a cap on memory and time."""

import subprocess
import sys
import tempfile
import time

from benchmarks.caps import capped
from benchmarks.visitor import Visitor
from tests.browser.driving import running_app

SEQLENS = (sys.executable, "-m", "seqlens")
CLAUSE = "the old man and his dog walked to the river , "  # 12 tokens or so


def command(name, *arguments):
    process = subprocess.Popen(
        [*SEQLENS, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    with capped(name, process.pid):
        assert process.wait() == 0


def widest_beam():
    command("translate -k 1000", "translate", CLAUSE * 2, "-k", 1000)


def visit(app, page, **query):
    """The megabytes that the page sends, and its seconds."""
    visitor, started = Visitor(app, page, **query), time.monotonic()
    visitor.ask()
    size = len(visitor.answer())
    visitor.socket.close()
    return size / 1e6, time.monotonic() - started


def largest_pages():
    longest, long = CLAUSE * 21, CLAUSE * 7
    requests = [
        ("", {"text": longest, "beam": 20, "steps": 300}),
        ("beam_search", {"text": long, "beam": 20, "steps": 300, "mine": "le chien " * 30}),
        ("beam_sizes", {"text": CLAUSE * 2, "widths": [16, 17, 18, 19, 20], "steps": 300}),
        ("beam_sizes", {"text": longest, "widths": [1, 20], "steps": 300}),
        ("architectures", {"text": longest, "models": ["dot", "always", "additive", "gru"]}),
    ]
    with tempfile.TemporaryDirectory() as home, running_app(home) as app, capped("server", app.pid):
        for page, query in requests:
            found = [
                visit(app, page, **query | {"text": f"{n} {query['text']}"}) for n in range(10)
            ]
            sizes, times = zip(*found, strict=True)
            print(f"/{page}: at most {max(sizes):.2f} MB and {max(times[1:]):.1f} s", flush=True)


def longest_alignment():
    import seqlens
    from seqlens.analysis.task_solution import solve_task
    from seqlens.figures.training.replay import task_alignment

    solution = solve_task(seqlens.load(), "reversal-long", " ".join("abcde" * 50))
    started = time.monotonic()
    task_alignment(solution)
    print(f"task_alignment of 250 letters: {1000 * (time.monotonic() - started):.0f} ms")


def training_memory():
    from seqlens.runs.creation import complete_recipe
    from seqlens.runs.room import memory_needed
    from seqlens.runs.training_corpus import read_training_corpus

    corpus = read_training_corpus(["reversal-long"])
    for width, layers, batch, attention in ((256, 1, 1500, "general"), (512, 2, 8000, "additive")):
        architecture = {"width": width, "layers": layers, "attention": attention}
        recipe = complete_recipe({"architecture": architecture, "batch_tokens": batch}, corpus)
        flags = [part for name, value in architecture.items() for part in (f"--{name}", value)]
        name = f"training {architecture}, estimated {memory_needed(recipe, corpus) / 1e6:,.0f} MB"
        with tempfile.TemporaryDirectory() as folder:
            budget = "--batch-tokens", batch, "--updates", 3, "--validations", 1
            command(name, "train", "reversal-long", "--out", folder, *flags, *budget)


CASES = {
    case.__name__: case for case in (widest_beam, largest_pages, longest_alignment, training_memory)
}
for case in sys.argv[1:] or CASES:
    CASES[case]()
