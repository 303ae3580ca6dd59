"""Reading a user's own corpus: archive, then text, then table, then pairs."""

from seqlens.corpora.readers.options import ENCODINGS, MAX_BYTES, MAX_PAIRS, SEPARATORS, ReadOptions
from seqlens.corpora.readers.reader import CorpusReader, Preview, preview, read_corpus

__all__ = [
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_PAIRS",
    "SEPARATORS",
    "CorpusReader",
    "Preview",
    "ReadOptions",
    "preview",
    "read_corpus",
]
