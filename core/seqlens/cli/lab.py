"""`seqlens lab`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def lab(folder: Annotated[Path, typer.Argument(help="Where the two files go.")]) -> None:
    """Write the exercises, as lab.py and as a notebook."""
    from seqlens.lab.handouts import write_handouts

    script, notebook = write_handouts(folder)
    print(f"Work in {script} or in {notebook}.")
    print(f"To check it: seqlens check {shlex.quote(str(script))}")
