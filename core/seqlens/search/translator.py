"""The Translator: it decodes text with a model, for pages, commands and notebooks alike."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from seqlens.errors import SeqlensError
from seqlens.model.config import DEFAULT_MODEL
from seqlens.model.loaders import open_model
from seqlens.model.protocols import Ids, bulk_network
from seqlens.model.rules import rules_of
from seqlens.search.backtracking import build_trace
from seqlens.search.batching import batch_rows, batches
from seqlens.search.beam_search import beam_search, check_steering
from seqlens.search.forced_decoding import force
from seqlens.search.notes import notes_on, script_of
from seqlens.search.reading import SentenceReader, Source
from seqlens.search.sampling import as_hypothesis, sample
from seqlens.search.settings import (
    MAX_STEPS,
    LengthNorm,
    SamplingSettings,
    SearchSettings,
    Steering,
)
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.subwords import Encoding, Pieces

_WINDOW = 1024  # sentences sorted by length together; bounds the memory of a long stream


@dataclass(frozen=True, eq=False)
class Translator(SentenceReader):
    """A loaded model. It keeps no state, so threads can share it."""

    int8: bool = False  # true: searches are faster, and approximate

    def __post_init__(self) -> None:
        self._precision()  # refuses int8 where it cannot be had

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
        """Beam search, as `translate`, for settings and a what-if that are already records.

        The steps grow with the square of the width. Without them, the hypotheses are all there.
        """
        source = self.read_source(text, as_typed)
        if steering:
            check_steering(steering, self.model, len(source.encoding.ids))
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
        """Sampling, as `sample`, from records. `settings` gives the step limit and the score."""
        _, read, (ids, tokens) = self.read_source(text)
        settings = settings or SearchSettings()
        limit = settings.max_steps or self.step_limit(len(ids))
        settings = settings.replace(beam=1, max_steps=limit)
        network = bulk_network(self.model) if self.int8 else self.model.network
        target, size, draws = self.model.target, batch_rows(self.model), []
        random = np.random.default_rng(sampling.seed)
        with self._precision():
            for done in range(0, sampling.count, size):
                uniforms = random.random((min(size, sampling.count - done), limit))
                draws += sample(network, target, ids, uniforms, sampling, rules_of(self.model))
        hypotheses = tuple(as_hypothesis(draw, target, settings) for draw in draws)
        return self._with_source_facts(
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
        needs_equal = getattr(self.model, "needs_equal_lengths", False)
        stream = (self.read_source(text, as_typed) for text in texts)
        while window := list(islice(stream, size if record else _WINDOW)):
            lengths = [len(source.encoding.ids) for source in window]
            traces: dict[int, Trace] = {}
            for batch in batches(lengths, size, equal_lengths=needs_equal):
                found = self._search([window[i] for i in batch], settings, record, steps=steps)
                traces.update(zip(batch, found, strict=True))
            yield from (traces[i] for i in range(len(window)))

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
        _, read, encoding = self.read_source(source, as_typed)
        forced = self.force(encoding.ids, self.encode_target(target), settings)
        trace = Trace(read, encoding.tokens, encoding.ids, (forced,), settings)
        return self._with_source_facts(trace, source)

    def force(self, source: Ids, target: Encoding, settings: SearchSettings) -> Hypothesis:
        """Forced decoding, as `score`, for a pair that is already in tokens."""
        return force(self.model.network, self.model.target, source, target, settings)

    def notes(self, trace: Trace) -> list[str]:
        """Reasons to distrust a translation, in words."""
        return notes_on(trace, self.model, self._script)

    @cached_property
    def _script(self) -> str | None:
        return script_of(self.model.source)

    def _search(
        self,
        sentences: Sequence[Source],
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
        with self._precision():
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
        return [self._with_source_facts(t, s.typed) for t, s in zip(traces, sentences, strict=True)]

    def _precision(self) -> AbstractContextManager[None]:
        if not self.int8:
            return nullcontext()
        from seqlens.networks import quantisation

        if not quantisation.is_supported():
            raise SeqlensError("This processor or build of torch has no 8-bit products for int8.")
        return quantisation.quantised()

    def _with_source_facts(self, trace: Trace, typed: str) -> Trace:
        source = self.model.source
        byte_ids = source.byte_ids if isinstance(source, Pieces) else frozenset()
        known: dict[str, Any] = {"unknown_id": source.unknown_id, "byte_ids": byte_ids}
        return replace(trace, typed=typed, rules=rules_of(self.model), **known)

    def step_limit(self, source_length: int, forced: int = 0) -> int:
        """The default step limit: twice the length that the training data suggests, plus ten."""
        expected = math.ceil(source_length * max(1.0, self.model.data.length_ratio))
        return min(MAX_STEPS, max(2 * expected, forced, 2 * rules_of(self.model).min_steps) + 10)


def load(
    model: str | Path = DEFAULT_MODEL, *, as_typed: bool = False, int8: bool = False
) -> Translator:
    """Load a shipped model or a run by name, any model by its folder, or "hf:NAME"."""
    return Translator(open_model(model), str(model), as_typed, int8)
