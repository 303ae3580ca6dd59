"""`seqlens train`. Its arguments are checked, and its run is on disk, before torch is imported."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from seqlens.architecture import (
    AttentionKind,
    Cell,
    Family,
    RecurrentArchitecture,
    TransformerArchitecture,
)
from seqlens.cli.corpus_options import Download, fetch_if_asked, with_reading_flags
from seqlens.cli.messages import tell
from seqlens.corpora.names import NAMES
from seqlens.corpora.readers import ReadOptions
from seqlens.corpora.sources import known_name
from seqlens.corpora.splits import Splits
from seqlens.errors import SeqlensError
from seqlens.runs.creation import check_free, complete_recipe, created
from seqlens.runs.failures import outcome_recorded
from seqlens.runs.locks import occupied
from seqlens.runs.queue import turn
from seqlens.runs.run import RUN, Run
from seqlens.runs.training_corpus import (
    TrainingCorpus,
    check_trainable,
    read_training_corpus,
    with_recipe,
)
from seqlens.training.recipe import (
    Budget,
    DeviceName,
    Optimizer,
    Precision,
    Recipe,
    corpus_tables,
    merged,
    read_recipe,
)
from seqlens.training.schedules import Schedule, TeacherForcing

_NESTED = {
    "architecture": RecurrentArchitecture.model_fields | TransformerArchitecture.model_fields,
    "teacher_forcing": TeacherForcing.model_fields,
    "budget": Budget.model_fields,
}
_MAX_THREADS = 1024


def _option(panel: str, text: str, *flags: str, **more: Any) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel=panel, show_default=False, **more)


def _model(text: str, *flags: str) -> Any:
    return _option("Model", text, *flags)


def _forcing(text: str, *flags: str) -> Any:
    return _option("Teacher forcing", text, *flags)


def _learning(text: str) -> Any:
    return _option("Learning (defaults depend on the corpus's size)", text)


@with_reading_flags
def train(
    context: typer.Context,
    options: ReadOptions,
    spec: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CORPUS",
            help="A task (grammar, dates, reversal), a catalogue name, one file, or two.",
        ),
    ] = None,
    out: Annotated[Path | None, _option("Run", "A new or empty folder for the run.")] = None,
    recipe: Annotated[Path | None, _option("Run", "Settings in TOML; flags override it.")] = None,
    resume: Annotated[Path | None, _option("Run", "The folder of a run to go on with.")] = None,
    device: Annotated[DeviceName | None, _option("Run", "auto: CUDA or MPS if present.")] = None,
    threads: Annotated[int | None, _option("Run", "CPU threads.", min=1, max=_MAX_THREADS)] = None,
    queue: Annotated[bool, typer.Option("--queue", hidden=True)] = False,  # as the app starts it
    updates: Annotated[int | None, _option("Budget", "Train for this many batches.")] = None,
    epochs: Annotated[float | None, _option("Budget", "Or passes over the pairs.")] = None,
    minutes: Annotated[float | None, _option("Budget", "Or minutes spent on updates.")] = None,
    cell: Annotated[Cell | None, _model("The recurrent cell; lstm by default.")] = None,
    layers: Annotated[int | None, _model("1 to 4; a Transformer's, up to 6 a side.")] = None,
    width: Annotated[int | None, _model("Of embeddings and states, up to 1024.")] = None,
    bidirectional: Annotated[
        bool | None, _model("The encoder's directions.", "--bidirectional/--unidirectional")
    ] = None,
    reverse_source: Annotated[
        bool | None, _model("Read the source backwards.", "--reverse-source/--no-reverse-source")
    ] = None,
    attention: Annotated[AttentionKind | None, _model("general by default.")] = None,
    schedule: Annotated[
        Schedule | None, _forcing("How ε changes; always by default.", "--teacher-forcing")
    ] = None,
    constant: Annotated[float | None, _forcing("constant: ε.")] = None,
    cutoff_epoch: Annotated[float | None, _forcing("cutoff: when; half-way by default.")] = None,
    slope: Annotated[float | None, _forcing("linear: c in max(floor, 1 − c·p).")] = None,
    floor: Annotated[float | None, _forcing("linear: the lowest ε.")] = None,
    base: Annotated[float | None, _forcing("exponential: k in kᵖ.")] = None,
    seed: Annotated[int | None, _learning("Of weights, batches, dropout and coins.")] = None,
    vocabulary: Annotated[int | None, _learning("Pieces a side; adjusted to the corpus.")] = None,
    max_length: Annotated[int | None, _learning("Pairs with more tokens are dropped.")] = None,
    batch_tokens: Annotated[int | None, _learning("Target tokens in a batch.")] = None,
    learning_rate: Annotated[float | None, _learning("AdamW's, at its peak.")] = None,
    weight_decay: Annotated[float | None, _learning("AdamW's.")] = None,
    dropout: Annotated[float | None, _learning("0 to 0.9.")] = None,
    dropout_ramp: Annotated[float | None, _learning("Epochs over which it rises from 0.")] = None,
    subword_dropout: Annotated[float | None, _learning("The chance of undoing a merge.")] = None,
    label_smoothing: Annotated[float | None, _learning("0 to below 1.")] = None,
    validations: Annotated[int | None, _learning("How many; each keeps a snapshot.")] = None,
    download: Download = False,
    init_from: Annotated[
        str | None,
        _option("Run", "A trained model to start from. --vocabulary can grow it.", metavar="MODEL"),
    ] = None,
    precision: Annotated[
        Precision | None, _learning("Of matrix products. bfloat16 is faster where it is built in.")
    ] = None,
    optimizer: Annotated[
        Optimizer | None, _learning("Muon orthogonalises the steps of the inner matrices.")
    ] = None,
    sampled_softmax: Annotated[
        float | None, _learning("The share of the run that scores only a sample of the pieces.")
    ] = None,
    family: Annotated[Family | None, _model("recurrent by default.")] = None,
    heads: Annotated[int | None, _model("A Transformer's, in each layer; 4 by default.")] = None,
    feed_forward: Annotated[int | None, _model("A Transformer's inner width.")] = None,
) -> None:
    """Train a model, or resume a run. `-m DIR` then loads the result."""
    choices = _choices(context.params)
    folder = resume or out
    if folder is None:
        raise SeqlensError("Say where the run goes with --out DIR, or name one with --resume DIR.")
    if resume and (out or recipe or choices or options != ReadOptions()):
        raise SeqlensError(
            "--resume goes on with the run's own corpus and settings. "
            "It takes only --device, --threads and --download."
        )
    run = Run(folder.expanduser())
    if int(os.environ.get("RANK", 0)) and int(os.environ.get("WORLD_SIZE", 1)) > 1:
        from seqlens.runs.worker import assist

        assist(run, device, threads)
    elif resume:
        _resume(run, device, threads, download, queue)
    else:
        choices = merged(_recipe_choices(recipe), choices) if recipe else choices
        complete, corpus = _prepare(run, choices, options, download, device)
        with created(run.folder, complete, corpus, threads, device):
            _train(run, device, threads, corpus.splits)


def _choices(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The flags that were given, as the tables of a recipe."""

    def given(names: Mapping[str, Any]) -> dict[str, Any]:
        return {name: flags[name] for name in names if flags.get(name) is not None}

    tables = {name: given(fields) for name, fields in _NESTED.items()}
    tables_given = {name: table for name, table in tables.items() if table}
    corpus = {"corpus": list(flags["spec"])} if flags["spec"] else {}
    return given(Recipe.model_fields) | tables_given | corpus


def _recipe_choices(path: Path) -> dict[str, Any]:
    """A recipe's settings. Its files are looked for beside it first, and in SEQLENS_DATA last."""
    choices = read_recipe(path)
    for table in corpus_tables(choices):
        spec = table.get("corpus")
        if isinstance(spec, list) and all(isinstance(p, str) for p in spec):
            table["corpus"] = spec if known_name(spec) else [_find(p, path.parent) for p in spec]
    parent = choices.get("init_from")
    if isinstance(parent, str) and parent and (path.parent / parent).is_dir():
        choices["init_from"] = str(path.parent / parent)
    return choices


def _find(file: str, beside: Path) -> str:
    places = [beside, Path(), Path(os.environ.get("SEQLENS_DATA", ""))]
    return next((str(place / file) for place in places if (place / file).is_file()), file)


def _prepare(
    run: Run,
    choices: dict[str, Any],
    options: ReadOptions,
    download: bool,
    device: DeviceName | None,
) -> tuple[Recipe, TrainingCorpus]:
    """The run's recipe and corpus, checked before anything is written, the quickest check first."""
    if not choices.get("corpus"):
        raise SeqlensError("Name a corpus, as in `seqlens train grammar --out DIR`.")
    # A parent's family is not known yet, so the shape cannot be checked against it.
    unshaped: dict[str, Any] = {"architecture": {}} if choices.get("init_from") else {}
    draft = Recipe(**merged({"budget": {"updates": 1}}, choices) | unshaped)
    check_free(run.folder)
    if device in ("cuda", "mps"):
        from seqlens.training.devices import choose_device

        choose_device(device)
    _fetch(draft.corpus, draft, download)
    corpus = with_recipe(read_training_corpus(draft.corpus, options), draft)
    for part in (corpus, *corpus.mixed):
        dropped = (f"Dropped, {reason}: {count:,}" for reason, count in part.dropped.items())
        tell(*part.notes, *dropped, prefix="" if part is corpus else f"{part.origin.name}: ")
    recipe = complete_recipe(choices, corpus)
    check_trainable(recipe, corpus.splits)
    _check_memory(recipe, corpus, device)
    return recipe, corpus


def _check_memory(recipe: Recipe, corpus: TrainingCorpus, device: DeviceName | None) -> None:
    from seqlens.runs.room import check_memory
    from seqlens.training.devices import choose_device

    # A CUDA device has memory of its own.
    if choose_device(device or "auto").type != "cuda" and (warning := check_memory(recipe, corpus)):
        tell(warning)


def _fetch(first: Sequence[str], recipe: Recipe, download: bool) -> None:
    names = [[NAMES]] if recipe.augment.needs_names else []
    for spec in (first, *(entry.corpus for entry in recipe.mix), *names):
        fetch_if_asked(spec, download)


def _resume(
    run: Run, device: DeviceName | None, threads: int | None, download: bool, queue: bool
) -> None:
    if not run.exists():
        raise SeqlensError(f"{run.folder} holds no run to resume: it has no {RUN}.")
    if download:
        from seqlens.training.store import load_recipe

        _fetch([run.setup().origin.name], load_recipe(run.folder), download)
    with occupied(run.folder, handed_over=queue):
        if "WORLD_SIZE" not in os.environ and _is_complete(run):
            tell(f"The run in {run.folder} has already finished.")
        else:
            _train(run, device, threads, queue=queue)


def _is_complete(run: Run) -> bool:
    """Whether a run is finished and undamaged. If it is damaged, resuming mends it."""
    if run.stored_status().state != "finished":
        return False
    from seqlens.training.store import is_intact

    return is_intact(run.folder)


def _train(
    run: Run,
    device: DeviceName | None,
    threads: int | None,
    splits: Splits | None = None,
    queue: bool = False,
) -> None:
    if not queue:
        run.forget_stop()
    with outcome_recorded(run), turn(run) if queue else nullcontext(True) as has_turn:
        run.report(state="running" if has_turn else "stopped", reason="", launched=None)
        if has_turn:
            from seqlens.cli.training_progress import training_bar
            from seqlens.runs.worker import work

            with training_bar() as watch:
                work(run, watch, device, threads, splits)
    _conclude(run)


def _conclude(run: Run) -> None:
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    folder = quote([str(run.folder)])
    if run.stored_status().state != "finished":
        tell(f"Stopped. To go on: seqlens train --resume {folder}")
        raise typer.Exit(130)
    from seqlens.training.store import load_measurements

    last = load_measurements(run.folder)[-1]
    print(
        f"Finished {last.update:,} updates. Validation, greedy: BLEU {last.bleu:.1f}, "
        f"chrF {last.chrf:.1f}, {last.exact:.1f}% exact."
    )
    tell(f"To try it: seqlens translate -m {folder}")
