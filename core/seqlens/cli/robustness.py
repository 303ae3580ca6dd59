"""`seqlens robustness`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

import seqlens
from seqlens.cli.corpus_options import Download, fetch_if_asked, with_reading_flags
from seqlens.cli.messages import progress_bar, tell
from seqlens.cli.options import AsJson, AsTyped, Beam, ModelName, Part
from seqlens.corpora.names import NAMES
from seqlens.corpora.readers import ReadOptions
from seqlens.corpora.sources import known_name
from seqlens.errors import SeqlensError
from seqlens.evaluation.testsets import TRAINED_ON, EvaluationSet, Split, open_set
from seqlens.search.settings import SearchSettings

if TYPE_CHECKING:
    from seqlens import Translator
    from seqlens.evaluation.robustness import Robustness, Score


@with_reading_flags
def robustness(
    options: ReadOptions,
    spec: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CORPUS",
            help="A catalogue name, one file, or two.",
            show_default="the test split of the model's own corpus",
        ),
    ] = None,
    model: ModelName = "en-fr",
    beam: Beam = 5,
    split: Part = None,
    as_typed: AsTyped = False,
    as_json: AsJson = False,
    download: Download = False,
) -> None:
    """Score a model on careless typing, FLORES, unseen names and numbers, and single words."""
    from seqlens.evaluation.robustness import flores_for, measure_robustness
    from seqlens.evaluation.scoring import mismatches
    from seqlens.evaluation.systems import System
    from seqlens.runs.overlap import trained_rows

    settings = SearchSettings(beam=beam)
    system = System(seqlens.load(model, as_typed=as_typed), settings)
    trained_on = system.translator.model.data
    for wanted in (spec or [trained_on.corpus], [NAMES], [flores_for(trained_on.languages) or ""]):
        fetch_if_asked(wanted, download)
    data = open_set(spec, options, split) if spec else _own_set(system.translator, options, split)
    if trained := trained_rows([model], data):
        tell(f"Left out, {TRAINED_ON}: {len(trained):,}")
        data = data.unseen(trained)
    if not all(data.languages):
        data = replace(data, languages=trained_on.languages)
    tell(*mismatches([system], data))
    with progress_bar() as progress:
        result = measure_robustness(system, data, progress)
    tell(*(f"{note} Add --download to fetch it." for note in result.notes))
    print(result.model_dump_json() if as_json else "\n".join(_lines(result)))


def _own_set(translator: "Translator", options: ReadOptions, split: Split | None) -> EvaluationSet:
    from seqlens.model.registry import find_model
    from seqlens.runs.run import Run
    from seqlens.runs.training_corpus import held_out_set

    run, corpus = Run(find_model(translator.name)), translator.model.data.corpus
    if run.exists() and split != "all":
        return held_out_set(run, split or "test")
    if known_name([corpus]):
        return open_set([corpus], options, split)
    raise SeqlensError(f"No held-out pairs of {translator.name} are at hand. Name a corpus.")


def _lines(result: "Robustness") -> Iterator[str]:
    part = "" if result.split == "all" else f", {result.split} split"
    yield f"{result.system}, on {result.corpus}{part}: {result.sentences:,} sentences"
    yield "\nTyped (case and the final stop are not scored)"
    yield from (_row(way, score) for way, score in result.typed.items())
    if result.flores:
        yield "\nFLORES devtest"
        yield _row("up to 20 English words", result.flores)
    shares = {
        "Unseen names copied": result.names,
        "Unseen numbers copied": result.numbers,
        "Decimals carried over": result.decimals,
        "Single words that ramble": result.single_words,
    }
    yield ""
    for label, share in shares.items():
        outcome = f"{share.percent:5.1f}% of {share.trials}" if share else "not tested"
        yield f"{label:<30}{outcome}"


def _row(label: str, score: "Score") -> str:
    return f"  {label:<28}BLEU {score.bleu:5.1f}  chrF {score.chrf:5.1f}"
