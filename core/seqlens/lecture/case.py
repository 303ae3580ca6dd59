"""What a slide is worked out from, and what comes of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.lecture.english import BACK, word_glosses
from seqlens.lecture.script import Table, fill
from seqlens.model.protocols import Ids, Looks
from seqlens.model.trained import as_trained
from seqlens.search.trace import Hypothesis, Trace
from seqlens.search.translator import Translator

Panel = dict[str, Any]  # its "kind" names a drawing of figures/lecture/deck_figure.js


class Frame(NamedTuple):
    """One moment of a figure."""

    caption: str
    rows: Sequence[Sequence[Panel]]


class Exercise(NamedTuple):
    """A slide's question, with its answer and its figure."""

    question: str
    choices: Sequence[str]
    right: int
    answer: str
    frames: Sequence[Frame]  # from the evidence for a guess to the answer
    page: str  # of the app, on which `query` opens the same case
    query: dict[str, Any]


@dataclass(frozen=True)
class Case:
    """One slide's text and models, on one sentence."""

    text: Table
    sentence: str  # as the model reads it
    model: Translator
    load: Callable[[str], Translator]

    def say(self, key: str, **values: object) -> str:
        return fill(self.text[key], **values)

    @cached_property
    def greedy(self) -> Trace:
        return self.translate(self.model)

    def translate(self, model: Translator) -> Trace:
        trace = model.translate(self.sentence, beam=1, as_typed=True)
        if len(trace.best.ids) < 2:
            raise SeqlensError(self.say("nothing_written"))
        return trace

    def activations(self, written: Ids, looks: Looks | None = None) -> dict[str, Array]:
        """Of the pass in which the model writes these tokens."""
        network, start = as_trained(self.model.model).network, self.model.model.target.start_id
        source = self.model.encode_source(self.sentence).ids
        return network.activations(source, (start, *written[:-1]), network.looking_at(looks or {}))

    @property
    def writes_french(self) -> bool:
        return self.model.model.data.languages[1] == "fr"

    def glosses(self, tokens: Sequence[str]) -> list[str]:
        """The English for each French word, at its first piece. Other languages get none."""
        return word_glosses(self.load(BACK), tokens) if self.writes_french else [""] * len(tokens)

    def in_english(self, output: Hypothesis) -> str:
        """A French output translated back, in brackets."""
        if not (self.writes_french and output.finished and output.text.strip()):
            return ""
        return f"({self.load(BACK).translate(output.text, beam=1).text})"

    def quote(self, output: Hypothesis) -> str:
        return f"“{output.text}” {self.in_english(output)}".strip()

    def link(self, **more: Any) -> dict[str, Any]:
        """The query that opens this sentence and model on another page."""
        return {"text": self.sentence, "model": self.model.name, **more}
