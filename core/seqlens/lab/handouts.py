"""Writing the exercises out, as lab.py and as a notebook, and checking them from the notebook."""

import inspect
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seqlens.errors import SeqlensError
from seqlens.lab.comparing import try_exercise
from seqlens.lab.exercises import handout
from seqlens.lab.exercises.inputs import EXERCISES
from seqlens.lab.feedback import report_html, report_lines
from seqlens.lab.results import Report
from seqlens.lab.reward import SENTENCE, reward
from seqlens.storage import write_bytes

SCRIPT, NOTEBOOK = "lab.py", "lab.ipynb"
_NOTATION = (handout.__doc__ or "").split("\n\n")[-1]
_INTRODUCTION = """# Build a translation model from its equations

Replace each `raise NotImplementedError` with your own code, in any order, and run its cell. The
cell's last line checks it. The last cell runs your functions inside a real model.

"""


def write_handouts(folder: Path) -> list[Path]:
    """Write lab.py and lab.ipynb, unless either is there already: it may hold a student's work."""
    files = {folder / SCRIPT: inspect.getsource(handout), folder / NOTEBOOK: _notebook()}
    if taken := next(filter(Path.exists, files), None):
        raise SeqlensError(f"{taken} exists already, and may hold your work. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        write_bytes(path, text.encode())
    return list(files)


def exercise_source(name: str) -> str:
    return inspect.getsource(getattr(handout, name))


def handout_parts() -> dict[str, str]:
    """lab.py in parts: its imports under the notation, and then each exercise."""
    exercises = {name: exercise_source(name) for name in EXERCISES}
    return {"imports": f'"""{_NOTATION}"""\n\n{_imports()}\n', **exercises}


@dataclass(frozen=True)
class Feedback:
    """A report that shows itself in a notebook."""

    report: Report

    def __repr__(self) -> str:
        return "\n".join(report_lines(self.report))

    def _repr_html_(self) -> str:
        return report_html(self.report)


def check_lab(names: Mapping[str, Any], only: str = "", sentence: str = SENTENCE) -> Feedback:
    """Check the functions among `names` in this process: one of them, or all with the reward."""
    if only and only not in EXERCISES:
        raise SeqlensError(f"There is no exercise {only}. They are {', '.join(EXERCISES)}.")
    results = [try_exercise(name, names.get(name)) for name in ([only] if only else EXERCISES)]
    running = {r.name: names[r.name] for r in results if r.ran}
    return Feedback(Report(results=results, reward=None if only else reward(running, sentence)))


def _imports() -> str:
    source = inspect.getsource(handout)
    return source[source.index("from collections") : source.index("\n\n\ndef ")]


def _notebook() -> str:
    imports = _imports().replace("as np\n", "as np\n\nfrom seqlens.lab.handouts import check_lab\n")
    exercises = (f'{exercise_source(n)}\n\ncheck_lab(globals(), "{n}")' for n in EXERCISES)
    code = imports, *exercises, f'check_lab(globals(), sentence="{SENTENCE}")'
    cells: list[dict[str, Any]] = [{"cell_type": "markdown", "source": _INTRODUCTION + _NOTATION}]
    cells += [
        {"cell_type": "code", "source": c, "outputs": [], "execution_count": None} for c in code
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": [cell | {"id": f"cell-{i}", "metadata": {}} for i, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1)
