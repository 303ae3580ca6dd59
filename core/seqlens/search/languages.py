"""Noticing a sentence in the wrong language, from the words that the shipped models know."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from seqlens.corpora.tasks import TASKS
from seqlens.errors import DamagedError
from seqlens.model.checkpoint import CONFIG, TIDYING, load_optional, read_training_data
from seqlens.model.config import TrainingData
from seqlens.storage import shipped_folder
from seqlens.text.scripts import main_script
from seqlens.text.tidying import Tidying
from seqlens.text.truecasing import WORD, CaseTable


class Reader(NamedTuple):
    """A shipped model, as a judge of its source language."""

    name: str
    data: TrainingData
    words: CaseTable


def better_reader(data: TrainingData, text: str) -> Reader | None:
    """The shipped model for `text`, if that is clearly not in the language of `data`'s sources."""
    readers, language = _readers(shipped_folder()), data.languages[0]
    own = [reader for reader in readers if reader.data.languages[0] == language]
    if not own or data.corpus in TASKS:
        return None
    if language != "ko" and main_script(text) == "Hangul":  # it has no case, so no table of words
        return next((reader for reader in readers if reader.data.languages[0] == "ko"), None)
    words = {word for word in WORD.findall(text.lower().replace("’", "'")) if len(word) > 1}
    words -= {w for w in words for reader in own if not reader.words.usual.get(w, w).islower()}
    known = {reader.name: _common_words(words, reader.words) for reader in readers}
    at_home = set().union(*(known[reader.name] for reader in own))
    # The model that translates back comes first.
    for other in sorted(readers, key=lambda reader: reader.data.languages[1] != language):
        foreign, native = known[other.name] - at_home, at_home - known[other.name]
        if len(foreign) > 2 * len(native) and 2 * len(known[other.name]) >= len(words):
            return other
    return None


def language_note(data: TrainingData, reader: Reader) -> str:
    return (
        f"This looks like {reader.data.language_names[0]}, but the model reads "
        f"{data.language_names[0]}. {reader.name} translates it."
    )


def _common_words(words: set[str], table: CaseTable) -> set[str]:
    """The common lower-case words. A name has no language, and a rare word may be quoted."""
    return {word for word in words if table.is_common(word) and table.usual[word].islower()}


@lru_cache(maxsize=1)
def _readers(folder: Path) -> list[Reader]:
    readers = []
    for config in sorted(folder.glob(f"*/{CONFIG}")):
        with suppress(DamagedError):  # reported when that model is opened
            if tidying := load_optional(Tidying, config.parent / TIDYING):
                data = read_training_data(config.parent)
                readers.append(Reader(config.parent.name, data, tidying.source.cases))
    return readers
