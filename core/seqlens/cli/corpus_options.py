"""The arguments and options of every command that takes a corpus."""

import inspect
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Annotated, Any

import typer

from seqlens.cli.messages import bars
from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.downloads import download as download_file
from seqlens.corpora.readers import ReadOptions
from seqlens.corpora.sources import known_name


def _option(text: str, *flags: str) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel="Reading a corpus", show_default=False)


CorpusArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="CORPUS",
        help="A task, a catalogue name, one file, or a source file and a target file.",
    ),
]
Download = Annotated[bool, _option("Fetch a catalogue corpus if it is missing.", "--download")]
Encoding = Annotated[str | None, _option("Such as utf-8, utf-16, cp1252 or cp949.")]
_Column = Annotated[str | None, _option("A name, or a number counted from 1.")]
_READING_FLAGS = {
    "encoding": Encoding,
    "separator": Annotated[str | None, _option("tab, comma, semicolon, pipe, or the characters.")],
    "quoted": Annotated[bool | None, _option("Quotation marks wrap cells.")],
    "skip_rows": Annotated[int, _option("Rows to pass over at the top.")],
    "header": Annotated[bool | None, _option("The first row names the columns.")],
    "source_column": _Column,
    "target_column": _Column,
    "swap": Annotated[bool, _option("Exchange source and target.", "--swap")],
    "sheet": Annotated[str | None, _option("The sheet of a workbook.")],
    "member": Annotated[str | None, _option("The file in an archive.")],
}


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each field of `ReadOptions`, which it receives as `options`."""

    @wraps(command)
    def run(**given: Any) -> None:
        options = ReadOptions(**{name: given.pop(name) for name in _READING_FLAGS})
        command(options=options, **given)

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    keyword = partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    flags = [
        keyword(name, default=usual, annotation=_READING_FLAGS[name])
        for name, usual in ReadOptions()
    ]
    run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    return run


def fetch_if_asked(spec: Sequence[str], download: bool) -> None:
    """Download the files that a catalogue corpus lacks, with a bar on standard error."""
    name = known_name(spec)
    if not download or name is None or name not in CATALOGUE:
        return
    from rich.progress import DownloadColumn, TaskID

    def show(task: TaskID, done: int, total: int | None) -> None:
        shown.update(task, completed=done, total=total)

    with bars(DownloadColumn()) as shown:
        for file in CATALOGUE[name].files:
            download_file(file, partial(show, shown.add_task(file.path, total=None)))
