"""`seqlens score`."""

from typing import TYPE_CHECKING

import typer

import seqlens
from seqlens.cli.lines import at_line, input_lines, json_line, reading_notes
from seqlens.cli.options import Alpha, AsJson, AsTyped, ModelName, Normalisation
from seqlens.errors import SeqlensError
from seqlens.search.settings import SearchSettings
from seqlens.text.cleaning import clean

if TYPE_CHECKING:
    from seqlens import Trace, Translator


def score(
    model: ModelName = "en-fr",
    length_norm: Normalisation = "length",
    alpha: Alpha = 1.0,
    as_json: AsJson = False,
    as_typed: AsTyped = False,
) -> None:
    """Print the log-probability of each source<TAB>target line of standard input."""
    settings = SearchSettings(length_norm=length_norm, alpha=alpha)
    translator = seqlens.load(model, as_typed=as_typed)
    for number, line in enumerate(input_lines(), 1):
        with at_line(number):
            trace = translator.score(*_pair(line), settings) if clean(line) else None
        for note in [*reading_notes(trace), *_target_notes(translator, trace)] if trace else ():
            typer.echo(f"Line {number}: {note}", err=True)
        print(json_line(trace) if as_json else _logprob(trace), flush=True)


def _pair(line: str) -> tuple[str, str]:
    cells = line.split("\t")
    if len(cells) < 2 or any(map(clean, cells[2:])):
        raise SeqlensError(f"Expected source<TAB>target, but found {len(cells) - 1} tabs.")
    return cells[0], cells[1]


def _target_notes(translator: "Translator", trace: "Trace") -> list[str]:
    unknown = " ".join(translator.unwritable(trace.text))
    return [f"The model cannot write {unknown}, and scores it as unknown."] * bool(unknown)


def _logprob(trace: "Trace | None") -> str:
    return f"{trace.best.logprob:.4f}" if trace else ""
