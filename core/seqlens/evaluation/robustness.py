"""How a model copes with what people really type: careless case, new names and numbers, news."""

import re
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from random import Random

from seqlens.corpora import amounts, swaps
from seqlens.corpora.catalogue import CATALOGUE, is_present
from seqlens.corpora.corpus import Pair
from seqlens.corpora.names import NAMES, latin_names
from seqlens.corpora.splits import Example
from seqlens.evaluation.systems import Progress, System, decode, no_progress, part_of
from seqlens.evaluation.testsets import EvaluationSet, open_set
from seqlens.metrics.statistics import collect
from seqlens.settings import Settings
from seqlens.text.tidying import STOPS

TRIALS = 400  # of names, of numbers and of single words
_RAMBLING = 3  # words, for a source of one


def _careless(text: str) -> str:
    return text.lower().rstrip(f" {STOPS}") or text


TYPINGS: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower case, no final stop": _careless,
    "capitals": str.upper,
    "curly apostrophes": lambda text: text.replace("'", "’"),
}


class Score(Settings):
    bleu: float
    chrf: float


class Share(Settings):
    """How often something happened in a number of trials."""

    percent: float
    trials: int


class Robustness(Settings):
    """The results of `seqlens robustness`."""

    system: str
    corpus: str
    split: str
    sentences: int
    typed: dict[str, Score]  # by way of typing; case and the final stop are not scored
    flores: Score | None  # None: a test that does not apply, or whose data is not here
    names: Share | None  # copied exactly
    numbers: Share | None
    decimals: Share | None  # written in the target language's form
    single_words: Share | None  # that ramble
    notes: tuple[str, ...]


def flores_for(languages: tuple[str, str]) -> str | None:
    """The catalogue's FLORES test set for these languages, if it has one."""
    name = "-".join(("flores", *languages))
    return name if name in CATALOGUE else None


def measure_robustness(
    system: System, data: EvaluationSet, progress: Progress = no_progress
) -> Robustness:
    """Run every test that applies.

    On a validation split, names are of the validation split too and FLORES is left alone.
    """
    flores = None if data.split == "validation" else flores_for(data.languages)
    wanted = [flores, NAMES if data.scripts == ("Latin", "Latin") else None]
    missing = [name for name in wanted if name and not is_present(name)]
    flores, names = (None if name in missing else name for name in wanted)
    parts = (part_of(progress, step / 9, 1 / 9) for step in range(9))
    return Robustness(
        system=system.label,
        corpus=data.name,
        split=data.split,
        sentences=len(data.examples),
        typed={
            way: _score(system, data, next(parts), typing, _careless)
            for way, typing in TYPINGS.items()
        },
        flores=_score(system, open_set([flores]), next(parts)) if flores else None,
        names=_copied(system, name_trials(system, data), next(parts)) if names else None,
        numbers=_copied(system, number_trials(data), next(parts)),
        decimals=_copied(system, decimal_trials(data), next(parts)),
        single_words=_rambling(system, data, next(parts)),
        notes=tuple(f"{name} is not here, so its test is left out." for name in missing),
    )


def name_trials(system: System, data: EvaluationSet) -> list[Pair]:
    """Sources with a held-out name in place of their own, each with that name."""
    tidying = system.translator.model.tidying
    seen = tidying.source.cases.usual if tidying else {}
    held_out = latin_names("validation" if data.split == "validation" else "test")
    names = [name for name in held_out if name.isascii() and name.lower() not in seen]
    pairs = _first_references(data)
    common = swaps.common_words(pairs)
    frames = [(pair, slots[0]) for pair in pairs if (slots := swaps.name_slots(pair, common))]
    return _filled(frames, Random(0).sample(names, min(TRIALS, len(names))))


def number_trials(data: EvaluationSet) -> list[Pair]:
    """Sources with a number of 2 to 5 digits in place of their own, each with that number."""
    rng, lengths = Random(0), islice(cycle((2, 3, 4, 5)), TRIALS)
    numbers = [str(rng.randrange(10 ** (length - 1), 10**length)) for length in lengths]
    rng.shuffle(numbers)  # or a frame might get only one length
    return _filled(_number_frames(data), numbers)


def decimal_trials(data: EvaluationSet) -> list[Pair]:
    """Sources with a number such as 4.5 or 12,500, each with the target's form: 4,5 or 12 500."""
    rng, count = Random(0), TRIALS * (set(data.languages) <= amounts.LANGUAGES)
    numbers = [amounts.new_decimal(data.languages, rng) for _ in range(count)]
    sources = _filled(_number_frames(data), [typed for typed, _ in numbers])
    return [(source, wanted) for (source, _), (_, wanted) in zip(sources, numbers, strict=False)]


def _number_frames(data: EvaluationSet) -> list[tuple[Pair, swaps.Slot]]:
    return [
        (pair, slots[0])
        for pair in _first_references(data)
        if (slots := swaps.number_slots(pair) or swaps.spelt_number_slots(pair, data.languages))
    ]


def _first_references(data: EvaluationSet) -> list[Pair]:
    return [(example.source, example.references[0]) for example in data.examples]


def _filled(frames: Sequence[tuple[Pair, swaps.Slot]], fillings: Sequence[str]) -> list[Pair]:
    return [
        (swaps.fill(pair, {slot: (text, text)})[0], text)
        for (pair, slot), text in zip(cycle(frames), fillings, strict=False)
    ]


def _translate(system: System, sources: Sequence[str], progress: Progress) -> list[str]:
    """A translation of each source, which is empty if the source is over the length limit."""
    data = EvaluationSet("", "all", [Example(source, ()) for source in sources])
    best = decode(system, data, progress).best
    return [best[row].text if row in best else "" for row in range(len(sources))]


def _score(
    system: System,
    data: EvaluationSet,
    progress: Progress,
    typing: Callable[[str], str] = str,
    scored_form: Callable[[str], str] = str,
) -> Score:
    """The scores after `typing` changes the sources, and `scored_form` outputs and references."""
    outputs = _translate(system, [typing(example.source) for example in data.examples], progress)
    references = [tuple(map(scored_form, example.references)) for example in data.examples]
    statistics = collect(map(scored_form, outputs), references, data.tokenizer)
    return Score(bleu=statistics.score("bleu"), chrf=statistics.score("chrf"))


def _copied(system: System, trials: Sequence[Pair], progress: Progress) -> Share | None:
    outputs = _translate(system, [source for source, _ in trials], progress)
    # A Korean particle or counter follows without a space.
    patterns = (rf"(?<![A-Za-zÀ-ÿ\d]){re.escape(text)}(?![A-Za-zÀ-ÿ\d])" for _, text in trials)
    return _share([bool(re.search(*found)) for found in zip(patterns, outputs, strict=True)])


def _rambling(system: System, data: EvaluationSet, progress: Progress) -> Share | None:
    """The share of single words whose translation has over three words, or repeats one."""
    words = sorted({w for e in data.examples for w in e.source.lower().split() if w.isalpha()})
    chosen = Random(0).sample(words, min(TRIALS, len(words)))
    outputs = [re.findall(r"[\w'’-]+", o.lower()) for o in _translate(system, chosen, progress)]
    return _share([len(o) > _RAMBLING or len(set(o)) < len(o) for o in outputs])


def _share(outcomes: Sequence[bool]) -> Share | None:
    if not outcomes:
        return None
    return Share(percent=100 * sum(outcomes) / len(outcomes), trials=len(outcomes))
