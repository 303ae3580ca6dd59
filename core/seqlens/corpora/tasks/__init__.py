"""Generated tasks: corpora that need no download and know their true alignment."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random

from seqlens.corpora.corpus import Corpus
from seqlens.corpora.tasks import dates, grammar, reversal
from seqlens.corpora.tasks.alignment import Alignment, Link, Span
from seqlens.errors import SeqlensError
from seqlens.text.cleaning import clean

__all__ = ["TASKS", "Alignment", "Link", "Span", "Task", "task_corpus", "true_alignment"]


@dataclass(frozen=True)
class Task:
    """A generated task: how to draw a source, and how to solve it."""

    title: str
    description: str
    examples: tuple[str, str, str]  # sources to try; never in the corpus
    draw: Callable[[Random], str]
    solve: Callable[[str], Alignment | None]
    languages: tuple[str, str] = ("", "")
    size: int = 20_000  # pairs


TASKS: dict[str, Task] = {
    "reversal": Task(
        title="Reverse a sequence",
        description="Write 3 to 10 letters in the opposite order.",
        examples=("s t r e s s e d", "d r a w e r", "a b c d e f g h i j"),
        draw=partial(reversal.draw, shortest=3, longest=10),
        solve=reversal.solve,
    ),
    "dates": Task(
        title="Rewrite a date",
        description="Turn a date written in one of nine styles into year-month-day.",
        examples=("Sunday, 20 July 1969", "the 9th of October 1446", "Sep 1, 2014"),
        draw=dates.draw,
        solve=dates.solve,
    ),
    "grammar": Task(
        title="A small English to French grammar",
        description="Colours move behind the noun, and words agree with it in gender and number.",
        examples=(
            "The small black cat sees a white house.",
            "Two old grey horses follow my green car.",
            "This white goat likes the pretty blue flowers.",
        ),
        draw=grammar.draw,
        solve=grammar.solve,
        languages=("en", "fr"),
    ),
    "reversal-long": Task(
        title="Reverse a long sequence",
        description="Write 2 to 50 letters in the opposite order: too many for one context vector.",
        examples=(
            "b o t t l e n e c k",
            "a b c d e f g h i j k l m n o p q r s t u v w x y z",
            "t h e q u i c k b r o w n f o x j u m p s o v e r t h e l a z y d o g",
        ),
        draw=partial(reversal.draw, shortest=2, longest=50),
        solve=reversal.solve,
        size=40_000,
    ),
}


def task_corpus(name: str) -> Corpus:
    """A task's pairs, which are distinct and the same on every call."""
    task = _task(name)
    random = Random(name)
    targets: dict[str, str] = {}
    while len(targets) < task.size:
        source = task.draw(random)
        if source not in task.examples and (alignment := task.solve(source)):
            targets[source] = alignment.target
    return Corpus(name, list(targets.items()), languages=task.languages)


def true_alignment(name: str, source: str) -> Alignment | None:
    """The right target of `source` with its links, or None if the task has no such source."""
    return _task(name).solve(clean(source))


def _task(name: str) -> Task:
    if name not in TASKS:
        raise SeqlensError(f"No task is named {name}. The tasks: {', '.join(TASKS)}.")
    return TASKS[name]
