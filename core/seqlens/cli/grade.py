"""`seqlens grade`."""

from pathlib import Path
from typing import Annotated

import typer

from seqlens.cli.lines import printable
from seqlens.cli.messages import progress_bar, tell
from seqlens.lab import grading
from seqlens.lab.checking import Limits

_USUAL = Limits()


def grade(
    folder: Annotated[Path, typer.Argument(help="It has a file or a folder for each student.")],
    out: Annotated[
        Path | None, typer.Option(help="Where the results go.", show_default="FOLDER/grades")
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=1, max=3600, help="Of processor time, for each submission.")
    ] = _USUAL.seconds,
    megabytes: Annotated[
        int, typer.Option(min=200, help="Of memory, for each.")
    ] = _USUAL.megabytes,
) -> None:
    """Check a class's exercises. This is no sandbox: their code runs with your rights."""
    out = out or folder / "grades"
    tell("This is no sandbox: the students' code runs with your rights.")
    with progress_bar() as progress:
        reports = grading.grade(folder, out, Limits(seconds, megabytes), progress)
    for name, report in reports.items():
        print(printable(f"{report.passed:>2} of {len(report.results)}  {name}"))
    tell(f"The table is {out / grading.TABLE}, and the feedback is beside it.")
