"""The study's pages open on their findings, and legends explain only what is drawn."""

import re
from statistics import fmean

import pytest

import seqlens
from seqlens.analysis.probes import compare_forcing, disturb
from seqlens.corpora.splits import Example
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.runs.overlap import trained_rows
from tests.pages.test_views import open_page
from ui.study.sentence import ATTENTION_EXAMPLE, FORCING_EXAMPLE, MEANINGS, suggested_reference
from ui.study.state import ForcingState
from ui.widgets.legends import pieces_legend


def written(setting, sentence):
    return seqlens.load(f"study/{setting}").translate(sentence).text


def test_architectures_opens_on_a_sentence_that_needs_attention():
    assert open_page("architectures").text_input[0].value == ATTENTION_EXAMPLE
    for setting in ("always", "additive"):
        assert written(setting, ATTENTION_EXAMPLE) == "Hier, nous avons vu un chat dans le jardin."
    assert "ticket from America" in MEANINGS[written("no-attention", ATTENTION_EXAMPLE)]


def test_teacher_forcing_opens_on_a_stutter_and_a_leap_of_the_loss():
    assert open_page("teacher_forcing").text_input[0].value == FORCING_EXAMPLE
    assert written("always", FORCING_EXAMPLE) == "Nous avons écrit une lettre à ma sœur."
    assert "letter letter" in MEANINGS[written("never", FORCING_EXAMPLE)]

    always, opening = seqlens.load("study/always"), ForcingState()
    reference = suggested_reference(FORCING_EXAMPLE)
    steps, forced, _ = compare_forcing(
        always, FORCING_EXAMPLE, reference, opening.epsilon, opening.coins
    )
    assert fmean(step.loss for step in steps) > 1.5 * fmean(step.loss for step in forced)
    slipped = disturb(always, FORCING_EXAMPLE, opening.slip - 1, opening.wrong)
    assert len(slipped.kept) < slipped.later


def test_the_opening_sentences_were_not_trained_on():
    examples = [Example(text, ("",)) for text in (ATTENTION_EXAMPLE, FORCING_EXAMPLE)]
    assert not trained_rows(["study/always"], EvaluationSet("examples", "all", examples))


@pytest.mark.parametrize(
    ("labels", "marks"),
    [(["Elle", "."], []), (["voit", "·ure"], ["·"]), (["␣", "⋯", "</s>"], ["␣", "⋯", "</s>"])],
)
def test_a_legend_names_only_the_marks_that_are_drawn(labels, marks):
    assert re.findall("·|␣|⋯|</s>", pieces_legend(labels)) == marks


def test_a_greedy_search_of_one_step_is_described_as_such():
    page = open_page("beam_search", beam="1", steps="1")
    captions = " ".join(caption.value for caption in page.caption)
    assert "1 hypothesis ×" in captions
    assert "T = 1 step." in captions
    assert "same text" not in captions
    assert [metric.label.split(":")[0] for metric in page.metric] == ["Greedy", "Exhaustive search"]
