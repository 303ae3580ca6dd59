"""Grouping sentences so that a batch's memory is bounded, however long they are."""

import sys
from collections.abc import Iterator, Sequence

from seqlens.model.protocols import TranslationModel

SMALL_MODEL = 8_000_000  # parameters
_ROWS = 800  # hypotheses that a small model decodes together


def batch_rows(model: TranslationModel) -> int:
    """The hypotheses to decode together. A larger model gets fewer, as each takes more memory."""
    return max(32, _ROWS * SMALL_MODEL // max(SMALL_MODEL, model.parameter_count))


def batches(
    lengths: Sequence[int], most: int, positions: int = sys.maxsize, *, equal_lengths: bool = False
) -> Iterator[list[int]]:
    """Batches of places in `lengths`, shortest first, with at most `most` in each.

    Padded to its longest, a batch has at most `positions`, unless one sentence alone has more.
    """
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = len(batch) == most or (len(batch) + 1) * lengths[place] > positions
        if batch and (is_full or (equal_lengths and lengths[place] > lengths[batch[0]])):
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch
