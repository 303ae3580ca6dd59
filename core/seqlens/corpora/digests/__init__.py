"""Hashes of training sentences, which tell whether a model saw a sentence without holding it.

The files here are those of the shipped models' corpora, which a user may have under any name.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from seqlens.corpora.splits import key

Digests = NDArray[np.int64]

_BYTES = 5  # among 500,000 sentences, one new sentence in two million is mistaken for one of them


def digests(sentences: Iterable[str]) -> Digests:
    """A hash of each sentence, whatever its case, spacing and punctuation."""
    hashes = (hashlib.sha256((key(s) or s).encode()).digest()[:_BYTES] for s in sentences)
    return np.fromiter(map(int.from_bytes, hashes), np.int64)


def stored_digests(corpus: str) -> Digests | None:
    """The hashes of both sides of a corpus's training split, if the package has them."""
    paths = {path.stem: path for path in Path(__file__).parent.glob("*.npz")}
    if corpus not in paths:
        return None
    with np.load(paths[corpus]) as stored:
        return np.cumsum(np.ascontiguousarray(stored["gaps"].T).view("<i8").ravel())


def store_digests(corpus: str, sentences: Iterable[str]) -> None:
    """Store the sentences' hashes as sorted gaps, byte by byte, so that they compress well."""
    gaps = np.diff(np.unique(digests(sentences)), prepend=0).astype("<i8")
    by_byte = np.ascontiguousarray(gaps.view(np.uint8).reshape(-1, 8).T)
    np.savez_compressed(Path(__file__).with_name(f"{corpus}.npz"), gaps=by_byte)
