"""Text in, trace out: the face that a model shows to pages, commands and notebooks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from seqlens.errors import SeqlensError
from seqlens.model.config import DEFAULT_MODEL, MAX_TOKENS
from seqlens.model.loaders import open_model
from seqlens.model.protocols import Ids, Tokenizer, TranslationModel, bulk_network
from seqlens.model.rules import rules_of
from seqlens.search.backtracking import build_trace
from seqlens.search.beam_search import beam_search
from seqlens.search.forced_decoding import force
from seqlens.search.notes import notes_on
from seqlens.search.sampling import as_hypothesis, sample
from seqlens.search.settings import (
    MAX_STEPS,
    LengthNorm,
    SamplingSettings,
    SearchSettings,
    Steering,
)
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.byte_pieces import BYTES, PART
from seqlens.text.cleaning import clean
from seqlens.text.scripts import main_script
from seqlens.text.subwords import END, Encoding, Pieces
from seqlens.text.tidying import final_stop

_MAX_CHARACTERS = 16 * MAX_TOKENS  # no piece is longer than 16
_WINDOW = 1024  # sentences sorted by length together; bounds the memory of a long stream
_BATCH_ROWS = 800  # hypotheses decoded together
SMALL_MODEL = 8_000_000  # parameters; a larger model gets fewer rows, as each takes more memory


class _Source(NamedTuple):
    typed: str
    read: str
    encoding: Encoding


@dataclass(frozen=True, eq=False)
class Translator:
    """A loaded model. It keeps no state, so threads can share it."""

    model: TranslationModel
    name: str = ""
    as_typed: bool = False  # true: nothing is tidied
    int8: bool = False  # true: searches are faster, and approximate

    def __post_init__(self) -> None:
        self._arithmetic()  # refuses int8 where it cannot be had

    @cached_property
    def verbatim(self) -> "Translator":
        """The same model, reading every sentence as typed."""
        return replace(self, as_typed=True) if self.tidies else self

    @property
    def tidies(self) -> bool:
        return self.model.tidying is not None and not self.as_typed

    def translate(
        self,
        text: str,
        beam: int = 5,
        *,
        max_steps: int | None = None,
        length_norm: LengthNorm = "length",
        alpha: float = 1.0,
        prefix: str = "",
        as_typed: bool = False,
    ) -> Trace:
        """Translate one sentence and record the whole search. The output begins with `prefix`."""
        settings = SearchSettings(
            beam=beam, max_steps=max_steps, length_norm=length_norm, alpha=alpha
        )
        reader = self.verbatim if as_typed else self
        steering = Steering(prefix=self.prefix_ids(reader.read_prefix(prefix)))
        return reader.search(text, settings, steering)

    def search(
        self,
        text: str,
        settings: SearchSettings,
        steering: Steering | None = None,
        *,
        as_typed: bool = False,
        steps: bool = True,
    ) -> Trace:
        """`translate`, for settings and a what-if that are already records.

        The steps grow with the square of the width. Without them, the hypotheses are all there.
        """
        source = self._source(text, as_typed)
        if steering:
            self._check(steering, source.encoding)
        return self._search([source], settings, True, steering, steps)[0]

    def sample(
        self,
        text: str,
        count: int = 10,
        *,
        temperature: float = 1.0,
        top_k: int | None = None,
        top_p: float | None = None,
        seed: int = 0,
    ) -> Trace:
        """Draw `count` translations at random. Each has the model's own log-probability."""
        sampling = SamplingSettings(
            count=count, temperature=temperature, top_k=top_k, top_p=top_p, seed=seed
        )
        return self.draw(text, sampling)

    def draw(
        self, text: str, sampling: SamplingSettings, settings: SearchSettings | None = None
    ) -> Trace:
        """`sample`, for settings that are records. `settings` has the step limit and the score."""
        _, read, (ids, tokens) = self._source(text)
        settings = settings or SearchSettings()
        limit = settings.max_steps or self.step_limit(len(ids))
        settings = settings.replace(beam=1, max_steps=limit)
        network = bulk_network(self.model) if self.int8 else self.model.network
        target, size, draws = self.model.target, batch_rows(self.model), []
        random = np.random.default_rng(sampling.seed)
        with self._arithmetic():
            for done in range(0, sampling.count, size):
                uniforms = random.random((min(size, sampling.count - done), limit))
                draws += sample(network, target, ids, uniforms, sampling, rules_of(self.model))
        hypotheses = tuple(as_hypothesis(draw, target, settings) for draw in draws)
        return self._of_source(
            Trace(read, tokens, ids, hypotheses, settings, sampling=sampling), text
        )

    def translate_all(
        self,
        texts: Iterable[str],
        settings: SearchSettings | None = None,
        *,
        record: bool = False,
        as_typed: bool = False,
        steps: bool = True,
    ) -> Iterator[Trace]:
        """Translate a stream in batches, in order. `record` keeps attention, and also `steps`."""
        settings = settings or SearchSettings()
        size = max(1, batch_rows(self.model) // settings.beam)
        stream = (self._source(text, as_typed) for text in texts)
        while window := list(islice(stream, size if record else _WINDOW)):
            order = sorted(range(len(window)), key=lambda i: len(window[i].encoding.ids))
            traces: dict[int, Trace] = {}
            for batch in self._batches(order, window, size):
                found = self._search([window[i] for i in batch], settings, record, steps=steps)
                traces.update(zip(batch, found, strict=True))
            yield from (traces[i] for i in range(len(window)))

    def _batches(self, order: list[int], window: list[_Source], size: int) -> Iterator[list[int]]:
        is_strict = getattr(self.model, "needs_equal_lengths", False)
        for _, group in groupby(order, lambda i: is_strict and len(window[i].encoding.ids)):
            while batch := list(islice(group, size)):
                yield batch

    def score(
        self,
        source: str,
        target: str,
        settings: SearchSettings | None = None,
        *,
        as_typed: bool = False,
    ) -> Trace:
        """Forced decoding: a trace whose one hypothesis is `target`, exactly as it is given."""
        settings = settings or SearchSettings()
        _, read, encoding = self._source(source, as_typed)
        forced = self.force(encoding.ids, self.encode_target(target), settings)
        trace = Trace(read, encoding.tokens, encoding.ids, (forced,), settings)
        return self._of_source(trace, source)

    def force(self, source: Ids, target: Encoding, settings: SearchSettings) -> Hypothesis:
        """`score`, for a pair that is already in tokens."""
        return force(self.model.network, self.model.target, source, target, settings)

    def read(self, text: str) -> str:
        """The sentence as the model reads it: tidied toward the text that it trained on."""
        cleaned = _within_limit(text, "sentence")
        if self.as_typed or not self.model.tidying:
            return cleaned
        read = self.model.tidying.source.tidy(cleaned)
        # A stop that was added must not be what takes a sentence over the limit.
        fits = len(read) < MAX_TOKENS or len(self.model.source.encode(read).ids) <= MAX_TOKENS + 1
        return read if fits else cleaned

    def read_translation(self, text: str, like: str) -> str:
        """A user's translation as the model would spell it. A missing stop is that of `like`."""
        cleaned = _within_limit(text, "translation")
        if self.as_typed or not self.model.tidying:
            return cleaned
        return self.model.tidying.target.tidy(cleaned, final_stop(like))

    def read_prefix(self, text: str) -> str:
        return self.read_translation(text, like="")

    def encode_source(self, text: str) -> Encoding:
        return self._source(text).encoding

    def encode_target(self, text: str) -> Encoding:
        return _encode(self.model.target, text, "translation")

    def unwritable(self, text: str) -> list[str]:
        """The characters of a translation that the model never saw, and so cannot write."""
        target = self.model.target
        encoding, banned = target.encode(clean(text)), (*target.banned_ids, target.unknown_id)
        found = (token for i, token in zip(*encoding, strict=True) if i in banned and token != PART)
        return list(dict.fromkeys(found))

    def prefix_ids(self, text: str) -> tuple[int, ...]:
        if not clean(text):
            return ()
        ids = self.encode_target(text).ids
        if unknown := self.unwritable(text):
            raise SeqlensError(f"This model cannot write {unknown[0]}: it never saw it.")
        return ids[:-1]

    def notes(self, trace: Trace) -> list[str]:
        """Reasons to distrust a translation, in words."""
        return notes_on(trace, self.model, self._script)

    @cached_property
    def _script(self) -> str | None:
        return script_of(self.model.source)

    def _source(self, text: str, as_typed: bool = False) -> _Source:
        read = (self.verbatim if as_typed else self).read(text)
        return _Source(text, read, _encode(self.model.source, read, "sentence"))

    def _search(
        self,
        sentences: Sequence[_Source],
        settings: SearchSettings,
        record: bool,
        steering: Steering | None = None,
        steps: bool = True,
    ) -> list[Trace]:
        sources = [sentence.encoding.ids for sentence in sentences]
        forced = len(steering.prefix) if steering else 0
        limits = [settings.max_steps or self.step_limit(len(ids), forced) for ids in sources]
        is_bulk = (len(sources) > 1 or self.int8) and not (steering and steering.looks)
        network = bulk_network(self.model) if is_bulk else self.model.network
        target = self.model.target
        with self._arithmetic():
            histories = beam_search(
                network,
                target,
                sources,
                limits,
                settings.beam,
                record=record,
                steering=steering,
                losers=steps,
                rules=rules_of(self.model),
            )
        applied = {limit: settings.replace(max_steps=limit) for limit in set(limits)}
        traces = (
            build_trace(
                s.read,
                s.encoding,
                history,
                target,
                applied[limit],
                record=record and steps,
                steering=steering,
            )
            for s, history, limit in zip(sentences, histories, limits, strict=True)
        )
        return [self._of_source(t, s.typed) for t, s in zip(traces, sentences, strict=True)]

    def _arithmetic(self) -> AbstractContextManager[None]:
        if not self.int8:
            return nullcontext()
        from seqlens.networks import quantisation

        if not quantisation.is_supported():
            raise SeqlensError("This processor or build of torch has no 8-bit products for int8.")
        return quantisation.quantised(True)

    def _of_source(self, trace: Trace, typed: str) -> Trace:
        source = self.model.source
        byte_ids = source.byte_ids if isinstance(source, Pieces) else frozenset()
        known: dict[str, Any] = {"unknown_id": source.unknown_id, "byte_ids": byte_ids}
        return replace(trace, typed=typed, rules=rules_of(self.model), **known)

    def step_limit(self, source_length: int, forced: int = 0) -> int:
        """Twice the length that the training data leads one to expect, and ten more."""
        expected = math.ceil(source_length * max(1.0, self.model.data.length_ratio))
        return min(MAX_STEPS, max(2 * expected, forced, 2 * rules_of(self.model).min_steps) + 10)

    def _check(self, steering: Steering, source: Encoding) -> None:
        target = self.model.target
        if any(i in target.banned_ids or not 0 <= i < len(target.pieces) for i in steering.prefix):
            raise SeqlensError("The prefix has a token that this model cannot write.")
        if not all(0 <= i < len(source.ids) for at in steering.looks.values() for i in at):
            raise SeqlensError("Attention can only move to a position within the sentence.")
        if not all(0 <= step < len(steering.prefix) for step, _ in steering.moved):
            raise SeqlensError("Attention can only move at a step that the prefix leads up to.")
        if steering.looks and not self.model.network.has_attention:
            raise SeqlensError("This model has no attention to move.")
        if steering.looks and not getattr(self.model.network, "can_look_elsewhere", True):
            raise SeqlensError("This model's own code works out its attention, so it cannot move.")


def load(
    model: str | Path = DEFAULT_MODEL, *, as_typed: bool = False, int8: bool = False
) -> Translator:
    """A shipped model or a run by name, any model by its folder, or "hf:NAME"."""
    return Translator(open_model(model), str(model), as_typed, int8)


def batch_rows(model: TranslationModel) -> int:
    return max(32, _BATCH_ROWS * SMALL_MODEL // max(SMALL_MODEL, model.parameter_count))


def script_of(tokenizer: Tokenizer) -> str | None:
    """The writing system of most of a tokenizer's pieces."""
    special = {*tokenizer.banned_ids, tokenizer.end_id}
    pieces = (piece for i, piece in enumerate(tokenizer.pieces) if i not in special)
    return main_script("".join(piece for piece in pieces if piece not in BYTES))


def _within_limit(text: str, what: str) -> str:
    cleaned = clean(text)
    if len(cleaned) > _MAX_CHARACTERS:
        raise SeqlensError(
            f"The {what} has {len(cleaned):,} characters; the limit is {MAX_TOKENS} tokens."
        )
    return cleaned


def _encode(tokenizer: Tokenizer, text: str, what: str) -> Encoding:
    encoding = tokenizer.encode(_within_limit(text, what))
    count = len(encoding.ids) - (encoding.tokens[-1:] == (END,))
    if count == 0:
        raise SeqlensError(f"The {what} is empty. Type some text.")
    if count > MAX_TOKENS:
        raise SeqlensError(f"The {what} has {count:,} tokens; the limit is {MAX_TOKENS} tokens.")
    return encoding
