"""Why a model wrote what it did: attribution beside attention, and one token against another."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from seqlens.analysis.anatomy import NextToken, next_tokens
from seqlens.analysis.attribution import POINTS, Attributor, Choice, Method, OnProgress
from seqlens.equations.basics import Array
from seqlens.errors import SeqlensError
from seqlens.metrics.attention import Agreement, agreement, pooled
from seqlens.model.config import DEFAULT_MODEL
from seqlens.model.protocols import Tokenizer
from seqlens.search.forced_decoding import force
from seqlens.search.settings import SearchSettings
from seqlens.search.trace import Matrix
from seqlens.search.translator import Translator, load
from seqlens.text.cleaning import clean
from seqlens.text.subwords import END, WORD_START, Encoding
from seqlens.text.words import Word


class Contrast(NamedTuple):
    """Why one token and not its rival. Each pair holds the token's value, then the rival's."""

    step: int  # counted from 0
    tokens: tuple[str, ...]
    probabilities: tuple[float, ...]
    attribution: Matrix

    @property
    def difference(self) -> tuple[float, ...]:
        """What each word adds to the token's lead over its rival."""
        return tuple(own - rival for own, rival in zip(*self.attribution, strict=True))


@dataclass(frozen=True)
class Explanation:
    """A translation's attributions. Rows are target tokens, and columns are source words."""

    source: str  # as the model read it
    typed: str
    text: str
    method: Method
    source_words: tuple[str, ...]
    target_tokens: tuple[str, ...]
    token_logprobs: tuple[float, ...]
    attribution: Matrix  # in nats; above 0, the word makes the token likelier
    attention: Matrix | None  # what a row lacks of 1 went to </s>
    completeness_errors: tuple[float, ...] | None  # of integrated gradients, for each row
    contrast: Contrast | None = None

    @property
    def agreement(self) -> Agreement | None:
        """How well attention agrees with attribution, leaving out the row of </s>."""
        rows = slice(len(self.target_tokens) - (self.target_tokens[-1] == END))
        return agreement(self.attention[rows], self.attribution[rows]) if self.attention else None

    def to_dict(self) -> dict[str, Any]:
        agreed, why = self.agreement, self.contrast
        return vars(self) | {
            "agreement": agreed and agreed._asdict(),
            "contrast": why and why._asdict() | {"difference": why.difference},
        }

    def _repr_html_(self) -> str:
        # Imported here because figures depend on this module.
        from seqlens.figures.notebook import explanation_html

        return explanation_html(self)


def explain(
    text: str,
    target: str | None = None,
    *,
    model: Translator | str | Path = DEFAULT_MODEL,
    method: Method = "occlusion",
    beam: int = 5,
    as_typed: bool = False,
    points: int = POINTS,
    step: int | None = None,
    rival: str | None = None,
) -> Explanation:
    """Explain the model's translation of `text`, or else `target`, exactly as it is given.

    With `step` (counted from 0) and `rival`, also why that step's token and not the rival.
    """
    if (step is None) != (rival is None):
        raise SeqlensError("A contrast needs both a step and a rival token.")
    translator = model if isinstance(model, Translator) else load(model)
    if target is None:
        trace = translator.search(text, SearchSettings(beam=beam), as_typed=as_typed, steps=False)
    else:
        trace = translator.score(text, target, as_typed=as_typed)
    attributor, why = Attributor(translator.model, trace, method, points), None
    if step is not None and rival is not None:
        why = contrast(attributor, Choice(step, token_named(translator.model.target, rival)))
    return replace(explanation_of(attributor), contrast=why)


def explanation_of(attributor: Attributor, tell: OnProgress = lambda _: None) -> Explanation:
    """The explanation of every token that was written.

    The tokens are forced afresh, so attention that a what-if moved is back in its place.
    """
    model, trace = attributor.model, attributor.trace
    found, written = attributor.attribute(attributor.written, tell), trace.best
    target = Encoding(written.ids, written.tokens)
    forced = force(model.network, model.target, trace.source_ids, target, trace.settings)
    rows = [Word(token, t, t + 1) for t, token in enumerate(written.tokens)]
    return Explanation(
        source=trace.source,
        typed=trace.typed,
        text=written.text,
        method=attributor.method,
        source_words=tuple(word.text for word in attributor.words),
        target_tokens=written.tokens,
        token_logprobs=forced.token_logprobs,
        attribution=found.values,
        attention=forced.attention and pooled(forced.attention, rows, attributor.words),
        completeness_errors=found.completeness_errors,
    )


def contrast(attributor: Attributor, rival: Choice) -> Contrast:
    written, step = attributor.trace.best, rival.step
    if not 0 <= step < len(written.ids):
        raise SeqlensError(f"There is no such step: the translation has {len(written.ids)} tokens.")
    choices, logprobs = [Choice(step, written.ids[step]), rival], _logprobs(attributor, step)
    return Contrast(
        step,
        (written.tokens[step], attributor.model.target.pieces[rival.token]),
        tuple(math.exp(logprobs[token]) for _, token in choices),
        attributor.attribute(choices).values,
    )


def rivals(attributor: Attributor, step: int, count: int) -> list[NextToken]:
    """The likeliest tokens at a step, less the one that was written."""
    taken, target = attributor.trace.best.ids[step], attributor.model.target
    (found,) = next_tokens(_logprobs(attributor, step)[None], [taken], target, count + 1)
    return [token for token in found if token.id != taken]


def token_named(tokenizer: Tokenizer, name: str) -> int:
    """A whole word's token, or with a leading dot one that continues a word, as in "·ure"."""
    name, pieces = clean(name), list(tokenizer.pieces)
    for piece in (name[1:],) if name.startswith("·") else (WORD_START + name, name):
        if name and piece in pieces:
            return pieces.index(piece)
    spelt = " ".join(tokenizer.encode(name).tokens[:-1]) or "nothing"
    raise SeqlensError(f"A rival is one token, but this model spells “{name}” as {spelt}.")


def _logprobs(attributor: Attributor, step: int) -> Array:
    source = attributor.trace.source_ids
    return attributor.model.network.teacher_force(source, attributor.inputs(step))[0][-1, :]
