"""python -m benchmarks.shared_work: the pool under a class's largest walls, and once it is left.

The targets: under 1,500 MB while 30 visitors each ask for another largest wall, a plain translation
in under 2 s meanwhile, and abandoned work over within 5 s. t5-small is downloaded if it is missing.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
from websockets.exceptions import ConnectionClosed

import seqlens
from benchmarks.caps import capped
from benchmarks.visitor import Visitor
from seqlens.evaluation.side_by_side import MAX_CHARACTERS, MAX_SENTENCES, MAX_SYSTEMS
from seqlens.model.pretrained import added_models
from seqlens.model.pretrained.names import PretrainedName
from tests.browser.driving import running_app
from ui.state.common import MAX_PAGE_BEAM

OUTSIDE = "hf:google-t5/t5-small"
SHIPPED = ["en-fr", "en-fr-transformer", "fr-en", "en-ko", "study/transformer", "study/additive"]
CLAUSE = "the old man and his dog walked to the river, where my sister bought a small red boat, "
FEWEST_ROWS = 7  # of a wall with all its characters, whose sentences are within the limit of tokens
_numbers = count(100)


def largest_wall(models):
    """A new one each time. They take turns to have the most sentences and the longest."""
    number = next(_numbers)
    rows = FEWEST_ROWS if number % 2 else MAX_SENTENCES
    length = MAX_CHARACTERS // rows - 2
    lines = [f"In {number} and {row}, {CLAUSE * 12}"[:length] + "." for row in range(rows)]
    return {"lines": "\n".join(lines), "models": models, "beam": MAX_PAGE_BEAM}


@contextmanager
def visiting(app, page, **query):
    visitor = Visitor(app, page, **query)
    with closing(visitor.socket):
        visitor.ask()
        yield visitor


def plain_translation(app):
    """Its seconds, from connecting to the end of the page."""
    number, started = next(_numbers), time.monotonic()
    with visiting(app, "", text=f"My sister bought {number} small red boats.") as visitor:
        assert f'"{number}"'.encode() in visitor.answer()
    return time.monotonic() - started


def is_drawn(visitor):
    with suppress(ConnectionClosed):
        page = visitor.answer()
        assert b'"tiles"' in page, "the wall was refused, so it is not the largest one"
        return True
    return False


def crowd(app, models, visitors, seconds):
    """Until all have their walls, or for `seconds`."""
    crowd = [Visitor(app, "compare", **largest_wall(models)) for _ in range(visitors)]
    for visitor in crowd:
        visitor.ask()
    with ThreadPoolExecutor(visitors) as readers:
        walls, waits = [readers.submit(is_drawn, visitor) for visitor in crowd], []
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not all(wall.done() for wall in walls):
            waits.append(plain_translation(app))
            time.sleep(1)
        for visitor in crowd:
            visitor.socket.close()
    print(
        f"  {sum(wall.result() for wall in walls)} of {visitors} walls drawn; a plain translation: "
        f"first {waits[0]:.2f} s, median {statistics.median(waits):.2f} s, worst {max(waits):.2f} s"
    )


def seconds_until_idle(app):
    """Until the start of a whole second in which the server does next to nothing."""
    server, started, readings = psutil.Process(app.pid), time.monotonic(), []
    while len(readings) < 5 or readings[-1][1] - readings[-5][1] > 0.05:
        readings.append((time.monotonic(), sum(server.cpu_times()[:2])))
        time.sleep(0.25)
    return readings[-5][0] - started


def abandon(app, models):
    ways = {
        "tab closed": lambda visitor: visitor.socket.close(),
        "page left": lambda visitor: visitor.go("translate"),
        "settings changed": lambda visitor: visitor.go("compare", lines="Go.", models="en-fr"),
    }
    for way, leave in ways.items():
        with visiting(app, "compare", **largest_wall(models)) as visitor:
            while b"Translating with" not in visitor.socket.recv(timeout=120):
                pass
            leave(visitor)
            print(f"  {way}: the work ran on for {seconds_until_idle(app):.1f} s", flush=True)


def measure(name, home, models, visitors, seconds):
    command = sys.executable, "-m", "seqlens", "app"
    with running_app(home, command=command) as app, capped(name, app.pid):
        for page, query in (("", {}), ("compare", {"models": models})):  # loading is not timed
            with visiting(app, page, **query) as visitor:
                visitor.answer()
        alone = statistics.median(plain_translation(app) for _ in range(5))
        memory = psutil.Process(app.pid).memory_info().rss / 1e6
        print(f"{name}: {memory:,.0f} MB at first, and a plain translation in {alone:.2f} s")
        crowd(app, models, visitors, seconds)
        print(f"  all tabs closed: the work ran on for {seconds_until_idle(app):.1f} s", flush=True)
        abandon(app, models)


def copies_of(folder, home):
    names = [f"copy-{number}" for number in range(MAX_SYSTEMS)]
    for name in names:
        (home / "runs" / name).mkdir(parents=True)
        for file in ("config.json", "model.safetensors", "source.model", "target.model"):
            shutil.copy(folder / file, home / "runs" / name)
    return names


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=240, help="the most that they wait")
    parser.add_argument("--model", type=Path, help="a folder whose model fills all the columns")
    parser.add_argument("--only", choices=("own", "outside"))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SEQLENS_HOME"] = home
        if given.only != "outside":
            models = copies_of(given.model, Path(home)) if given.model else SHIPPED
            measure("six models", home, models, given.visitors, given.seconds)
        if given.only != "own":
            name = added_models.add(PretrainedName.parse(OUTSIDE), seqlens.load(OUTSIDE).model.data)
            measure("t5-small", home, [name], given.visitors, given.seconds / 4)


if __name__ == "__main__":
    main()
