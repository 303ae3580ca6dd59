"""`seqlens study`."""

from pathlib import Path
from typing import Annotated

import typer

from seqlens.cli.corpus_options import Download, fetch_if_asked
from seqlens.cli.messages import tell
from seqlens.errors import SeqlensError
from seqlens.training.recipe import DeviceName


def study(
    recipe: Annotated[
        Path | None,
        typer.Argument(
            help="A study's TOML, such as recipes/study.toml. "
            "Without it, the published study is reported and nothing is trained."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder of the runs. Give it again to resume.")
    ] = None,
    publish: Annotated[
        Path | None,
        typer.Option(
            help="The folder of the measurements and of one seed's weights.",
            show_default="OUT/published",
        ),
    ] = None,
    retime: Annotated[
        bool, typer.Option("--retime", help="Measure the cost of training on this CPU again.")
    ] = False,
    device: Annotated[DeviceName, typer.Option(help="What to train on.")] = "auto",
    download: Download = False,
    only: Annotated[
        list[str] | None,
        typer.Option(help="Train just this setting, and keep the others as published. Repeatable."),
    ] = None,
) -> None:
    """Train and measure a controlled experiment, and print its results and verdicts."""
    if (recipe is None) != (out is None) or (only and not recipe):
        raise SeqlensError("Give a recipe together with --out, the folder for its runs.")
    from seqlens.study.measurements import load_study, study_folder
    from seqlens.study.speed import time_study
    from seqlens.study.tables import markdown_report

    if recipe and out:
        publish = publish or out / "published"
        _complete(recipe, out, publish, device, download, only or [])
    elif retime and not publish:
        raise SeqlensError(
            f"--retime rewrites a study's measurements. Name it: --publish {study_folder()}"
        )
    publish = publish or study_folder()
    published = load_study(publish)
    if retime or (recipe and not published.speeds):
        for corpus in {tuple(run.recipe["corpus"]) for run in published.main}:
            fetch_if_asked(corpus, download)
        published = time_study(publish, tell)
    print(markdown_report(published))


def _complete(
    recipe: Path, out: Path, publish: Path, device: DeviceName, download: bool, only: list[str]
) -> None:
    from seqlens.study.plan import read_plan
    from seqlens.study.runner import StudyFolder
    from seqlens.training.devices import choose_device

    trials = read_plan(recipe)
    for corpus in dict.fromkeys(trial.recipe.corpus for trial in trials):
        fetch_if_asked(corpus, download)
    StudyFolder(trials, out, tell).complete(choose_device(device), publish, only)
    tell(f"Published in {publish}")
