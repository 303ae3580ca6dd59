import unicodedata

import numpy as np
import pytest

import seqlens
from seqlens import SearchSettings, SeqlensError
from seqlens.analysis.anatomy import dissect
from seqlens.search.settings import Steering
from tests.toys import ATTENTIONS, toy_translator

RED_CAR = "She bought a red car yesterday."


def test_the_public_names_exist():
    assert [getattr(seqlens, name).__name__ for name in seqlens.__all__] == seqlens.__all__


def test_scoring_a_translation_gives_its_search_score(en_fr):
    found = en_fr.translate(RED_CAR).best
    assert en_fr.score(RED_CAR, found.text).best.logprob == pytest.approx(found.logprob, abs=1e-4)


def test_a_prefix_is_kept_and_scored_honestly(en_fr):
    trace = en_fr.translate(RED_CAR, prefix="Hier,")
    assert all(h.text.startswith("Hier,") for h in trace.hypotheses)
    assert trace.best.logprob == pytest.approx(
        en_fr.score(RED_CAR, trace.text).best.logprob, abs=1e-4
    )


def test_a_prefix_that_ends_the_sentence_is_the_only_hypothesis(en_fr):
    prefix = (*en_fr.prefix_ids("Elle"), 3)
    trace = en_fr.search(RED_CAR, SearchSettings(), Steering(prefix=prefix))
    assert [(h.text, h.finished) for h in trace.hypotheses] == [("Elle", True)]


def test_moving_attention_changes_the_word(en_fr):
    trace = en_fr.translate("The dog sees the cat.", beam=1)
    step, cat = trace.best.tokens.index("▁chien"), trace.source_tokens.index("▁cat")
    steering = Steering(prefix=trace.best.ids[:step], look_at=(cat,))
    moved = en_fr.search(trace.source, trace.settings, steering).best
    assert moved.tokens[step] == "▁chat"
    assert moved.attention[step][cat] == 1
    assert moved.attention[:step] == trace.best.attention[:step]


@pytest.mark.parametrize("attention", ATTENTIONS)
def test_the_anatomy_holds_the_numbers_of_the_trace(attention):
    translator = toy_translator(3, attention=attention, reverse_source=True)
    steering = Steering(prefix=(4, 5), look_at=() if attention == "none" else (1, 2))
    trace = translator.search("a b c", SearchSettings(max_steps=6), steering)
    anatomy = dissect(translator.model, trace, candidates=1)
    assert len(anatomy.steps) == len(trace.best.ids)
    for t, step in enumerate(anatomy.steps):
        (taken,) = (c for c in step.candidates if c.id == trace.best.ids[t])
        assert np.log(taken.probability) == pytest.approx(trace.best.token_logprobs[t], abs=1e-4)
        if attention != "none":
            softmax = np.exp(step.scores) / np.exp(step.scores).sum()
            expected = [0, 0.5, 0.5, 0, 0, 0, 0] if t == 2 else softmax
            np.testing.assert_allclose(step.weights, expected, atol=1e-5)
            np.testing.assert_allclose(step.weights, trace.best.attention[t], atol=1e-5)
            np.testing.assert_allclose(
                step.context, np.dot(step.weights, anatomy.values), atol=1e-5
            )
        if attention in ("dot", "general"):
            np.testing.assert_allclose(step.scores, np.dot(anatomy.keys, step.query), atol=1e-5)


def test_unseen_characters_are_translated_and_marked(first_en_fr):
    trace = first_en_fr.translate("Zoë likes 🦊 쀍")
    assert {"🦊", "쀍"} <= {trace.source_tokens[i] for i in trace.unfamiliar}
    assert trace.text
    assert "🦊" in first_en_fr.notes(trace)[0]


def test_notes_on_script_and_length(en_fr):
    assert en_fr.notes(en_fr.translate(RED_CAR)) == []
    assert "ko-en translates it" in en_fr.notes(en_fr.translate("나는 학생이다."))[0]
    assert "Cyrillic script" in en_fr.notes(en_fr.translate("Я студент."))[0]
    assert "82 tokens" in en_fr.notes(en_fr.translate("I know that you " * 20 + "know", beam=1))[0]


def test_decomposed_text_is_the_same_text(en_fr):
    text = "Köln 잔다 café"
    assert en_fr.translate(unicodedata.normalize("NFD", text)) == en_fr.translate(text)


def test_the_limit_is_256_tokens(en_fr):
    assert len(en_fr.encode_source("the " * 256).ids) == 257
    for text in ("the " * 257, "x" * 1_000_000):
        with pytest.raises(SeqlensError, match="limit is 256 tokens"):
            en_fr.translate(text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": " \u200b"}, "empty"),
        ({"beam": 0}, "beam cannot be 0"),
        ({"max_steps": -1}, "max_steps"),
        ({"alpha": float("nan")}, "alpha"),
        ({"length_norm": "words"}, "'none', 'length' or 'gnmt'"),
        ({"prefix": "Le 🦊"}, "cannot write 🦊"),
    ],
)
def test_bad_arguments_name_the_cause(first_en_fr, arguments, message):
    with pytest.raises(SeqlensError, match=message):
        first_en_fr.translate(**{"text": "Go.", **arguments})


@pytest.mark.parametrize("steering", [{"prefix": (0,)}, {"prefix": (99999,)}, {"look_at": (7,)}])
def test_impossible_steering_is_refused(en_fr, steering):
    with pytest.raises(SeqlensError, match=r"cannot write|within the sentence"):
        en_fr.search("Go.", SearchSettings(), Steering(**steering))
