"""What the commands write on standard error: notes, errors and progress bars."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from seqlens.errors import with_field_names

if TYPE_CHECKING:
    import rich.progress

    from seqlens.evaluation.systems import Progress

_FLAGS = {"quoted": "--no-quoted", "header": "--header, --no-header"}


def with_flags(message: str | Exception) -> str:
    """The text of a note or an error, with the flags that it advises."""
    return with_field_names(message, lambda name: _FLAGS.get(name, f"--{name.replace('_', '-')}"))


def tell(*notes: str, prefix: str = "") -> None:
    """Print a line for each note."""
    for note in notes:
        typer.echo(prefix + with_flags(note), err=True)


def bars(*columns: "rich.progress.ProgressColumn") -> "rich.progress.Progress":
    """Progress bars, each with `columns` and a description. Only a terminal shows them."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = BarColumn(20), *columns, TextColumn("{task.description}", markup=False)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar for work that reports its progress, such as translating a test set."""
    with bars() as shown:
        task = shown.add_task("", total=1)
        yield lambda label, done: shown.update(task, description=label, completed=done)
