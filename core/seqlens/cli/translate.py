"""`seqlens translate`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

import seqlens
from seqlens.cli.lines import at_line, input_lines, json_line, reading_notes
from seqlens.cli.options import (
    Alpha,
    AsJson,
    AsTyped,
    Beam,
    Int8,
    MaxSteps,
    ModelName,
    Normalisation,
)
from seqlens.errors import SeqlensError
from seqlens.search.settings import SearchSettings
from seqlens.text.cleaning import clean
from seqlens.threads import keep_numpy_to_one_thread

if TYPE_CHECKING:
    from seqlens import Trace, Translator


def translate(
    text: Annotated[
        str | None, typer.Argument(help="A sentence. Without it, each line of standard input.")
    ] = None,
    model: ModelName = "en-fr",
    beam: Beam = 5,
    max_steps: MaxSteps = None,
    length_norm: Normalisation = "length",
    alpha: Alpha = 1.0,
    as_json: AsJson = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="Print JSON with every step's candidates too.")
    ] = False,
    as_typed: AsTyped = False,
    int8: Int8 = False,
) -> None:
    """Translate a sentence, or one line out for each line of standard input."""
    settings = SearchSettings(beam=beam, max_steps=max_steps, length_norm=length_norm, alpha=alpha)
    keep_numpy_to_one_thread()
    translator, record = seqlens.load(model, as_typed=as_typed, int8=int8), as_json or trace
    # The notes read the attention, so it is recorded even where it is not printed.
    search = partial(translator.translate_all, settings=settings, record=True, steps=trace)
    results = _translate_lines(translator, search) if text is None else search([text])
    for number, result in enumerate(results, 1):
        for note in [*reading_notes(result), *translator.notes(result)] if result else ():
            typer.echo(f"Line {number}: {note}" if text is None else note, err=True)
        print(json_line(result, steps=trace) if record else result or "", flush=True)


def _translate_lines(
    translator: "Translator", search: Callable[[Iterable[str]], Iterator["Trace"]]
) -> Iterator["Trace | None"]:
    """None for a blank line. A bad line ends the command, after those before it are printed."""
    numbered = enumerate((line if clean(line) else "" for line in input_lines()), 1)
    while chunk := list(islice(numbered, 1 if sys.stdin.isatty() else 1024)):
        lines, problem = _until_refused(translator, chunk)
        traces = search(filter(None, lines))
        yield from (next(traces) if line else None for line in lines)
        if problem:
            raise problem


def _until_refused(
    translator: "Translator", chunk: list[tuple[int, str]]
) -> tuple[list[str], SeqlensError | None]:
    lines: list[str] = []
    for number, line in chunk:
        try:
            with at_line(number):
                if line:
                    translator.encode_source(line)
        except SeqlensError as error:
            return lines, error
        lines.append(line)
    return lines, None
