"""A verdict is about the words that the user meant, and its advice has been tried."""

import pytest

from seqlens.analysis.diagnosis import diagnose
from seqlens.figures.diagnosis.verdict import explain

SENTENCE, MEANT = "We visited London with John.", "Nous avons visité Londres avec John."


@pytest.mark.parametrize("beam", [1, 5])
@pytest.mark.parametrize("change", [str.lower, str.upper, str.title, str.swapcase])
def test_case_never_changes_a_verdict(first_en_fr, beam, change):
    trace = first_en_fr.translate(SENTENCE, beam)
    tidy, careless = (diagnose(first_en_fr, trace, text) for text in (MEANT, change(MEANT)[:-1]))
    assert (careless.verdict, careless.expected.ids) == (tidy.verdict, tidy.expected.ids)
    assert careless.expected.text == MEANT


def test_missing_accents_are_named(first_en_fr):
    trace = first_en_fr.translate("I like tea.")
    assert "thé" in trace.text
    found = diagnose(first_en_fr, trace, trace.text.replace("é", "e"))
    assert (found.verdict, found.accented.text) == ("model error", trace.text)
    assert f"Missing accents are the cause: “{trace.text}” is the winner." in explain(trace, found)
    assert diagnose(first_en_fr, trace, "J'aime le chien.").accented is None


@pytest.mark.parametrize("norm", ["length", "none"])
@pytest.mark.parametrize("sentence", ["Go away.", "The river froze last winter.", "Sit down."])
def test_a_change_of_ranking_is_advised_exactly_when_it_works(first_en_fr, sentence, norm):
    trace = first_en_fr.translate(sentence, length_norm=norm)
    other = first_en_fr.translate(sentence, length_norm="none" if norm == "length" else "length")
    for loser in {h.text for h in trace.hypotheses} - {trace.text}:
        found = diagnose(first_en_fr, trace, loser)
        assert ("normalisation it wins" in explain(trace, found)) == (other.text == loser)
