from collections import Counter
from datetime import datetime
from functools import cache

import pytest

from seqlens.corpora.tasks import TASKS, task_corpus, true_alignment
from seqlens.errors import SeqlensError

corpus_of = cache(task_corpus)


def linked(name, source):
    alignment = true_alignment(name, source)
    return [
        (alignment.source[slice(*link.source)], alignment.target[slice(*link.target)])
        for link in alignment.links
    ]


@pytest.mark.parametrize("name", TASKS)
def test_a_corpus_is_distinct_and_leaves_out_its_examples(name):
    targets = dict(corpus_of(name).pairs)
    assert len(targets) == TASKS[name].size
    for example in TASKS[name].examples:
        assert example not in targets
        assert true_alignment(name, example).links


def test_a_corpus_is_the_same_every_time():
    assert task_corpus("dates") == corpus_of("dates")


@pytest.mark.parametrize(
    ("name", "lengths"), [("reversal", range(3, 11)), ("reversal-long", range(2, 51))]
)
def test_reversal_reverses_at_every_length(name, lengths):
    pairs = corpus_of(name).pairs
    assert all(source[::-1] == target for source, target in pairs)
    counts = Counter(len(source.split()) for source, _ in pairs)
    assert set(counts) == set(lengths)
    assert min(counts.values()) > len(pairs) / len(lengths) / 2


def test_repeated_letters_are_linked_by_position():
    assert true_alignment("reversal", " a  b a").links == (
        ((4, 5), (0, 1)),
        ((2, 3), (2, 3)),
        ((0, 1), (4, 5)),
    )


@pytest.mark.parametrize("style", ["%d %B %Y", "%b %d, %Y", "%A, %d %B %Y", "%d.%m.%Y"])
def test_dates_agree_with_strptime(style):
    checked = 0
    for source, target in corpus_of("dates").pairs[:1000]:
        try:
            day = datetime.strptime(source, style)
        except ValueError:
            continue
        checked += 1
        assert day.date().isoformat() == target
        assert "%A" not in style or source.startswith(day.strftime("%A"))
    assert checked > 50


def test_date_links():
    year = [(digit, digit) for digit in "1987"]
    assert linked("dates", "the 3rd of may 1987") == [*year, ("may", "05"), ("3", "03")]
    assert linked("dates", "23.05.1987") == [(digit, digit) for digit in "19870523"]


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("An old cow follows this beautiful boat.", "Une vieille vache suit ce beau bateau."),
        (
            "These big grey mice watch my red hats.",
            "Ces grosses souris grises regardent mes chapeaux rouges.",
        ),
        ("two white horses like my house", "deux chevaux blancs aiment ma maison"),
    ],
)
def test_grammar_agrees(english, french):
    assert true_alignment("grammar", english).target == french


def test_grammar_links_cross_at_the_colour():
    assert linked("grammar", "The black cat sees the cat.") == [
        ("The", "Le"),
        ("cat", "chat"),
        ("black", "noir"),
        ("sees", "voit"),
        ("the", "le"),
        ("cat", "chat"),
        (".", "."),
    ]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *((name, source) for name in TASKS for source in ("", "Hello there!", "물")),
        ("dates", "30 February 2020"),
        ("dates", "1.13.2020"),
        ("grammar", "The cat"),
        ("grammar", "The cats sees a dog."),
        ("grammar", "A cats see a dog."),
        ("grammar", "The black small cat sees a dog."),
    ],
)
def test_a_source_outside_the_task_has_no_alignment(name, source):
    assert true_alignment(name, source) is None


def test_unknown_task():
    with pytest.raises(SeqlensError, match="reversal, dates"):
        task_corpus("sorting")
