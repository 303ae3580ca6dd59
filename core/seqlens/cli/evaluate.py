"""`seqlens evaluate`."""

import json
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seqlens.cli import corpus as reading
from seqlens.cli.options import Alpha, AsJson, AsTyped, MaxSteps, Normalisation, Part
from seqlens.cli.progress import progress_bar
from seqlens.corpora.readers import ReadOptions
from seqlens.errors import SeqlensError
from seqlens.evaluation.testsets import EvaluationSet, open_set, sample_set
from seqlens.metrics.statistics import METRIC_NAMES
from seqlens.search.settings import SearchSettings
from seqlens.storage import write_bytes

if TYPE_CHECKING:
    from seqlens.evaluation.report import Curve, Report, Scored
    from seqlens.evaluation.systems import System

Models = Annotated[
    list[str] | None,
    typer.Option(
        "--model", "-m", help="A name or a folder. Give two to compare them.", show_default="en-fr"
    ),
]
Beams = Annotated[
    list[int] | None,
    typer.Option(
        "--beam", "-k", help="The beam width. Give two to compare them.", show_default="5"
    ),
]
Sweep = Annotated[bool, typer.Option("--sweep", help="Also try beam widths from 1 to 50.")]
Table = Annotated[Path | None, typer.Option("--csv", help="Write every sentence to this file.")]
Save = Annotated[bool, typer.Option("--save", help="Store the numbers with the first model.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Translate again, even if cached.")]


def evaluate(
    context: typer.Context,
    spec: reading.CorpusArgument,
    models: Models = None,
    beams: Beams = None,
    max_steps: MaxSteps = None,
    length_norm: Normalisation = "length",
    alpha: Alpha = 1.0,
    split: Part = None,
    with_sweep: Sweep = False,
    table: Table = None,
    save: Save = False,
    fresh: Fresh = False,
    as_json: AsJson = False,
    download: reading.Download = False,
    encoding: reading.Encoding = None,
    separator: reading.Separator = None,
    quoted: reading.Quoted = None,
    skip_rows: reading.SkipRows = 0,
    header: reading.Header = None,
    source_column: reading.SourceColumn = None,
    target_column: reading.TargetColumn = None,
    swap: reading.Swap = False,
    sheet: reading.Sheet = None,
    member: reading.Member = None,
    as_typed: AsTyped = False,
) -> None:
    """Score one or two systems on a corpus, or on `samples`: a few dozen model-written pairs."""
    settings = SearchSettings(max_steps=max_steps, length_norm=length_norm, alpha=alpha)
    searches = [settings.replace(beam=beam) for beam in beams or [settings.beam]]
    options = reading.read_options(context)
    if table:
        _check_destination(table, spec)
    reading.fetch_if_asked(spec, download)
    data = None if spec == ["samples"] else open_set(spec, options, split)
    if data is None and (split not in (None, "all") or options != ReadOptions()):
        raise SeqlensError("The samples follow the model, and take no --split or reading options.")

    from seqlens.evaluation import scoring, sweep
    from seqlens.evaluation.report import save_report
    from seqlens.model.config import DEFAULT_MODEL
    from seqlens.model.registry import find_model

    systems = _systems(models or [DEFAULT_MODEL], searches, as_typed)
    data = data or _samples(systems[0])
    warnings = scoring.mismatches(systems, data)
    _tell(warnings)  # before the wait, not after it
    with progress_bar() as progress:
        result = scoring.evaluate(systems, data, progress, fresh=fresh)
        curves = sweep.sweep(systems, data, progress, fresh=fresh) if with_sweep else []
    report = result.report.replace(sweep=curves, command=shlex.join(["seqlens", *sys.argv[1:]]))
    _tell(report.notes[len(warnings) :])
    print(
        json.dumps(report.to_dict(), ensure_ascii=False) if as_json else "\n".join(_lines(report))
    )
    if table:
        from seqlens.figures.evaluation.report import sentences_csv

        write_bytes(table, sentences_csv(report, result.table).encode())
    if save:
        save_report(report, find_model(systems[0].translator.name))


def _check_destination(table: Path, spec: Sequence[str]) -> None:
    if table.is_dir() or not table.parent.is_dir():
        raise SeqlensError(f"{table} cannot be written: name a file in a folder that exists.")
    if table.exists() and any(Path(part).exists() and table.samefile(part) for part in spec):
        raise SeqlensError(f"{table} is the corpus itself. Give --csv another name.")


def _systems(
    models: Sequence[str], searches: Sequence[SearchSettings], as_typed: bool
) -> list["System"]:
    from seqlens.evaluation.systems import System
    from seqlens.search.translator import load

    count = max(len(models), len(searches))
    if count > 2:
        raise SeqlensError(f"Two systems can be compared at most, not {count}.")
    translators = [load(name, as_typed=as_typed) for name in models]
    return [System(translators[end], searches[end]) for end in (0, -1)[:count]]


def _samples(system: "System") -> EvaluationSet:
    if data := sample_set(system.translator.model.data.languages):
        return data
    raise SeqlensError(
        f"There are no samples in the languages of {system.translator.name}: "
        "only English with French or Korean."
    )


def _tell(notes: Sequence[str]) -> None:
    for note in notes:
        typer.echo(note, err=True)


def _lines(report: "Report") -> Iterator[str]:
    yield report.subject
    for reason, count in report.left_out.items():
        yield f"Left out, {reason}: {count:,}"
    for system in report.systems:
        yield f"\n{system.label}"
        yield f"  {_scores(system)}  (95% intervals)"
        yield (
            f"  length ratio {system.length_ratio:.3f}, {system.exact:.1f}% exact, "
            f"translated in {system.seconds:.1f} s"
        )
        if system.tidied:
            yield f"  {system.tidied:,} of the sources were tidied (see --as-typed)"
        yield f"  {'Source ' + report.length_unit:<17} Sentences"
        for found in system.by_length:
            yield f"  {found.lengths:<17} {found.sentences:>9,}  {_scores(found)}"
    if report.comparison:
        yield "\nPaired bootstrap, the first minus the second"
    for metric, gap in report.comparison.items():
        interval = "[{:+z.2f}, {:+z.2f}]".format(*gap.interval)
        yield f"  {METRIC_NAMES[metric]} {gap.difference:+z.2f} {interval}, {gap.p_text}"
    for curve in report.sweep:
        yield from _curve_lines(curve)
    yield ""
    yield from (f"{METRIC_NAMES[metric]} {text}" for metric, text in report.signatures.items())


def _scores(scored: "Scored") -> str:
    return "  ".join(
        "{} {:5.2f} [{:5.2f}, {:5.2f}]".format(name, *scored.interval(metric))
        for metric, name in METRIC_NAMES.items()
    )


def _curve_lines(curve: "Curve") -> Iterator[str]:
    from seqlens.evaluation.sweep import findings

    yield f"\n{curve.model}, {curve.ranking}, on {curve.sentences:,} sentences"
    yield "  Beam    BLEU    chrF  Length ratio  Mean log-probability  Seconds"
    for point in curve.points:
        yield (
            f"  {point.beam:4} {point.bleu:7.2f} {point.chrf:7.2f} {point.length_ratio:13.3f} "
            f"{point.mean_logprob:21.3f} {point.seconds:8.1f}"
        )
    yield f"  {findings(curve)}"
