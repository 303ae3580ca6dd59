"""`seqlens translate`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

import seqlens
from seqlens.cli.lines import at_line, input_lines, json_line, reading_notes
from seqlens.cli.messages import tell
from seqlens.cli.options import (
    Alpha,
    AsJson,
    AsTyped,
    Beam,
    Int8,
    MaxSteps,
    ModelName,
    Normalisation,
    Seed,
    Temperature,
    TopK,
    TopP,
    sampling_option,
)
from seqlens.errors import FieldError, SeqlensError
from seqlens.search.settings import SamplingSettings, SearchSettings
from seqlens.text.cleaning import clean
from seqlens.threads import keep_numpy_to_one_thread

if TYPE_CHECKING:
    from seqlens import Trace, Translator


def translate(
    context: typer.Context,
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
    count: Annotated[
        int | None, sampling_option("Draw this many translations at random.", "--sample")
    ] = None,
    temperature: Temperature = 1.0,
    top_k: TopK = None,
    top_p: TopP = None,
    seed: Seed = 0,
) -> None:
    """Translate a sentence, or one line out for each line of standard input."""
    settings = SearchSettings(beam=beam, max_steps=max_steps, length_norm=length_norm, alpha=alpha)
    sampling = _sampling(context)
    keep_numpy_to_one_thread()
    translator, record = seqlens.load(model, as_typed=as_typed, int8=int8), as_json or trace

    def decode(texts: Iterable[str]) -> Iterator["Trace"]:
        if sampling:
            return (translator.draw(text, sampling, settings) for text in texts)
        # The notes read the attention, so it is recorded even where it is not printed.
        return translator.translate_all(texts, settings, record=True, steps=trace)

    results = _translate_lines(translator, decode) if text is None else decode([text])
    for number, result in enumerate(results, 1):
        notes = [*reading_notes(result), *translator.notes(result)] if result else []
        tell(*notes, prefix=f"Line {number}: " if text is None else "")
        print(json_line(result, steps=trace) if record else _texts(result, count), flush=True)


def _sampling(context: typer.Context) -> SamplingSettings | None:
    """The settings of --sample. A flag that would have no effect is refused."""
    sources = {name: context.get_parameter_source(name) for name in context.params}
    typed = [name for name, source in sources.items() if source and source.name == "COMMANDLINE"]
    given = {name: context.params[name] for name in typed if name in SamplingSettings.model_fields}
    if given and "count" not in given:
        raise SeqlensError(f"{_flag(next(iter(given)))} is a setting of sampling. Add --sample N.")
    if given and (others := [name for name in typed if name in ("beam", "trace")]):
        raise SeqlensError(f"--{others[0]} belongs to beam search, so it cannot go with --sample.")
    try:
        return SamplingSettings(**given) if given else None
    except FieldError as error:
        raise SeqlensError(f"{_flag(error.field)} {error.complaint}") from None


def _flag(setting: str) -> str:
    return "--sample" if setting == "count" else f"--{setting.replace('_', '-')}"


def _texts(trace: "Trace | None", draws: int | None) -> str:
    """The translation, or a line for each draw. A blank line gets as many blank lines."""
    if trace and draws:
        return "\n".join(draw.text for draw in trace.hypotheses)
    return trace.text if trace else "\n" * ((draws or 1) - 1)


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
