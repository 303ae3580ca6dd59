"""The bar that a command shows on standard error while it translates a test set."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seqlens.evaluation.systems import Progress


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    from rich import console, progress

    screen = console.Console(stderr=True)
    columns = progress.BarColumn(), progress.TextColumn("{task.description}", markup=False)
    with progress.Progress(
        *columns, console=screen, transient=True, disable=not screen.is_terminal
    ) as bars:
        task = bars.add_task("", total=1)
        yield lambda label, done: bars.update(task, description=label, completed=done)
