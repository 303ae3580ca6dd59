"""The right answer to a generated task, split into a model's tokens."""

from typing import NamedTuple

from seqlens.corpora.tasks import true_alignment
from seqlens.corpora.tasks.alignment import Alignment
from seqlens.search.translator import Translator


class TaskSolution(NamedTuple):
    """A task's true alignment, with both sentences in tokens."""

    truth: Alignment
    source: tuple[str, ...]
    target: tuple[str, ...]


def solve_task(translator: Translator, task: str, sentence: str) -> TaskSolution | None:
    """The task's target and links for `sentence`; None for a sentence outside the task."""
    truth = true_alignment(task, sentence)
    if truth is None:
        return None
    source = translator.verbatim.encode_source(truth.source)
    return TaskSolution(truth, source.tokens, translator.encode_target(truth.target).tokens)
