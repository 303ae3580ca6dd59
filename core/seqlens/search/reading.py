"""Reading what a user types: cleaning and tidying it, and splitting it into a model's tokens."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from seqlens.errors import SeqlensError
from seqlens.model.config import MAX_TOKENS
from seqlens.model.protocols import Tokenizer, TranslationModel
from seqlens.text.byte_pieces import PART
from seqlens.text.cleaning import clean
from seqlens.text.subwords import END, Encoding
from seqlens.text.tidying import final_stop

_MAX_CHARACTERS = 16 * MAX_TOKENS  # no piece is longer than 16


class Source(NamedTuple):
    """A sentence as it was typed, as it is read, and in tokens."""

    typed: str
    read: str
    encoding: Encoding


@dataclass(frozen=True, eq=False)
class SentenceReader:
    """The part of a Translator that turns text into tokens."""

    model: TranslationModel
    name: str = ""
    as_typed: bool = False  # true: nothing is tidied

    @cached_property
    def verbatim(self) -> Self:
        """The same model, reading every sentence as typed."""
        return replace(self, as_typed=True) if self.tidies else self

    @property
    def tidies(self) -> bool:
        return self.model.tidying is not None and not self.as_typed

    def read_source(self, text: str, as_typed: bool = False) -> Source:
        read = (self.verbatim if as_typed else self).read(text)
        return Source(text, read, _encode(self.model.source, read, "sentence"))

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
        return self.read_source(text).encoding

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
