import pytest

from seqlens.analysis.anatomy import dissect
from seqlens.analysis.what_if import Change, stack
from seqlens.search.settings import SearchSettings, Steering

CHASE = "The dog sees the cat in the garden."


@pytest.fixture
def search(first_en_fr):
    return lambda steering: first_en_fr.search(CHASE, SearchSettings(beam=3), steering)


def test_a_later_change_keeps_an_earlier_one(first_en_fr, search):
    cat = search(Steering()).source_tokens.index("▁cat")
    look, write = Change(1, None, (cat,)), Change(4, first_en_fr.prefix_ids("un")[0])
    alone, _ = stack(search, Steering(), [look])
    both, idle = stack(search, Steering(), [write, look])
    assert not idle
    assert both.best.ids[:5] == (*alone.best.ids[:4], write.token)
    assert both.best.attention[1][cat] == 1
    assert both.best.token_logprobs[:4] == pytest.approx(alone.best.token_logprobs[:4], abs=1e-4)
    assert dissect(first_en_fr.model, both).steps[1].weights[cat] == 1


def test_a_typed_beginning_holds_through_a_moved_attention(first_en_fr, search):
    start = Steering(prefix=first_en_fr.prefix_ids("Le chien regarde"))
    trace, _ = stack(search, start, [Change(1, None, (0,))])
    assert trace.text.startswith("Le chien regarde")
    assert trace.best.token_logprobs[1] < search(start).best.token_logprobs[1]


def test_a_change_after_the_end_is_reported(search):
    late = Change(90, None, (0,))
    assert stack(search, Steering(), [late]) == (search(Steering()), [late])
