"""python -m benchmarks.crowd: 30 visitors press Enter together, counted at the server."""

import tempfile
import time

from benchmarks.visitor import Visitor
from tests.browser.driving import running_app

VISITORS = 30

with tempfile.TemporaryDirectory() as home, running_app(home) as app:
    visitors = [Visitor(app) for _ in range(VISITORS)]
    for visitor in visitors:
        visitor.ask()
        visitor.answer()
    for thing in ("books", "chairs", "apples", "hats"):
        started = time.perf_counter()
        for number, visitor in enumerate(visitors, 100):
            visitor.ask(f"My sister bought {number} small red {thing} in Paris yesterday.")
        for number, visitor in enumerate(visitors, 100):
            assert f'"{number}"'.encode() in visitor.answer()
        print(f"all {VISITORS} answered in {time.perf_counter() - started:.2f} s", flush=True)
