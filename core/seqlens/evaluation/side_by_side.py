"""A few sentences through a few systems, with their attention, to be looked at together."""

from collections.abc import Sequence
from typing import NamedTuple

from seqlens.errors import SeqlensError
from seqlens.evaluation.systems import System
from seqlens.search.trace import Trace

MAX_SENTENCES = 48
MAX_SYSTEMS = 6
MAX_CHARACTERS = 6000  # of all the sentences


class Attempt(NamedTuple):
    """One system on one sentence."""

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


def attempts(system: System, sentences: Sequence[str]) -> list[Attempt]:
    """In one batch. A sentence that is refused does not cost the others."""
    translator, found = system.translator, {}
    for sentence in sentences:
        try:
            translator.encode_source(sentence)
        except SeqlensError as error:
            found[sentence] = Attempt(None, [str(error)])
    readable = [sentence for sentence in dict.fromkeys(sentences) if sentence not in found]
    for trace in translator.translate_all(readable, system.settings, record=True, steps=False):
        found[trace.typed] = Attempt(
            trace, translator.notes(trace), translator.model.data.languages[1]
        )
    return [found[sentence] for sentence in sentences]
