"""python -m benchmarks.grading: a hundred submissions, of which a tenth have an endless loop."""

import tempfile
import time
from pathlib import Path

from seqlens.lab.checking import Limits
from seqlens.lab.grading import grade
from tests.lab import solutions

SOLVED = Path(solutions.__file__).read_text("utf-8")
FAULTS = ["def beam_search(*_):\n    while True: pass", "def rnn_cell(x, *_): return x", *[""] * 8]

with tempfile.TemporaryDirectory() as folder:
    for number in range(100):
        Path(folder, f"{number}.py").write_text(SOLVED + FAULTS[number % 10], "utf-8")
    started = time.monotonic()
    reports = grade(Path(folder), Path(folder, "grades"), Limits(), lambda *_: None)
    passed = sum(report.passed for report in reports.values())
    print(f"{len(reports)} submissions in {time.monotonic() - started:.0f} s; {passed:,} passes")
