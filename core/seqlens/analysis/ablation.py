"""Ablation: a Transformer with some of its heads switched off, and what that changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Annotated, NamedTuple, NoReturn, Self, cast

import numpy as np
from pydantic import Field

from seqlens.analysis.anatomy import activations_of
from seqlens.architecture import TransformerArchitecture
from seqlens.equations import transformer
from seqlens.equations.activations import Recorder, Replacements
from seqlens.equations.basics import Array, Weights
from seqlens.errors import SeqlensError
from seqlens.model.engine import SentenceState, TransformerEngine, nested
from seqlens.model.protocols import Ids, Kind, Looks, TranslationModel
from seqlens.model.trained import TrainedModel
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator

HeadCode = Annotated[str, Field(pattern=r"^(cross|encoder|decoder)-[1-9][0-9]?-[1-9][0-9]?$")]
CANNOT_SWITCH_OFF = "A head can be switched off only in a Transformer that seqlens trained."


class Head(NamedTuple):
    """One attention head. Its layer and its number count from 0."""

    kind: Kind
    layer: int
    number: int

    @classmethod
    def parse(cls, code: HeadCode) -> Self:
        kind, layer, number = code.split("-")
        return cls(cast(Kind, kind), int(layer) - 1, int(number) - 1)

    @property
    def code(self) -> HeadCode:
        """Its name in a link, as in "cross-2-1", where both numbers count from 1."""
        return f"{self.kind}-{self.layer + 1}-{self.number + 1}"


@dataclass(frozen=True)
class Ablation:
    """One translation with all the heads, and without some."""

    heads: tuple[Head, ...]
    before: Trace
    after: Trace  # the same search, without those heads
    token_logprobs: tuple[float, ...]  # of the tokens of `before`, without those heads


def switchable_heads(model: TranslationModel) -> list[Head]:
    """Every head of a Transformer that seqlens trained. Any other model has none."""
    shape = model.architecture if isinstance(model, TrainedModel) else None
    if not isinstance(shape, TransformerArchitecture):
        return []
    places = list(np.ndindex(shape.layers, shape.heads))
    kinds: tuple[Kind, ...] = "encoder", "decoder", "cross"
    return [Head(kind, *place) for kind in kinds for place in places]


def without_heads(translator: Translator, heads: Iterable[Head]) -> Translator:
    """The same model, in which these heads hand on zeros. It takes one sentence at a time."""
    model, off = translator.model, tuple(heads)
    if not off:
        return translator
    known = switchable_heads(model)
    if not (known and isinstance(model, TrainedModel)):
        raise SeqlensError(CANNOT_SWITCH_OFF)
    if missing := [head for head in off if head not in known]:
        raise SeqlensError(f"This model has no head {missing[0].code}.")
    parts = {field.name: getattr(model, field.name) for field in fields(TrainedModel)}
    return replace(translator, model=_AblatedModel(**parts, off=off), int8=False)


def ablate(translator: Translator, trace: Trace, heads: Iterable[Head]) -> Ablation:
    """Search again without `heads`, and score the translation of `trace` without them too."""
    off = tuple(heads)
    reader, best = without_heads(translator, off), trace.best
    after = reader.search(trace.source, trace.settings, trace.steering, as_typed=True, steps=False)
    logprobs = activations_of(reader.model, trace)["logprobs"][0]
    return Ablation(off, trace, after, tuple(logprobs[range(len(best.ids)), best.ids].tolist()))


def switching_off(heads: Sequence[Head]) -> Replacements:
    """The replacement that zeroes each head's weighted sum, at its attention's "context"."""

    def zeroed(kind: Kind, context: Array, layer: int) -> Array:
        kept = context.copy()  # (…, heads, positions, head width)
        kept[..., [h.number for h in heads if (h.kind, h.layer) == (kind, layer)], :, :] = 0
        return kept

    return {f"{head.kind}.context": partial(zeroed, head.kind) for head in heads}


class _AblatedEngine(TransformerEngine):
    """The Transformer's engine, with the same replacements in every pass and every step."""

    def __init__(self, shape: TransformerArchitecture, w: Weights, always: Replacements) -> None:
        super().__init__(shape, w)
        self.always = always

    def begin(self, sources: Sequence[Ids]) -> SentenceState:
        (source,), see = sources, Recorder(self.always)
        return SentenceState(transformer.encode(np.array(source), self.heads, self.w, see), [])

    def activations(self, source: Ids, inputs: Ids, replace: Replacements) -> dict[str, Array]:
        return super().activations(source, inputs, {**self.always, **replace})

    def looking_at(self, looks: Looks) -> Replacements:
        return {**self.always, **super().looking_at(looks)}


@dataclass(frozen=True, eq=False)
class _AblatedModel(TrainedModel):
    """A trained Transformer whose engine switches off some heads."""

    architecture: TransformerArchitecture
    off: tuple[Head, ...] = ()

    @cached_property
    def network(self) -> TransformerEngine:
        return _AblatedEngine(self.architecture, nested(self.weights), switching_off(self.off))

    @property
    def twin(self) -> NoReturn:
        raise SeqlensError("A model with heads switched off translates one sentence at a time.")
