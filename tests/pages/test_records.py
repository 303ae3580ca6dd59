"""A page's record to the URL and back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ui.beam.state import BeamSearchState, BeamSizesState
from ui.bleu.state import BleuState
from ui.compare.state import CompareState
from ui.evaluation.state import EvaluateState
from ui.sampling.state import SamplingState
from ui.study.state import ArchitecturesState, ForcingState
from ui.training.state import TrainState
from ui.translation.state import TranslateState

RECORDS = [
    *(TranslateState, BeamSearchState, BeamSizesState, BleuState, SamplingState),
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
    [(TranslateState, "steps", [""], None), (ForcingState, "schedules", [""], ())],
)
def test_an_empty_parameter_means_nothing_chosen(record, name, given, meant):
    view, notes = record.from_query({name: given})
    assert (getattr(view, name), notes) == (meant, [])
