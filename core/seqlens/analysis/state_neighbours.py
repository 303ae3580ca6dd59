"""What a state means: the tokens of other sentences at which the model was in the nearest state."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from random import Random
from typing import Any, Literal, NamedTuple

import numpy as np

from seqlens.analysis.anatomy import activations_of
from seqlens.analysis.neighbours import PHRASEBOOK_LANGUAGES, map_coordinates, unit
from seqlens.architecture import RecurrentArchitecture
from seqlens.corpora.phrasebook import read_lines
from seqlens.corpora.tasks import TASKS
from seqlens.equations.activations import Replacements
from seqlens.equations.attention import masked
from seqlens.equations.basics import Array
from seqlens.equations.recurrent import reading_order
from seqlens.model.protocols import TranslationModel
from seqlens.model.trained import TrainedModel, as_trained
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.text.cleaning import clean
from seqlens.text.subwords import START, Encoding

Origin = Literal["phrasebook", "task", "examples"]

BANK_SENTENCES = 1000
_MOST_TRANSLATED = 60  # sentences with no translation, which the model must translate one by one
_LONGEST = 24  # source tokens of a phrasebook's or a task's sentence
_BATCH = 16
_WHOLE = -1  # the position of a context vector, which stands for no one token


class BankPair(NamedTuple):
    """One sentence of the bank, with its translation."""

    source: Encoding
    target: Encoding


@dataclass(frozen=True, eq=False)
class StateBank:
    """A model's states on many sentences, by the states' names."""

    origin: Origin
    pairs: list[BankPair]
    directions: dict[str, Array]  # (states, width), each of length 1
    places: dict[str, Array]  # (states, 2): each one's pair, and its position in that


class Occurrence(NamedTuple):
    """A token in its sentence. A context vector's has no position."""

    tokens: tuple[str, ...]
    position: int | None
    source: tuple[str, ...]  # what `tokens` translate, for a state of the decoder
    cosine: float


class Neighbourhood(NamedTuple):
    """The nearest occurrences to one state, nearest first."""

    occurrences: list[Occurrence]
    coordinates: Array  # on a map: the state itself, and then each occurrence


def state_bank(translator: Translator, sentences: int = BANK_SENTENCES) -> StateBank:
    """Run the model over example sentences, and keep its states. There may be no sentences."""
    model = as_trained(translator.model)
    origin, pairs = _example_pairs(translator, sentences)
    pairs.sort(key=lambda pair: (len(pair.source.ids), len(pair.target.ids)))
    directions: dict[str, list[Array]] = defaultdict(list)
    places: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for numbers in _batches(pairs):
        batch = [pairs[number] for number in numbers]
        for name, states in _states(_forced_pass(model, batch)).items():
            for row, (number, pair) in enumerate(zip(numbers, batch, strict=True)):
                positions = _positions(model, name, pair)
                directions[name].append(states[: len(positions), row])
                places[name] += [(number, position) for position in positions]
    return StateBank(
        origin,
        pairs,
        {name: unit(np.concatenate(rows)).astype(np.float16) for name, rows in directions.items()},
        {name: np.array(rows) for name, rows in places.items()},
    )


def nearest_states(
    bank: StateBank, model: TranslationModel, trace: Trace, count: int = 5
) -> dict[str, list[Neighbourhood]]:
    """For each state of `trace`, by its name and turn: the nearest in `count` other sentences."""
    found = {}
    is_other = np.array([pair.source.ids != trace.source_ids for pair in bank.pairs], bool)
    for name, states in _states(activations_of(model, trace)).items() if bank.pairs else ():
        cosines = unit(states) @ bank.directions[name].astype(np.float32).T
        cosines[:, ~is_other[bank.places[name][:, 0]]] = -np.inf
        found[name] = [
            _neighbourhood(bank, name, state, row, count)
            for state, row in zip(states, cosines, strict=True)
        ]
    return found


def _neighbourhood(
    bank: StateBank, name: str, state: Array, cosines: Array, count: int
) -> Neighbourhood:
    """The nearest states, at most one from a sentence."""
    rows: list[int] = []
    occurrences, sentences = [], bank.places[name][:, 0]
    while len(rows) < count and np.isfinite(cosines.max()):
        rows.append(row := int(cosines.argmax()))
        number, position = bank.places[name][row].tolist()
        source, target = (side.tokens for side in bank.pairs[number])
        shown = ((START, *target[:-1]), source) if name.startswith("decoder") else (source, ())
        place = None if position == _WHOLE else position
        occurrences.append(Occurrence(shown[0], place, shown[1], min(1, float(cosines[row]))))
        cosines = np.where(sentences == number, -np.inf, cosines)
    return Neighbourhood(occurrences, map_coordinates([state, *bank.directions[name][rows]]))


def _example_pairs(translator: Translator, count: int) -> tuple[Origin, list[BankPair]]:
    """The model's own task, or the phrasebook's test split, or else its run's own examples."""
    model = translator.model
    source, target = model.data.languages
    origin: Origin
    texts: Sequence[tuple[str, str | None]]
    if task := TASKS.get(model.data.corpus):
        random = Random(0)
        drawn = dict.fromkeys(task.draw(random) for _ in range(count))
        origin, texts = "task", [(s, found.target) for s in drawn if (found := task.solve(s))]
    elif source in PHRASEBOOK_LANGUAGES:
        lines = read_lines("test")
        Random(0).shuffle(lines)  # they are stored by topic
        origin, texts = "phrasebook", [(line[source], line.get(target)) for line in lines]
    else:
        origin, texts = "examples", [(text, None) for text in model.data.examples]
    encoded = ((s, model.source.encode(clean(s)), t) for s, t in texts)
    short = (row for row in encoded if origin == "examples" or len(row[1].ids) <= _LONGEST)
    limit = count if texts and texts[0][1] else min(count, _MOST_TRANSLATED)
    return origin, [
        BankPair(tokens, model.target.encode(clean(t)) if t else _own_translation(translator, s))
        for s, tokens, t in islice(short, limit)
    ]


def _own_translation(translator: Translator, text: str) -> Encoding:
    best = translator.translate(text, beam=1, as_typed=True).best
    return Encoding(best.ids, best.tokens)


def _batches(pairs: list[BankPair]) -> Iterator[list[int]]:
    """The numbers of pairs whose sources are equally long, so that no source needs padding."""
    for _, numbers in groupby(range(len(pairs)), lambda number: len(pairs[number].source.ids)):
        while batch := list(islice(numbers, _BATCH)):
            yield batch


def _forced_pass(model: TrainedModel, batch: list[BankPair]) -> dict[str, Array]:
    """The activations of a batch. Padding follows a target, so it changes no state before it."""
    sources: Any = np.array([pair.source.ids for pair in batch])
    inputs: Any = np.zeros((len(batch), max(len(pair.target.ids) for pair in batch)), int)
    for row, (_, target) in enumerate(batch):
        inputs[row, : len(target.ids)] = model.target.start_id, *target.ids[:-1]
    # The output layer would cost more than all the rest, and no state depends on it.
    no_output: Replacements = {"readout": lambda readout, _: readout[:1, :1]}
    if not isinstance(model.architecture, RecurrentArchitecture):
        return model.network.activations(sources, inputs, no_output)
    # The recurrent decoder attends to one source. So the sources are joined into one, and each
    # row is kept from looking at the others' tokens.
    others = np.tile(~np.eye(len(batch), dtype=bool), sources.shape[1])
    joined: Replacements = {
        "attention.values": lambda values, _: values.reshape(-1, values.shape[-1]),
        "attention.scores": lambda scores, _: masked(scores, others),
    }
    return model.network.activations(sources.T, inputs.T, {**no_output, **joined})


def _states(found: dict[str, Array]) -> dict[str, Array]:
    """The states among the activations, with a name for each layer and with their turns first."""
    if "encoder.final" in found:
        finals = {f"context.{i}": final[None] for i, final in enumerate(found["encoder.final"])}
        return finals | {n.removesuffix(".state"): a for n, a in found.items() if ".state" in n}
    return {
        f"{side}.{layer}": np.moveaxis(states, -2, 0)
        for side in ("encoder", "decoder")
        for layer, states in enumerate(found[f"{side}.state"])
    }


def _positions(model: TrainedModel, name: str, pair: BankPair) -> Sequence[int]:
    """The position in its sentence of the token that is read at each turn."""
    if name.startswith("context"):
        return [_WHOLE]
    if name.startswith("decoder"):
        return range(len(pair.target.ids))
    shape = model.architecture
    is_reversed = isinstance(shape, RecurrentArchitecture) and shape.reverse_source
    order = reading_order(len(pair.source.ids), reverse=is_reversed)
    return order[::-1] if name.endswith("leftward") else order
