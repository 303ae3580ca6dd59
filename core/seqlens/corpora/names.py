"""People's names, word by word: some to swap into training pairs, and some held out."""

import re
from collections import Counter
from typing import Literal

from seqlens.corpora.catalogue import load_corpus
from seqlens.corpora.corpus import Pair
from seqlens.corpora.splits import bucket

NAMES = "names-en-ko"

Split = Literal["train", "validation", "test"]

_BUCKETS: dict[Split, range] = {"test": range(5), "validation": range(5, 10)}
_BUCKETS["train"] = range(10, 100)
_FIRST_SYLLABLE, _FINALS, _SYLLABLES_AN_INITIAL = 0xAC00, 28, 588
_PLAUSIBLE = 0.05  # of the names with one first letter, the share that begin with this sound


def latin_names(split: Split) -> list[str]:
    """Given names and surnames. A word is in one split only, whoever bears it."""
    words = {word for name, _ in load_corpus(NAMES).pairs for word in name.split()}
    return sorted(word for word in words if _is_name(word) and bucket(word) in _BUCKETS[split])


def hangul_names() -> list[Pair]:
    """Words of the training split with their Korean spellings.

    Korean puts an East Asian surname first, so a name counts only if each of its words begins
    with a sound that suits its first letter.
    """
    split = ((latin.split(), hangul.split()) for latin, hangul in load_corpus(NAMES).pairs)
    names = [list(zip(*name, strict=True)) for name in split if len(name[0]) == len(name[1])]
    starts = Counter(_start(word) for name in names for word in name)
    letters = Counter(word[0][0] for name in names for word in name)
    words = {
        word
        for name in names
        if all(starts[_start(word)] > _PLAUSIBLE * letters[word[0][0]] for word in name)
        for word in name
    }
    return sorted(
        (latin, hangul)
        for latin, hangul in words
        if _is_name(latin)
        and re.fullmatch("[가-힣]+", hangul)
        and bucket(latin) in _BUCKETS["train"]
    )


def ending(word: str) -> Literal["vowel", "l", "consonant"]:
    """The last sound of a Korean word, which decides the form of a particle after it."""
    final = (ord(word[-1]) - _FIRST_SYLLABLE) % _FINALS
    return "vowel" if final == 0 else "l" if final == 8 else "consonant"


def _is_name(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word[0].isupper() and word[-1].islower()


def _start(word: Pair) -> tuple[str, int]:
    return word[0][0], (ord(word[1][0]) - _FIRST_SYLLABLE) // _SYLLABLES_AN_INITIAL
