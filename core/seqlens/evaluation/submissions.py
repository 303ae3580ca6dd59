"""Translations that another system made, to be scored like a model's."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from seqlens.corpora.readers.outputs import translations
from seqlens.corpora.readers.reader import read_lines
from seqlens.errors import SeqlensError
from seqlens.evaluation.ranking import FEW_SYSTEMS
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.metrics.raw_text import raw_text_notes
from seqlens.text.cleaning import clean

MAX_SUBMISSIONS = 200


@dataclass(frozen=True, eq=False)
class Submission:
    """A translation for each sentence of a test set."""

    label: str
    texts: Sequence[str]
    notes: Sequence[str] = ()  # reasons to distrust its scores

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256("\n".join(self.texts).encode()).hexdigest()


def read_submissions(
    paths: Sequence[Path], data: EvaluationSet, encoding: str | None = None
) -> list[Submission]:
    """Files of translations, as any toolkit writes them. Those of one name are told apart.

    Among a class's many, one that cannot be read is left out with a note.
    """
    if len(paths) > MAX_SUBMISSIONS:
        raise SeqlensError(f"{MAX_SUBMISSIONS} files of hypotheses at most, not {len(paths)}.")
    read, faults = [], []
    for path, label in zip(paths, _labels(paths), strict=True):
        try:
            read.append(_read(path, label, data, encoding))
        except SeqlensError as error:
            faults.append(error)
    if faults and (len(paths) <= FEW_SYSTEMS or not read):
        raise faults[0]
    notes = [f"Left out: {fault}" for fault in faults]
    return [replace(first, notes=[*notes, *first.notes]) for first in read[:1]] + read[1:]


def _labels(paths: Sequence[Path]) -> list[str]:
    """A distinct label for each file. In a class, a student's name is often that of her folder."""
    names = [path.name for path in paths]
    if len(paths) > FEW_SYSTEMS and len(set(names)) < len(names):
        names = [Path(*path.parts[-2:]).as_posix() for path in paths]
    return [f"{n} ({i})" if names.count(n) > 1 else n for i, n in enumerate(names, 1)]


def _read(path: Path, label: str, data: EvaluationSet, encoding: str | None) -> Submission:
    lines, notes = read_lines(path, encoding)
    lines, how = translations(label, lines)
    notes += how
    texts = [clean(line) for line in data.lines_for(label, lines)]
    notes += [f"{label}: {note}" for note in raw_text_notes(texts, [])]
    if blank := texts.count(""):
        notes.append(f"{label}: {blank:,} of the lines are blank, and count as empty translations.")
    return Submission(label, texts, notes)
