"""The frozen record of one decoding, which every page, command and export reads."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from seqlens.equations.basics import Array
from seqlens.model.rules import Rules
from seqlens.search.settings import SamplingSettings, SearchSettings, Steering
from seqlens.text.byte_pieces import PART
from seqlens.text.cleaning import clean
from seqlens.text.subwords import UNK

Matrix = tuple[tuple[float, ...], ...]
Fate = Literal["kept", "finished", "pruned"]


def as_matrix(rows: Iterable[Array]) -> Matrix:
    """An array, or its rows, as the tuples that a frozen record holds."""
    return tuple(tuple(row.tolist()) for row in rows)


@dataclass(frozen=True)
class Hypothesis:
    """One output, with its scores and attention."""

    text: str
    tokens: tuple[str, ...]
    ids: tuple[int, ...]
    token_logprobs: tuple[float, ...]
    logprob: float  # their sum
    score: float  # logprob, length-normalised
    finished: bool  # false: cut off at the step limit
    attention: Matrix | None  # row t predicted token t; columns are source tokens in reading order
    path: tuple[int, ...] = ()  # its rank among the candidates of each step; empty when forced


@dataclass(frozen=True)
class Candidate:
    """One continuation that a live hypothesis proposed."""

    parent: int  # the rank of that hypothesis in the step before; 0, for <s>, in the first step
    token: str
    id: int
    logprob: float  # of this token
    total: float  # of the whole hypothesis
    fate: Fate


@dataclass(frozen=True)
class Struck:
    """A token that a hypothesis would have proposed, had its model's rules not forbidden it."""

    parent: int
    token: str
    id: int
    logprob: float


@dataclass(frozen=True)
class Step:
    """One step of a search."""

    candidates: tuple[Candidate, ...]  # best total first; the first `beam` make the cut
    attention: dict[int, tuple[float, ...]] | None  # by parent: where each live hypothesis looked
    struck: tuple[Struck, ...] = ()


@dataclass(frozen=True)
class Trace:
    """The record of decoding one sentence."""

    source: str  # as the model read it
    source_tokens: tuple[str, ...]
    source_ids: tuple[int, ...]
    hypotheses: tuple[Hypothesis, ...]  # up to `beam`, best score first; or the draws, as drawn
    settings: SearchSettings  # with the step limit that applied
    outranked: tuple[Hypothesis, ...] = ()  # finished too, but beyond the best `beam`
    steps: tuple[Step, ...] = ()  # empty unless recorded
    expanded: int = 0  # hypotheses run through the decoder; each scores the whole vocabulary
    steering: Steering = Steering()  # noqa: RUF009 (it is frozen)
    typed: str = field(default="", compare=False)  # the source as it was given
    unknown_id: int | None = UNK  # of the source's tokenizer
    byte_ids: frozenset[int] = frozenset()  # likewise
    rules: Rules = Rules()  # noqa: RUF009 (it is a tuple)
    sampling: SamplingSettings | None = None  # given if the hypotheses were drawn at random

    @property
    def best(self) -> Hypothesis:
        if self.sampling:
            return max(self.hypotheses, key=lambda draw: (draw.finished, draw.score))
        return self.hypotheses[0]

    @property
    def text(self) -> str:
        return self.best.text

    @property
    def was_tidied(self) -> bool:
        return bool(self.typed) and clean(self.typed) != self.source

    @property
    def unfamiliar(self) -> tuple[int, ...]:
        """The positions of source characters that the model has no piece for, and did not copy."""
        pairs = enumerate(zip(self.source_ids, self.source_tokens, strict=False))
        return tuple(
            place
            for place, (i, token) in pairs
            if i == self.unknown_id or (i in self.byte_ids and token not in (PART, *self.text))
        )

    def to_dict(self, *, steps: bool = True) -> dict[str, Any]:
        """The trace as JSON values. The steps are most of its size, and can be left empty."""
        records = {"settings": self.settings.model_dump(), "steering": self.steering.model_dump()}
        fields = asdict(self if steps else replace(self, steps=()))
        del fields["unknown_id"], fields["byte_ids"], fields["rules"], fields["sampling"]
        records |= {"sampling": self.sampling.model_dump()} if self.sampling else {}
        return {**fields, **records, "unfamiliar": self.unfamiliar}

    def _repr_html_(self) -> str:
        # Imported here because figures depend on this module.
        from seqlens.figures.notebook import notebook_html

        return notebook_html(self)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Trace {self.source!r} → {self.text!r}>"
