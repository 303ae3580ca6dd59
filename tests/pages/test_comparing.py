"""What Compare, Architectures and Evaluate make of their input, without a browser."""

import re

import pytest

from seqlens.corpora.splits import Example, group_by_source
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.figures.study.names import ARCHITECTURE_LABELS
from seqlens.runs.training_corpus import stored_splits
from tests.pages.test_views import open_page, text_of
from ui.compare import walls
from ui.evaluation.state import EvaluateState


@pytest.fixture
def drawn(monkeypatch):
    """The walls that a page has shown."""
    found, wall_data = [], walls.wall_data
    monkeypatch.setattr(walls, "wall_data", lambda wall: found.append(wall) or wall_data(wall))
    return found


def test_a_template_of_two_sentences_has_a_row_for_each_choice(drawn):
    open_page("compare", lines="{Tom|Mary} left. It was late.\nGo. Run.", models="en-fr")
    rows = ["Tom left. It was late.", "Mary left. It was late.", "Go.", "Run."]
    assert list(drawn[0].sentences) == rows


def test_an_unclosed_brace_is_named_and_not_translated(drawn):
    page = open_page("compare", lines="The {cat|dog sleeps. It purrs.", models="en-fr")
    assert "is never closed" in text_of(page)
    assert not drawn


def test_a_row_has_its_score_and_all_its_references(drawn, first_en_fr, monkeypatch):
    data = EvaluationSet("mine", "all", [Example("Thank you.", ("Merci bien.", "Merci."))])
    monkeypatch.setattr("ui.evaluation.data.chosen_set", lambda *_: data)
    monkeypatch.setattr(walls, "get_translator", lambda _: first_en_fr)
    open_page("compare", on="Samples", models="en-fr", sort="chrf")
    assert re.fullmatch(
        r"chrF \d+\.\d\. References: \(1\) Merci bien\. \(2\) Merci\.", drawn[0].remark(0)
    )


def test_the_headline_gives_each_model_the_figure_that_the_scores_give_it():
    headline = re.findall(r"([\d.]+) \((.+?)\)", text_of(open_page("architectures")))
    named = [(figure, label) for figure, label in headline if label in ARCHITECTURE_LABELS.values()]
    table = text_of(open_page("architectures", section="scores"))
    cells = re.sub(r"(<[^>]*>)+", "|", table)
    assert len(named) == 4
    for figure, label in named:
        assert re.search(rf"\|{re.escape(label)}\|[\d,]+\|([\d.]+) ±", cells)[1] == figure


@pytest.mark.parametrize(
    ("first", "away"),
    [
        ({"on": "Samples"}, {"on": "Test split"}),
        ({"on": "Samples"}, {"model": "en-ko"}),
        ({"on": "Test split", "testset": "dates"}, {"testset": "reversal"}),
        ({"on": "Upload", "files": ("one",)}, {"files": ("two",)}),
    ],
)
def test_outputs_and_links_stay_with_their_test_set(first, away):
    view = EvaluateState(**first, outputs=("a", "b"), links=("c",))
    other = view.edited(**away)
    assert (other.outputs, other.links) == ((), ())
    reloaded, _ = EvaluateState.from_query(other.edited(outputs=("d",)).to_query())
    back = reloaded.edited(**{name: getattr(view, name) for name in away})
    assert (back.outputs, back.links) == (("a", "b"), ("c",))
    assert back.edited(**away).outputs == ("d",)


@pytest.mark.parametrize(
    ("first", "change"),
    [
        ({"on": "Samples"}, {"model": "en-fr-transformer"}),
        ({"on": "Test split"}, {"testset": "tatoeba-en-fr"}),
        ({"on": "Upload", "files": ("en",)}, {"files": ("en", "fr"), "header": True}),
    ],
)
def test_outputs_stay_while_the_sentences_are_the_same(first, change):
    assert EvaluateState(**first, outputs=("a",)).edited(**change).outputs == ("a",)


def test_the_page_leaves_out_what_the_model_trained_on(finished, monkeypatch):
    splits = stored_splits(finished)
    examples = [*splits.examples("test")[:2], *group_by_source(splits.train)[:3]]
    data = EvaluationSet("renamed.tsv", "all", examples)
    monkeypatch.setattr("ui.evaluation.data.chosen_set", lambda *_: data)
    assert "in the training data: 3" in text_of(open_page("evaluate", on="Upload", model="mine"))
