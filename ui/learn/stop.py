"""What a stop of the lecture is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ui.examples import FIRST_SENTENCE


class Answer(NamedTuple):
    """Computed from the models whenever it is shown, so that it always agrees with the figure."""

    choice: str
    reason: str


class Exercise(NamedTuple):
    """A stop, worked out for one sentence."""

    question: str  # plain text
    choices: tuple[str, ...]
    answer: Callable[[], Answer]
    # Until the reader has answered, it stops short of the answer or shows a neighbouring case.
    figure: Callable[[bool], None]
    page: str
    link: Mapping[str, Any]  # the answered figure on that page


class Paper(NamedTuple):
    name: str
    address: str


@dataclass(frozen=True)
class Stop:
    name: str
    text: str  # Markdown
    paper: Paper
    exercise: Callable[[str], Exercise]
    example: str = FIRST_SENTENCE


def arxiv(name: str, number: str) -> Paper:
    return Paper(name, f"https://arxiv.org/abs/{number}")
