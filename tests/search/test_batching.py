from hypothesis import given
from hypothesis import strategies as st

from seqlens.search.batching import batches


@given(st.lists(st.integers(1, 50)), st.integers(1, 8), st.integers(1, 120))
def test_each_sentence_is_in_one_batch_within_the_bounds(lengths, most, positions):
    found = list(batches(lengths, most, positions))
    assert sorted(place for batch in found for place in batch) == list(range(len(lengths)))
    for batch in found:
        padded = len(batch) * max(lengths[place] for place in batch)
        assert len(batch) == 1 or (len(batch) <= most and padded <= positions)


def test_short_sentences_share_a_batch_and_long_ones_do_not():
    assert list(batches([90, 10, 10, 80, 10], 4, 100)) == [[1, 2, 4], [3], [0]]
