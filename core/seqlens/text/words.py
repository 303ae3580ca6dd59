"""From subword pieces back to the words that people read."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from seqlens.text.byte_pieces import BYTES, PART
from seqlens.text.subwords import END, WORD_START, Encoding

_JOINERS = "'’-"
_PART_LABEL = "⋯"
_EMOJI_GLUE = {*"\u200d\ufe0f🏻🏼🏽🏾🏿"}  # the joiner, the sign for colour, and skin tones


class Word(NamedTuple):
    """A word, with the place of its pieces."""

    text: str
    start: int  # its pieces are tokens[start:stop]
    stop: int


def group_words(tokens: Sequence[str]) -> list[Word]:
    """Pieces grouped into words. Punctuation stands alone, except inside "don't" or "est-ce"."""
    # A character's first bytes go with its last, which is the token that shows it.
    places = [i for i, token in enumerate(tokens) if token != PART or i == len(tokens) - 1]
    whole, firsts = [tokens[i] for i in places], [0, *(i + 1 for i in places)]
    starts = [firsts[n] for n in range(len(whole)) if _starts_word(whole, n)]
    return [
        Word(_spelt(tokens[start:stop]), start, stop)
        for start, stop in zip(starts, [*starts[1:], len(tokens)], strict=False)
    ]


def spaced_words(text: str, encode: Callable[[str], Encoding]) -> list[Word]:
    """The words between the spaces of `text`, each with the place of its pieces."""
    words = text.split()
    ending = len(encode("").ids)  # the end token, which a user's own model may not read
    stops = [len(encode(" ".join(words[: i + 1])).ids) - ending for i in range(len(words))]
    return [Word(*parts) for parts in zip(words, [0, *stops], stops, strict=False)]


def piece_label(token: str) -> str:
    """A piece for the screen: one that continues a word gets a leading dot, as in "voit ·ure"."""
    if token in BYTES:
        token = BYTES[token].decode(errors="ignore") or PART
    if token == PART:
        return _PART_LABEL
    if token.startswith(WORD_START):
        return token[1:] or "␣"
    return f"·{token}" if token[0].isalnum() else token


def _spelt(tokens: Sequence[str]) -> str:
    text = "".join(tokens).replace(WORD_START, "")
    return text.replace(PART, "") or (_PART_LABEL if text else "␣")


def _starts_word(tokens: Sequence[str], i: int) -> bool:
    if i == 0 or tokens[i] == END or tokens[i].startswith(WORD_START):
        return True
    if tokens[i - 1] == WORD_START or tokens[i] in _EMOJI_GLUE or tokens[i - 1] == "\u200d":
        return False
    before, after = "".join(tokens[max(0, i - 2) : i]), "".join(tokens[i : i + 2])
    around = before[-2:].rjust(2) + after[:2].ljust(2)
    return _is_separate(around[:3]) or _is_separate(around[1:])


def _is_separate(three: str) -> bool:
    """Whether the middle character is punctuation that does not join two letters."""
    left, middle, right = list(three)
    if middle in _JOINERS and left.isalpha() and right.isalpha():
        return False
    return unicodedata.category(middle)[0] in "PS"
