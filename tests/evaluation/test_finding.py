"""Compare's Find."""

import pytest

from seqlens.corpora.splits import Example
from seqlens.evaluation.browsing import rows_with

EXAMPLES = [
    Example("He's here.", ("Il est ici.",)),
    Example("She's here, he said.", ("Elle est là, dit-il.",)),
    Example("I think he’s her friend.", ("C'est son copain.", "Je crois que c'est l'ami d'Ève.")),
    Example("Is the e-mail (1+1) sent?", ("电子邮件发了吗",)),
]


@pytest.mark.parametrize(
    ("words", "rows"),
    [
        ("he's", [0, 2]),
        ("HE’S", [0, 2]),
        ("he", [0, 1, 2]),
        ("he's ici", [0]),
        ("ami", [2]),
        ("e\u0300ve", [2]),
        ("e-mail", [3]),
        ("est-il", []),
        ("?", [3]),
        ("(1+1", [3]),
        ("邮件", [3]),
        (" ", [0, 1, 2, 3]),
    ],
)
def test_find_gives_the_rows_that_hold_what_was_typed(words, rows):
    assert rows_with(words, EXAMPLES) == rows
