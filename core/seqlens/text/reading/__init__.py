"""Reading a user's own corpus: archive, then text, then table, then pairs."""

from seqlens.text.reading.options import ENCODINGS, MAX_BYTES, MAX_PAIRS, SEPARATORS, ReadOptions
from seqlens.text.reading.reader import Preview, preview, read_corpus, read_lines, read_with_preview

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
