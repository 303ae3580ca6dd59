"""Text in, trace out: the face that a model shows to pages, commands and notebooks."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from seqlens.errors import SeqlensError
from seqlens.model.checkpoint import Model, load_model
from seqlens.model.config import DEFAULT_MODEL, MAX_TOKENS
from seqlens.model.registry import find_model
from seqlens.search.backtrack import build_trace
from seqlens.search.beam import beam_search
from seqlens.search.forced import force
from seqlens.search.settings import MAX_STEPS, LengthNorm, SearchSettings, Steering
from seqlens.search.trace import Hypothesis, Trace
from seqlens.text.cleaning import clean
from seqlens.text.scripts import main_script
from seqlens.text.subwords import EOS, UNK, Encoding, Vocabulary

_MAX_CHARACTERS = 16 * MAX_TOKENS  # no piece is longer than 16
_WINDOW = 1024  # sentences sorted by length together; bounds the memory of a long stream
_BATCH_ROWS = 800  # hypotheses decoded together


@dataclass(frozen=True, eq=False)
class Translator:
    """A loaded model. It keeps no state, so threads can share it."""

    model: Model
    name: str = ""

    def translate(
        self,
        text: str,
        beam: int = 5,
        *,
        max_steps: int | None = None,
        length_norm: LengthNorm = "length",
        alpha: float = 1.0,
        prefix: str = "",
    ) -> Trace:
        """Translate one sentence and record the whole search. The output begins with `prefix`."""
        settings = SearchSettings(
            beam=beam, max_steps=max_steps, length_norm=length_norm, alpha=alpha
        )
        return self.search(text, settings, Steering(prefix=self.prefix_ids(prefix)))

    def search(
        self, text: str, settings: SearchSettings, steering: Steering | None = None
    ) -> Trace:
        """`translate`, for settings and a what-if that are already records."""
        encoding = self.encode_source(text)
        if steering:
            self._check(steering, encoding)
        return self._search([(clean(text), encoding)], settings, True, steering)[0]

    def translate_all(
        self, texts: Iterable[str], settings: SearchSettings | None = None, *, record: bool = False
    ) -> Iterator[Trace]:
        """Translate a stream in batches, in order. Steps and attention are kept only on request."""
        settings = settings or SearchSettings()
        size = max(1, _BATCH_ROWS // settings.beam)
        stream = ((clean(text), self.encode_source(text)) for text in texts)
        while window := list(islice(stream, size if record else _WINDOW)):
            order = sorted(range(len(window)), key=lambda i: len(window[i][1].ids))
            traces: dict[int, Trace] = {}
            for start in range(0, len(order), size):
                batch = order[start : start + size]
                found = self._search([window[i] for i in batch], settings, record)
                traces.update(zip(batch, found, strict=True))
            yield from (traces[i] for i in range(len(window)))

    def score(self, source: str, target: str, settings: SearchSettings | None = None) -> Trace:
        """Forced decoding: a trace whose one hypothesis is `target`."""
        settings = settings or SearchSettings()
        encoding = self.encode_source(source)
        forced = force(self.model.network, encoding.ids, self.encode_target(target), settings)
        return Trace(clean(source), encoding.tokens, encoding.ids, (forced,), settings)

    def encode_source(self, text: str) -> Encoding:
        return _encode(self.model.source, text, "sentence")

    def encode_target(self, text: str) -> Encoding:
        return _encode(self.model.target, text, "translation")

    def prefix_ids(self, text: str) -> tuple[int, ...]:
        if not clean(text):
            return ()
        ids, tokens = self.encode_target(text)
        if UNK in ids:
            raise SeqlensError(
                f"This model cannot write {tokens[ids.index(UNK)]}: it never saw it."
            )
        return ids[:-1]

    def notes(self, trace: Trace) -> list[str]:
        """Reasons to distrust a translation, in words."""
        notes = []
        script = main_script(trace.source)
        if script and self._script and script != self._script and trace.unfamiliar:
            notes.append(f"This is {script} script, but the model reads {self._script} script.")
        elif trace.unfamiliar:
            unseen = " ".join(dict.fromkeys(trace.source_tokens[i] for i in trace.unfamiliar))
            notes.append(
                f"The model never saw these characters and reads them as unknown: {unseen}"
            )
        length, usual = len(trace.source_ids) - 1, self.model.data.long_source
        if length > 1.25 * usual:
            notes.append(
                f"This sentence has {length} tokens, and 99.9% of the training sentences had "
                f"{usual} or fewer. Expect parts to be dropped or repeated."
            )
        return [*notes, *_cut_off_note(trace.best, trace.settings)]

    @cached_property
    def _script(self) -> str | None:
        return main_script("".join(self.model.source.pieces[EOS + 1 :]))

    def _search(
        self,
        sentences: Sequence[tuple[str, Encoding]],
        settings: SearchSettings,
        record: bool,
        steering: Steering | None = None,
    ) -> list[Trace]:
        sources = [encoding.ids for _, encoding in sentences]
        forced = len(steering.prefix) if steering else 0
        limits = [settings.max_steps or self._step_limit(len(ids), forced) for ids in sources]
        histories = beam_search(
            self.model.network, sources, limits, settings.beam, record=record, steering=steering
        )
        applied = {limit: settings.replace(max_steps=limit) for limit in set(limits)}
        pieces = self.model.target.pieces
        return [
            build_trace(
                *sentence, history, pieces, applied[limit], record=record, steering=steering
            )
            for sentence, history, limit in zip(sentences, histories, limits, strict=True)
        ]

    def _step_limit(self, source_length: int, forced: int) -> int:
        """Twice the length that the training data leads one to expect, and ten more."""
        expected = math.ceil(source_length * max(1.0, self.model.data.length_ratio))
        return min(MAX_STEPS, max(2 * expected, forced) + 10)

    def _check(self, steering: Steering, source: Encoding) -> None:
        if not all(EOS <= i < len(self.model.target) for i in steering.prefix):
            raise SeqlensError("The prefix has a token that this model cannot write.")
        if not all(0 <= i < len(source.ids) for i in steering.look_at):
            raise SeqlensError("Attention can only move to a position within the sentence.")
        if steering.look_at and self.model.architecture.attention == "none":
            raise SeqlensError("This model has no attention to move.")


def load(model: str | Path = DEFAULT_MODEL) -> Translator:
    """A shipped model or a run by name, or any model by its folder."""
    return Translator(load_model(find_model(model)), str(model))


def _encode(vocabulary: Vocabulary, text: str, what: str) -> Encoding:
    cleaned = clean(text)
    if len(cleaned) > _MAX_CHARACTERS:
        raise SeqlensError(
            f"The {what} has {len(cleaned):,} characters; the limit is {MAX_TOKENS} tokens."
        )
    encoding = vocabulary.encode(cleaned)
    count = len(encoding.ids) - 1
    if count == 0:
        raise SeqlensError(f"The {what} is empty. Type some text.")
    if count > MAX_TOKENS:
        raise SeqlensError(f"The {what} has {count:,} tokens; the limit is {MAX_TOKENS} tokens.")
    return encoding


def _cut_off_note(best: Hypothesis, settings: SearchSettings) -> list[str]:
    note = f"No hypothesis ended within {settings.max_steps} steps, so this one is cut off."
    return [] if best.finished else [note]
