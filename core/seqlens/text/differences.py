"""Which words of one text another lacks."""

from collections.abc import Sequence
from difflib import SequenceMatcher


def marked_against(text: str, others: Sequence[str]) -> list[tuple[str, bool]]:
    """Each word of `text`, with whether any of the others lacks it there."""
    words = text.split()
    shared = set(range(len(words))).intersection(*(_shared(text, other) for other in others))
    return [(word, i not in shared) for i, word in enumerate(words)]


def word_matcher(first: str, second: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, first.split(), second.split(), autojunk=False)


def _shared(text: str, other: str) -> set[int]:
    """The places of the words that `other` has too.

    The matcher is not symmetric, so a pair always meets it in the same order.
    """
    blocks = word_matcher(*sorted((text, other))).get_matching_blocks()
    return {block[text > other] + i for block in blocks for i in range(block.size)}
