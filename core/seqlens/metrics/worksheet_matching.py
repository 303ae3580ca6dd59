"""Which tokens match: by position, as a bag of words, and as clipped n-grams."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Literal, NamedTuple

Tokens = Sequence[str]
Gram = tuple[str, ...]
Fate = Literal["matched", "clipped", "missed"]


class Overlap(NamedTuple):
    """The words that two sentences share, in any order. A reference's word can be used once."""

    shared: int
    precision: float
    recall: float
    f_measure: float


class Tally(NamedTuple):
    """How often an n-gram was written, and how often the references allow it."""

    gram: Gram
    written: int  # in the candidate
    allowed: int  # in the one reference that has it most


def ngrams(tokens: Tokens, n: int) -> list[Gram]:
    return [tuple(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]


def position_matches(candidate: Tokens, reference: Tokens) -> int:
    return sum(a == b for a, b in zip(candidate, reference, strict=False))


def word_overlap(candidate: Tokens, reference: Tokens) -> Overlap:
    shared = (Counter(candidate) & Counter(reference)).total()
    if not shared:
        return Overlap(0, 0.0, 0.0, 0.0)
    precision, recall = shared / len(candidate), shared / len(reference)
    return Overlap(shared, precision, recall, 2 * precision * recall / (precision + recall))


def nearest_reference(candidate: Tokens, references: Sequence[Tokens]) -> int:
    """The reference with the best F-measure, for the measures that take only one."""
    scores = [word_overlap(candidate, reference).f_measure for reference in references]
    return scores.index(max(scores))


def tallies(candidate: Tokens, references: Sequence[Tokens], n: int) -> list[Tally]:
    allowed = _allowance(references, n)
    written = Counter(ngrams(candidate, n))
    return [Tally(gram, count, allowed[gram]) for gram, count in written.items()]


def candidate_fates(candidate: Tokens, references: Sequence[Tokens], n: int) -> list[Fate]:
    """The fate of each n-gram, by where it starts. Those past the allowance are clipped."""
    return list(_spend(ngrams(candidate, n), _allowance(references, n), "clipped"))


def reference_fates(reference: Tokens, candidate: Tokens, n: int) -> list[Fate]:
    """Which n-grams of one reference the candidate supplies."""
    return list(_spend(ngrams(reference, n), Counter(ngrams(candidate, n)), "missed"))


def shuffles(length: int, count: int) -> list[list[int]]:
    """Seeded orders of `length` tokens, none of them the original if there is another."""
    random, original = Random(0), list(range(length))
    orders = (random.sample(original, length) for _ in range(8 * count))
    distinct = dict.fromkeys(tuple(order) for order in orders if order != original)
    return [list(order) for order in distinct][:count] or [original]


def _allowance(references: Sequence[Tokens], n: int) -> Counter[Gram]:
    allowed: Counter[Gram] = Counter()
    for reference in references:
        allowed |= Counter(ngrams(reference, n))  # the maximum, not the sum
    return allowed


def _spend(grams: Sequence[Gram], allowed: Counter[Gram], surplus: Fate) -> Iterator[Fate]:
    seen: Counter[Gram] = Counter()
    for gram in grams:
        seen[gram] += 1
        yield "matched" if seen[gram] <= allowed[gram] else surplus if allowed[gram] else "missed"
