"""Reading a user's own corpus: archive, then text, then table, then pairs."""

from seqlens.corpora.readers.options import ENCODINGS, MAX_BYTES, MAX_PAIRS, SEPARATORS, ReadOptions
from seqlens.corpora.readers.reader import (
    Preview,
    preview,
    read_corpus,
    read_lines,
    read_with_preview,
)

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_PAIRS",
    "SEPARATORS",
    "Preview",
    "ReadOptions",
    "preview",
    "read_corpus",
    "read_lines",
    "read_with_preview",
]
