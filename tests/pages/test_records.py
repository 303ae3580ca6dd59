"""A page's record to the URL and back, also as the release wrote it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ui.beam.state import BeamSearchState, BeamSizesState
from ui.bleu.state import BleuState
from ui.compare.state import CompareState
from ui.evaluation.state import EvaluateState
from ui.study.state import ArchitecturesState, ForcingState
from ui.training.state import TrainState
from ui.translation.state import TranslateState

RECORDS = [
    *(TranslateState, BeamSearchState, BeamSizesState, BleuState),
    *(EvaluateState, ForcingState, ArchitecturesState, TrainState, CompareState),
]
VALUES = st.sampled_from(
    ["", "0", "1", "3", "0.5", "50", "-1", "nan", "1e400", "true", "dot", "물 &"]
)


@pytest.mark.parametrize("record", RECORDS)
@given(data=st.data())
def test_any_link_opens_and_its_own_link_gives_the_same(record, data):
    names = st.sampled_from(list(record.model_fields))
    query = data.draw(st.dictionaries(names, st.lists(VALUES, min_size=1, max_size=7)))
    view, _ = record.from_query(query)
    assert record.from_query(view.to_query()) == (view, [])


@pytest.mark.parametrize(
    ("record", "name", "given", "meant"),
    [
        (TranslateState, "steps", [""], None),
        (TranslateState, "whatif", ["1f2e3d-12.7-5"], ("1f2e3d-12.7-5",)),
        (BleuState, "stage", ["4 Clipping"], "clipping"),
        (EvaluateState, "metric", ["chrF"], "chrf"),
        (ArchitecturesState, "models", ["no attention", "general"], ("no-attention", "always")),
        (ArchitecturesState, "probed", ["LSTM", "plain RNN"], ("no-attention", "plain-rnn")),
        (ArchitecturesState, "over", ["Reversing letters"], "bottleneck"),
        (ForcingState, "schedules", [""], ()),
        (TrainState, "tr_preset", ["Quick"], "quick"),
        (TrainState, "tr_show", ["Training loss"], "train_loss"),
    ],
)
def test_released_links_keep_their_meaning(record, name, given, meant):
    view, notes = record.from_query({name: given})
    assert (getattr(view, name), notes) == (meant, [])
