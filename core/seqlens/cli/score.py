"""`seqlens score`."""

import seqlens
from seqlens.cli.lines import at_line, input_lines, json_line, reading_notes, target_notes
from seqlens.cli.messages import tell
from seqlens.cli.options import Alpha, AsJson, AsTyped, ModelName, Normalisation
from seqlens.errors import SeqlensError
from seqlens.search.settings import SearchSettings
from seqlens.text.cleaning import clean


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
        if trace:
            notes = *reading_notes(trace), *target_notes(translator, trace.text)
            tell(*notes, prefix=f"Line {number}: ")
        logprob = f"{trace.best.logprob:.4f}" if trace else ""
        print(json_line(trace) if as_json else logprob, flush=True)


def _pair(line: str) -> tuple[str, str]:
    cells = line.split("\t")
    if len(cells) < 2 or any(map(clean, cells[2:])):
        raise SeqlensError(f"Expected source<TAB>target, but found {len(cells) - 1} tabs.")
    return cells[0], cells[1]
