"""A few sentences through a few systems, with their attention, to be looked at together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from seqlens.errors import SeqlensError
from seqlens.evaluation.systems import Progress, System, no_progress
from seqlens.search.batching import batch_rows, batches
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator

MAX_SENTENCES = 48
MAX_SYSTEMS = 6
MAX_CHARACTERS = 6000  # of all the sentences
_POSITIONS = 16  # of source and output, for each row that a batch may have: under 200 MB


class Attempt(NamedTuple):
    """The result of one system on one sentence."""

    trace: Trace | None  # None: refused, for the reason in `notes`
    notes: Sequence[str]
    language: str = ""  # that it writes, if known


def check_size(sentences: int, systems: int, characters: int = 0) -> None:
    sizes = {
        "sentences": (sentences, MAX_SENTENCES),
        "models": (systems, MAX_SYSTEMS),
        "characters": (characters, MAX_CHARACTERS),
    }
    for what, (count, most) in sizes.items():
        if count > most:
            raise SeqlensError(f"A wall takes {most:,} {what} at most, not {count:,}.")


def attempts(
    system: System, sentences: Sequence[str], progress: Progress = no_progress
) -> list[Attempt]:
    """Each sentence's best hypothesis, or the reason why the model refused that sentence."""
    translator, found, lengths = system.translator, {}, {}
    for sentence in dict.fromkeys(sentences):
        try:
            tokens = len(translator.encode_source(sentence).ids)
            steps = system.settings.max_steps or translator.step_limit(tokens)
            lengths[sentence] = tokens + steps
        except SeqlensError as error:
            found[sentence] = Attempt(None, [str(error)])
    readable, most = list(lengths), max(1, batch_rows(translator.model) // system.settings.beam)
    for batch in batches(list(lengths.values()), most, most * _POSITIONS):
        progress(f"Translating with {system.label}", len(found) / len(sentences))
        texts = [readable[place] for place in batch]
        traces = translator.translate_all(texts, system.settings, record=True, steps=False)
        found |= {trace.typed: _attempt(translator, trace) for trace in traces}
    return [found[sentence] for sentence in sentences]


def _attempt(translator: Translator, trace: Trace) -> Attempt:
    best = replace(trace, hypotheses=(trace.best,), outranked=())
    return Attempt(best, translator.notes(trace), translator.model.data.languages[1])
