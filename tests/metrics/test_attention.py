import math

import pytest

from seqlens.errors import SeqlensError
from seqlens.metrics.alignment_error import alignment_scores, parse_links, strongest_links
from seqlens.metrics.attention import agreement, diffuseness, off_diagonal


def test_diffuseness_and_distance_by_hand():
    assert diffuseness([[1, 0], [0, 1]]) == 0
    assert diffuseness([[0.5, 0.5, 0, 0]]) == pytest.approx(math.log(2) / math.log(4))
    assert (off_diagonal([[1, 0], [0, 1]]), off_diagonal([[0, 1], [1, 0]])) == (0, 0.5)


def test_agreement_ranks_by_size():
    assert agreement([[3, 2, 1]], [[-9, 5, 0]]) == (1, 1, 1)
    assert agreement([[3, 2, 1], [3, 2, 1]], [[1, 2, 3], [3, 1, 2]]) == (
        1,
        2,
        pytest.approx(-1 / 3),
    )
    assert agreement([[1]], [[1]]) is None


def test_the_alignment_error_rate_by_hand():
    gold = parse_links("0-0 1-2 2?1 2p2")
    found = strongest_links([[0.9, 0.1, 0], [0, 0.2, 0.8], [0.7, 0.3, 0]])
    assert found == {(0, 0), (2, 1), (0, 2)}
    scores = alignment_scores([(found, gold)])
    assert (scores.aer, scores.precision, scores.recall) == pytest.approx((1 - 3 / 5, 2 / 3, 1 / 2))


@pytest.mark.parametrize("line", ["0-", "a-b", "0:1", "0-1-2", "-1-2"])
def test_a_bad_link_is_quoted(line):
    with pytest.raises(SeqlensError, match="is not a link"):
        parse_links(line)
