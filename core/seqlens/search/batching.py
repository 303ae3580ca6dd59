"""Grouping sentences so that a batch's memory is bounded, however long they are."""

from collections.abc import Iterator, Sequence


def batches(lengths: Sequence[int], most: int, positions: int) -> Iterator[list[int]]:
    """Places in `lengths`, shortest first, at most `most` at a time.

    Padded to its longest, a batch has at most `positions`, unless one sentence alone has more.
    """
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) == most or (len(batch) + 1) * lengths[place] > positions):
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch
