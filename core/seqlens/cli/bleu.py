"""`seqlens bleu`."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any

import typer

from seqlens.cli.corpus_options import Encoding
from seqlens.cli.lines import input_lines
from seqlens.cli.options import AsJson
from seqlens.corpora.readers.formats import has_columns
from seqlens.corpora.readers.outputs import translations
from seqlens.corpora.readers.reader import read_lines, sentence_lines
from seqlens.corpora.readers.table import Findings
from seqlens.errors import SeqlensError
from seqlens.metrics.raw_text import raw_text_notes
from seqlens.metrics.worksheet import (
    ORDERS,
    BleuSettings,
    Smoothing,
    Tokenizer,
    Worksheet,
    build_worksheet,
    explain,
    line_up,
    read_weights,
)
from seqlens.metrics.worksheet_matching import (
    nearest_reference,
    position_matches,
    tallies,
    word_overlap,
)

_MAX_REFERENCES = 64
_Stream = tuple[str, list[str]]  # a name and lines

Hypotheses = Annotated[
    Path, typer.Argument(help="A file with a sentence on each line, or - for standard input.")
]
ReferenceFiles = Annotated[
    list[Path], typer.Argument(help="One or more files, each with a line for each hypothesis.")
]
Lowercase = Annotated[bool, typer.Option("--lowercase", help="Ignore case in BLEU.")]
Tokenize = Annotated[
    Tokenizer, typer.Option(help="auto is 13a, but char for Korean and for scripts without spaces.")
]
Smooth = Annotated[
    Smoothing,
    typer.Option(
        help="What an order without matches counts as. auto is exp, or none with weights."
    ),
]
Weights = Annotated[str, typer.Option(help="Of the orders from 1, as in NLTK: 0.5,0.5 is BLEU-2.")]


def bleu(
    hypotheses: Hypotheses,
    references: ReferenceFiles,
    lowercase: Lowercase = False,
    tokenizer: Tokenize = "auto",
    smoothing: Smooth = "auto",
    encoding: Encoding = None,
    as_json: AsJson = False,
    weights: Weights = "",
) -> None:
    """Work out corpus BLEU, step by step."""
    settings = BleuSettings(
        lowercase=lowercase, tokenizer=tokenizer, smoothing=smoothing, weights=read_weights(weights)
    )
    notes: list[str] = []
    first, *files = (_read(path, encoding, notes) for path in (hypotheses, *references))
    candidates, how = translations(*first)
    notes += how
    streams = [stream for file in files for stream in _columns(file, notes)]
    sheet = build_worksheet(*line_up((first[0], candidates), streams), settings)
    notes += _notes(sheet, len(streams))
    if as_json:
        print(json.dumps({**_record(sheet), "notes": notes}, ensure_ascii=False))
    else:
        print("\n".join([*(f"{label:<16} {text}" for label, text in _steps(sheet)), *notes]))


def _read(path: Path, encoding: str | None, notes: list[str]) -> _Stream:
    if str(path) == "-":
        name, text = "Standard input", "".join(f"{line}\n" for line in input_lines())
        lines, found = sentence_lines(name, text, Findings())
    else:
        name, (lines, found) = str(path), read_lines(path, encoding)
    notes += found
    return name, lines


def _columns(file: _Stream, notes: list[str]) -> list[_Stream]:
    """A file's references as one stream, or as several if tabs part them on each line."""
    name, lines = file
    if not has_columns(lines):
        return [file]
    rows = [line.split("\t", _MAX_REFERENCES) for line in lines]
    columns = list(zip_longest(*rows, fillvalue=""))
    if len(columns) > _MAX_REFERENCES:
        raise SeqlensError(f"A line of {name} has more than {_MAX_REFERENCES} references.")
    up_to = "up to " * (len(set(map(len, rows))) > 1)
    notes.append(f"Each line of {name} has {up_to}{len(columns)} references, with tabs between.")
    return [(name, list(column)) for column in columns]


def _notes(sheet: Worksheet, streams: int) -> Iterator[str]:
    yield from explain(sheet.corpus)
    yield from raw_text_notes(sheet.candidates, [texts[0] for texts in sheet.references])
    if fewer := sum(len(texts) < streams for texts in sheet.references):
        yield (
            f"Blank references are left out, on {fewer:,} of the lines. sacrebleu takes a blank "
            "for a reference of no words, so its brevity penalty can differ."
        )
    pairs = enumerate(zip(sheet.candidates, sheet.references, strict=True), 1)
    if bare := [line for line, (candidate, texts) in pairs if candidate and not texts[0]]:
        yield f"Lines with no reference count as wholly wrong: {len(bare):,}, from line {bare[0]}."


def _record(sheet: Worksheet) -> dict[str, Any]:
    corpus = sheet.corpus
    return {
        "score": corpus.score,
        "counts": corpus.counts,
        "totals": corpus.totals,
        "precisions": [100 * precision.value for precision in corpus.precisions],
        "weights": corpus.weights or None,
        "brevity_penalty": corpus.brevity_penalty,
        "hypothesis_length": corpus.candidate_length,
        "reference_length": corpus.reference_length,
        "signature": corpus.signature,
        "chrf": corpus.chrf,
        "chrf_signature": sheet.statistics.signature("chrf"),
        "sentence_scores": sheet.sentence_scores,
    }


def _steps(sheet: Worksheet) -> Iterator[tuple[str, str]]:
    corpus = sheet.corpus
    yield "Sentences", f"{len(sheet):,}"
    if len(sheet) == 1:
        yield from _word_steps(sheet)
    for n, count, total, used in zip(
        ORDERS, corpus.counts, corpus.totals, corpus.precisions, strict=False
    ):
        smoothed = f", smoothed to {used.matches:,.10g}/{used.total:,}" * (used != (count, total))
        yield f"{n}-grams", f"{count:,}/{total:,}{smoothed} = {used.value:.1%}"
    yield "Geometric mean", f"{corpus.geometric_mean:.1%}"
    lengths = f"c = {corpus.candidate_length:,}, r = {corpus.reference_length:,}"
    yield "Brevity penalty", f"{corpus.brevity_penalty:.3f} ({lengths})"
    yield "BLEU", f"{corpus.score:.2f}  {corpus.signature}"
    if corpus.weights:
        yield "From 0 to 1", f"{corpus.score / 100:.4f}"
    yield "chrF", f"{corpus.chrf:.2f}  {sheet.statistics.signature('chrf')}"
    yield "Sentence BLEU", f"{sheet.mean_sentence_score:.2f}{' on average' * (len(sheet) > 1)}"


def _word_steps(sheet: Worksheet) -> Iterator[tuple[str, str]]:
    candidate, *references = map(sheet.tokens, [sheet.candidates[0], *sheet.references[0]])
    nearest = references[nearest_reference(candidate, references)]
    yield "By position", f"{position_matches(candidate, nearest)}/{len(candidate)}"
    _, precision, recall, f_measure = word_overlap(candidate, nearest)
    yield "Words", f"precision {precision:.1%}, recall {recall:.1%}, F {f_measure:.1%}"
    for (word,), written, allowed in tallies(candidate, references, 1):
        if written > allowed > 0:
            yield "Clipped", f"{word}: {allowed} of {written} count"
