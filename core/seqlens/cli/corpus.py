"""`seqlens corpus`."""

import json
from collections.abc import Iterator
from typing import Annotated

import typer

from seqlens.cli.corpus_options import CorpusArgument, Download, fetch_if_asked, with_reading_flags
from seqlens.cli.messages import tell
from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.corpus import Corpus
from seqlens.corpora.readers import SEPARATORS, CorpusReader, Preview, ReadOptions
from seqlens.corpora.sources import corpus_paths, known_name, open_corpus


@with_reading_flags
def corpus(
    spec: CorpusArgument,
    options: ReadOptions,
    pairs: Annotated[
        bool, typer.Option("--pairs", help="Print each pair as a line of JSON instead.")
    ] = False,
    download: Download = False,
) -> None:
    """Show what is read from a corpus, and what is dropped."""
    fetch_if_asked(spec, download)
    if known_name(spec):
        read, detected = open_corpus(spec, options), None
    else:
        reader = CorpusReader(corpus_paths(spec), options)
        read, detected = reader.corpus(), reader.preview()
        tell(*detected.notes)
    if pairs:
        tell(*(f"Dropped, {reason}: {count:,}" for reason, count in read.dropped.items()))
        for pair in read.pairs:
            print(json.dumps(pair, ensure_ascii=False))
    else:
        print("\n".join(f"{label:<10} {text}" for label, text in _summary(read, detected)))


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
