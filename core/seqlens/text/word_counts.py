"""How often each word occurs in a model's training sources."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Self

from seqlens.settings import Settings

RARE = 10  # a word seen fewer times than this
_WORD = re.compile(r"[^\s\x00-/:-@\[-`{-~¡«»¿\u2010-\u205e\u3001-\u3011]+")  # between punctuation


def bare_words(text: str) -> list[str]:
    """A text's words without case or punctuation. "L'ami," gives "l" and "ami"."""
    return _WORD.findall(text.casefold())


class WordCounts(Settings):
    """How often each word occurs. Listing the words by count makes a far smaller file."""

    by_count: dict[int, str]

    @classmethod
    def learn(cls, sentences: Iterable[str]) -> Self:
        return cls._of(Counter(word for sentence in sentences for word in bare_words(sentence)))

    def joined(self, other: "WordCounts") -> Self:
        """Both tables, with each word's higher count. A sum would count a shared corpus twice."""
        return self._of(self._counts | other._counts)

    def count(self, word: str) -> int | None:
        """A word's count, or its rarest part's, as in "don't". None for mere punctuation."""
        return min((self._counts[part] for part in bare_words(word)), default=None)

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter({w: count for count, words in self.by_count.items() for w in words.split()})

    @classmethod
    def _of(cls, counts: Mapping[str, int]) -> Self:
        words: dict[int, list[str]] = defaultdict(list)
        for word, count in counts.items():
            words[count].append(word)
        return cls(by_count={count: " ".join(sorted(words[count])) for count in sorted(words)})
