"""SentencePiece's encoder in Python, for the BPE models that seqlens trains."""

import math
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

_SPACE = "▁"
_NORMAL, _UNKNOWN = 1, 2  # types of piece
_VARINT, _WITH_LENGTH, _SIZES = 0, 2, {1: 8, 5: 4}  # the wire types of a protocol buffer


class SentencePieceProcessor:
    """The part of the library's class that `Vocabulary` uses. It normalises nothing but spaces."""

    def __init__(self, model_proto: bytes) -> None:
        # Field 1 of a model repeats its pieces, each with its text, score and type.
        pieces = [dict(_fields(value)) for number, value in _fields(model_proto) if number == 1]
        self._pieces: list[str] = [piece[1].decode() for piece in pieces]
        self._ids = {text: i for i, text in enumerate(self._pieces)}
        self._unknown = next(i for i, piece in enumerate(pieces) if piece.get(3) == _UNKNOWN)
        self._scores: dict[str, float] = {
            text: struct.unpack("<f", piece.get(2, bytes(4)))[0]
            for text, piece in zip(self._pieces, pieces, strict=True)
            if piece.get(3, _NORMAL) == _NORMAL
        }

    def get_piece_size(self) -> int:
        return len(self._pieces)

    def id_to_piece(self, ids: list[int]) -> list[str]:
        return [self._pieces[i] for i in ids]

    def encode(self, text: str | list[str], out_type: type = int, num_threads: int = 1) -> Any:
        if isinstance(text, list):
            return [self.encode(sentence, out_type) for sentence in text]
        marked = "".join(_SPACE + word for word in text.split(" ") if word).rstrip(_SPACE)
        pieces = self._with_unknown(self._merged(list(marked)))
        return pieces if out_type is str else [self._id(piece) for piece in pieces]

    def _merged(self, symbols: list[str]) -> list[str]:
        """Join the pair with the best score, the leftmost of equals, until no pair is a piece."""

        def scores_of(run: list[str]) -> list[float]:
            return [self._scores.get(left + right, -math.inf) for left, right in pairwise(run)]

        scores = scores_of(symbols)
        while (best := max(scores, default=-math.inf)) > -math.inf:
            i = scores.index(best)
            symbols[i : i + 2] = [symbols[i] + symbols[i + 1]]
            before = max(0, i - 1)
            scores[before : i + 2] = scores_of(symbols[before : i + 2])
        return symbols

    def _with_unknown(self, symbols: list[str]) -> list[str]:
        """An unknown character becomes its bytes. Without those, a run of them is one piece."""
        pieces: list[str] = []
        follows_unknown = False
        for symbol in symbols:
            is_unknown = symbol not in self._scores
            if is_unknown and "<0x00>" in self._ids:
                pieces += (f"<0x{byte:02X}>" for byte in symbol.encode())
            elif is_unknown and follows_unknown:
                pieces[-1] += symbol
            else:
                pieces.append(symbol)
            follows_unknown = is_unknown
        return pieces

    def _id(self, piece: str) -> int:
        is_known = piece in self._scores or "<0x00>" in self._ids
        return self._ids[piece] if is_known else self._unknown


def _fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """The number and the value of each field of a protocol buffer: an integer, or bytes."""
    place = 0
    while place < len(message):
        key, place = _varint(message, place)
        number, wire_type = divmod(key, 8)
        if wire_type in (_VARINT, _WITH_LENGTH):
            value, place = _varint(message, place)
        if wire_type == _VARINT:
            yield number, value
        else:
            size = _SIZES.get(wire_type) or value
            yield number, message[place : place + size]
            place += size


def _varint(message: bytes, place: int) -> tuple[int, int]:
    """An integer in groups of seven bits, and the place after it."""
    value = shift = 0
    while message[place] & 0x80:
        value, shift, place = value | (message[place] & 0x7F) << shift, shift + 7, place + 1
    return value | message[place] << shift, place + 1
