"""A user's vocabulary as a `Tokenizer`: a list of tokens, or a SentencePiece file."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike, fspath
from typing import Any, NamedTuple, cast

import sentencepiece

from seqlens.errors import SeqlensError
from seqlens.model.protocols import Ids, Tokenizer
from seqlens.text.byte_pieces import as_characters
from seqlens.text.subwords import END, START, WORD_START, Encoding, Pieces

_ABSENT = -1  # the id of a special token that a vocabulary lacks


class Specials(NamedTuple):
    """What a vocabulary calls its special tokens."""

    start: str
    end: str
    pad: str
    unknown: str


class TokenList:
    """A list of whole words; of subwords, if some begin with ▁; or of characters, with a space."""

    def __init__(self, tokens: Sequence[str], specials: Specials, side: str) -> None:
        if not tokens or not all(isinstance(token, str) and token for token in tokens):
            raise SeqlensError(f"The {side} vocabulary must be a list of strings, none empty.")
        token, times = Counter(tokens).most_common(1)[0]
        if times > 1:
            raise SeqlensError(f"The {side} vocabulary has “{token}” {times} times.")
        self._side, self._ids = side, {token: i for i, token in enumerate(tokens)}
        self._is_marked = any(token.startswith(WORD_START) for token in tokens)
        self._is_words = not self._is_marked and " " not in self._ids
        self._longest = max(map(len, tokens))
        self.start_id, self.end_id, self.pad_id, unknown = (
            self._ids.get(name, _ABSENT) for name in specials
        )
        self.unknown_id = None if unknown == _ABSENT else unknown
        self.banned_ids = tuple(sorted({self.start_id, self.pad_id} - {self.end_id, _ABSENT}))
        shown = {specials.start: START, specials.end: END}
        self.pieces = [shown.get(token) or self._piece(token) for token in tokens]

    def encode(self, sentence: str) -> Encoding:
        tokens = list(self._split(sentence))
        ids = [self._id(token) for token in tokens]
        pieces = as_characters(map(self._piece, tokens))
        if self.end_id == _ABSENT:
            return Encoding(tuple(ids), pieces)
        return Encoding((*ids, self.end_id), (*pieces, END))

    def decode(self, ids: Ids) -> str:
        return Pieces([self.pieces[i] for i in ids]).decode(range(len(ids)))

    def _piece(self, token: str) -> str:
        return WORD_START * self._is_words + token.replace(" ", WORD_START)

    def _id(self, token: str) -> int:
        if (found := self._ids.get(token, self.unknown_id)) is None:
            raise SeqlensError(
                f"“{token}” is not in the {self._side} vocabulary, which has no unknown token."
            )
        return found

    def _split(self, sentence: str) -> Iterator[str]:
        if not (self._is_words or self._is_marked):
            yield from sentence
            return
        for word in sentence.split():
            if self._is_marked:
                yield from self._longest_matches(WORD_START + word)
            else:  # "cat." is two tokens, unless the list has it as one
                yield from [word] if word in self._ids else self._without_marks(word)

    def _without_marks(self, word: str) -> list[str]:
        before, core, after = cast(re.Match[str], re.fullmatch(r"(\W*)(.*?)(\W*)", word)).groups()
        return [*before, *[core] * bool(core), *after]

    def _longest_matches(self, word: str) -> Iterator[str]:
        while word:
            starts = (word[:n] for n in range(min(len(word), self._longest), 1, -1))
            yield (token := next((s for s in starts if s in self._ids), word[0]))
            word = word[len(token) :]


class SentencePieceFile(TokenList):
    def __init__(self, path: str, specials: Specials, side: str) -> None:
        try:
            self._processor = sentencepiece.SentencePieceProcessor(model_file=path)
        except (OSError, RuntimeError):
            raise SeqlensError(
                f"{path} is missing or is no SentencePiece model. The {side} vocabulary can also "
                "be a list of tokens."
            ) from None
        ids = list(range(self._processor.get_piece_size()))
        super().__init__(self._processor.id_to_piece(ids), specials, side)

    def _split(self, sentence: str) -> Iterator[str]:
        yield from self._processor.encode(sentence, out_type=str)


def tokenizer_of(vocabulary: Any, specials: Specials, side: str) -> Tokenizer:
    if hasattr(vocabulary, "pieces") and hasattr(vocabulary, "encode"):
        return cast(Tokenizer, vocabulary)
    if isinstance(vocabulary, str | PathLike):
        found: TokenList = SentencePieceFile(fspath(vocabulary), specials, side)
    elif isinstance(vocabulary, Sequence | Mapping):
        found = TokenList(_in_order(vocabulary, side), specials, side)
    else:
        raise SeqlensError(
            f"The {side} vocabulary must be a list of tokens, a SentencePiece file or a Tokenizer, "
            f"not {type(vocabulary).__name__}."
        )
    for role, token in (("start", found.start_id), ("end", found.end_id)):
        if side == "target" and token == _ABSENT:
            raise SeqlensError(
                f"The target vocabulary has no “{getattr(specials, role)}”. "
                f"Name its {role} token with {role}=."
            )
    return found


def _in_order(vocabulary: Sequence[str] | Mapping[str, int], side: str) -> Sequence[str]:
    if not isinstance(vocabulary, Mapping):
        return vocabulary
    if set(vocabulary.values()) != set(range(len(vocabulary))):
        raise SeqlensError(f"The {side} vocabulary must map tokens to the ids 0, 1, 2 and so on.")
    return sorted(vocabulary, key=vocabulary.__getitem__)
