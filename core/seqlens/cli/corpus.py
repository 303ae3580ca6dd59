"""`seqlens corpus`, and the arguments of every command that takes a corpus."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any

import typer

from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.corpus import Corpus
from seqlens.corpora.downloads import download as download_file
from seqlens.corpora.readers import SEPARATORS, Preview, ReadOptions, read_with_preview
from seqlens.corpora.sources import corpus_paths, known_name, open_corpus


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
Separator = Annotated[str | None, _option("tab, comma, semicolon, pipe, or the characters.")]
Quoted = Annotated[bool | None, _option("Quotation marks wrap cells.", "--quoted/--no-quoted")]
SkipRows = Annotated[int, _option("Rows to pass over at the top.")]
Header = Annotated[bool | None, _option("The first row names the columns.", "--header/--no-header")]
SourceColumn = Annotated[str | None, _option("A name, or a number counted from 1.")]
TargetColumn = Annotated[str | None, _option("A name, or a number counted from 1.")]
Swap = Annotated[bool, _option("Exchange source and target.", "--swap")]
Sheet = Annotated[str | None, _option("The sheet of a workbook.")]
Member = Annotated[str | None, _option("The file in an archive.")]


def read_options(context: typer.Context) -> ReadOptions:
    """From those parameters of a command that are named as the fields of `ReadOptions`."""
    return ReadOptions(**{k: v for k, v in context.params.items() if k in ReadOptions.model_fields})


def corpus(
    context: typer.Context,
    spec: CorpusArgument,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Print each pair as a line of JSON instead.")
    ] = False,
    download: Download = False,
    encoding: Encoding = None,
    separator: Separator = None,
    quoted: Quoted = None,
    skip_rows: SkipRows = 0,
    header: Header = None,
    source_column: SourceColumn = None,
    target_column: TargetColumn = None,
    swap: Swap = False,
    sheet: Sheet = None,
    member: Member = None,
) -> None:
    """Show what is read from a corpus, and what is dropped."""
    options = read_options(context)
    fetch_if_asked(spec, download)
    read, detected = _open(spec, options)
    for note in detected.notes if detected else ():
        typer.echo(note, err=True)
    if pairs:
        for reason, count in read.dropped.items():
            typer.echo(f"Dropped, {reason}: {count:,}", err=True)
        for pair in read.pairs:
            print(json.dumps(pair, ensure_ascii=False))
    else:
        print("\n".join(f"{label:<10} {text}" for label, text in _summary(read, detected)))


def fetch_if_asked(spec: Sequence[str], download: bool) -> None:
    """Download the files that a catalogue corpus lacks, with a bar on standard error."""
    name = known_name(spec)
    if not download or name is None or name not in CATALOGUE:
        return
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn

    columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn()
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bars:

        def show(task: TaskID, done: int, total: int | None) -> None:
            bars.update(task, completed=done, total=total)

        for file in CATALOGUE[name].files:
            download_file(file, partial(show, bars.add_task(file.path, total=None)))


def _open(spec: Sequence[str], options: ReadOptions) -> tuple[Corpus, Preview | None]:
    if known_name(spec):
        return open_corpus(spec, options), None
    return read_with_preview(corpus_paths(spec), options)


def _summary(read: Corpus, detected: Preview | None) -> Iterator[tuple[str, str]]:
    yield "Corpus", read.name
    if detected:
        yield from _detected(detected)
    elif read.name in CATALOGUE:
        yield "Credit", CATALOGUE[read.name].credit
    if all(read.languages):
        yield "Languages", " to ".join(read.languages)
    yield "Pairs", f"{len(read.pairs):,}"
    yield "Dropped", f"{sum(read.dropped.values()):,}"
    for reason, count in read.dropped.items():
        yield "", f"{reason}: {count:,}"
    for number, pair in enumerate(read.pairs[:3]):
        yield "" if number else "First", json.dumps(pair, ensure_ascii=False)


def _detected(detected: Preview) -> Iterator[tuple[str, str]]:
    yield "Format", detected.format
    if detected.encoding:
        yield "Encoding", detected.encoding
    if detected.separator:
        names = {mark: name for name, mark in SEPARATORS.items()}
        yield "Separator", names.get(detected.separator, repr(detected.separator))
    source, target = (
        detected.columns[n - 1] for n in (detected.source_column, detected.target_column)
    )
    yield "Columns", f"{source!r} and {target!r}{', under a header' * detected.header}"
