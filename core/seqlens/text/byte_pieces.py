"""Byte fallback: a character with no piece of its own is spelt in its UTF-8 bytes."""

import codecs
from collections.abc import Iterable, Sequence

BYTES = {f"<0x{value:02X}>": bytes([value]) for value in range(256)}
PART = "<part>"  # stands for each byte of a character but its last


def as_characters(pieces: Iterable[str]) -> tuple[str, ...]:
    """The pieces with no byte among them: a character's last byte is the character itself.

    A token thus depends only on those before it, as a node of the beam's tree must.
    """
    decoder, tokens = codecs.getincrementaldecoder("utf-8")("replace"), []
    for piece in pieces:
        if piece in BYTES:
            tokens.append(decoder.decode(BYTES[piece])[-1:] or PART)
        else:
            decoder.reset()
            tokens.append(piece)
    return tuple(tokens)


def token_after(before: Sequence[str], piece: str) -> str:
    """How `piece` is shown where it follows the pieces `before`."""
    return as_characters([*before[-3:], piece])[-1] if piece in BYTES else piece


def is_text(byte: bytes) -> bool:
    """Whether a byte can occur inside a word."""
    return b"!" <= byte <= b"\xf4" and byte not in b"\x7f\xc0\xc1"
