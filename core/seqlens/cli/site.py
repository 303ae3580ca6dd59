"""`seqlens site`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from seqlens.cli.messages import progress_bar


def site(
    out: Annotated[Path, typer.Argument(help="A new folder, or one that holds an earlier site.")],
    download: Annotated[
        bool, typer.Option("--download", help="Fetch Pyodide and its wheels, if they are not here.")
    ] = False,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model", "-m", help="A model to publish beside the shipped ones. Repeat it."
        ),
    ] = None,
    lecture: Annotated[Path | None, typer.Option(help="The folder of your own lecture.")] = None,
) -> None:
    """Write the lecture, the live figures and the lab as a site that needs no server."""
    from seqlens.site.building import build_site
    from seqlens.site.runtime import get_runtime, runtime_folder

    runtime = get_runtime(runtime_folder(), may_download=download)
    with progress_bar() as progress:
        size = build_site(out, runtime, models or [], lecture, progress)
    print(f"The site is in {out} ({size / 1e6:.0f} MB). Put the folder on any web host.")
    print(f"To see it here: python -m http.server -b 127.0.0.1 -d {shlex.quote(str(out))}")
