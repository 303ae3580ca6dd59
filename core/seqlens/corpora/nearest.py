"""Finding the pairs whose source is most like a sentence, in a full-text index on disk."""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from seqlens.corpora.corpus import Pair
from seqlens.corpora.splits import group_by_source, key
from seqlens.errors import DamagedError
from seqlens.storage import home, trim_cache
from seqlens.text.word_counts import bare_words

_CHUNK = 5000  # sources between reports of progress
_CACHE_BYTES = 1_000_000_000
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE sources (key, source, targets);
CREATE INDEX keys ON sources (key);
CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='ascii');
"""
_SAME = "SELECT source, targets FROM sources WHERE key = ? LIMIT ?"
_NEAR = """
SELECT source, targets FROM sources
JOIN (SELECT rowid AS id, rank FROM words WHERE words MATCH ? ORDER BY rank LIMIT ?)
ON sources.rowid = id ORDER BY rank
"""


class Neighbour(NamedTuple):
    """A source of the corpus, with its translations."""

    source: str
    targets: tuple[str, ...]
    is_same: bool  # as the sentence, but for case and punctuation


@dataclass(frozen=True)
class PairIndex:
    """A full-text index of a corpus. Its `identity` changes whenever the pairs would."""

    identity: str

    @property
    def path(self) -> Path:
        name = hashlib.sha256(self.identity.encode()).hexdigest()
        return home() / "cache" / "indexes" / f"{name}.sqlite"

    def build(
        self, pairs: Sequence[Pair], tell: Callable[[float], object] = lambda _: None
    ) -> None:
        """Write the index, under a temporary name so that one which exists is whole."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        trim_cache(self.path.parent, _CACHE_BYTES)
        temporary = self.path.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            with closing(sqlite3.connect(temporary)) as database, database:
                _fill(database, pairs, tell)
            temporary.replace(self.path)
        except sqlite3.Error as error:
            raise DamagedError(f"The corpus cannot be indexed: {error}.") from None
        finally:
            temporary.unlink(missing_ok=True)

    def nearest(self, sentence: str, count: int = 5) -> list[Neighbour]:
        """The most similar sources: the sentence itself if it is there, then the best by BM25."""
        query = " OR ".join(f'"{word}"' for word in dict.fromkeys(bare_words(sentence)))
        try:
            with closing(sqlite3.connect(self.path)) as database:
                same = database.execute(_SAME, (key(sentence), count)).fetchall() if query else []
                near = database.execute(_NEAR, (query, count)).fetchall() if query else []
        except sqlite3.Error:
            self.path.unlink(missing_ok=True)
            raise DamagedError("The corpus's index was damaged. It will be made again.") from None
        rows = list(dict.fromkeys([*same, *near]))[:count]
        return [Neighbour(row[0], tuple(json.loads(row[1])), row in same) for row in rows]


def _fill(
    database: sqlite3.Connection, pairs: Sequence[Pair], tell: Callable[[float], object]
) -> None:
    database.executescript(_SCHEMA)
    examples = group_by_source(pairs)
    for start in range(0, len(examples), _CHUNK):
        tell(start / len(examples))
        chunk = examples[start : start + _CHUNK]
        rows = ((key(source), source, json.dumps(targets)) for source, targets in chunk)
        database.executemany("INSERT INTO sources VALUES (?, ?, ?)", rows)
        words = ((n, " ".join(bare_words(e.source))) for n, e in enumerate(chunk, start + 1))
        database.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", words)
