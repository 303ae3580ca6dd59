"""What a generated task knows about a source: its target, and where each part came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Span = tuple[int, int]  # text[start:end]


class Link(NamedTuple):
    """A span of the source, and the span of the target that comes from it."""

    source: Span
    target: Span


@dataclass(frozen=True)
class Alignment:
    """A source, its right target, and their links.

    Links are spans of characters, in target order, so they fit any tokenisation.
    """

    source: str  # cleaned, as a model sees it
    target: str
    links: tuple[Link, ...]


Piece = tuple[str, Span | None]  # target text, and the part of the source that it renders


def assemble(source: str, pieces: Iterable[Piece]) -> Alignment:
    target, links = "", []
    for text, span in pieces:
        if span:
            links.append(Link(span, (len(target), len(target) + len(text))))
        target += text
    return Alignment(source, target, tuple(links))


def spaced(words: Sequence[Piece]) -> list[Piece]:
    return [piece for word in words for piece in ((" ", None), word)][1:]
