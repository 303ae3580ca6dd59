import math
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqlens import SearchSettings, SeqlensError
from seqlens.analysis.diagnosis import TRIED_WIDTHS, diagnose
from seqlens.analysis.spellings import likely_spellings
from seqlens.search.exhaustive_search import exhaustive_search
from seqlens.text.subwords import EOS, Encoding
from tests.toys import toy_translator

SHOP = "The shop closes at noon."
STEPS = 4


def every_output(translator, trace):
    return exhaustive_search(
        translator.model.network, translator.model.target, trace.source_ids, trace.settings
    )


def search_on_paper(translator, trace):
    """Gives, for a width, the (sum, ids) that make each step's cut, by forced decoding alone."""
    pieces = translator.model.target.pieces

    @cache
    def total(ids):
        target = Encoding(ids, tuple(pieces[i] for i in ids))
        return translator.force(trace.source_ids, target, trace.settings).logprob

    @cache
    def beams(k):
        cuts, live, ended = [], [()], 0
        while live and ended < k and len(cuts) < STEPS:
            longer = [(*ids, token) for ids in live for token in range(EOS, len(pieces))]
            cuts.append(sorted(((total(ids), ids) for ids in longer), reverse=True)[:k])
            live = [ids for _, ids in cuts[-1] if ids[-1] != EOS]
            ended += len(cuts[-1]) - len(live)
        return cuts

    return beams


def check_outcome(diagnosis, beams, trace):
    ids = diagnosis.expected.ids
    missing = [
        t
        for t, beam in enumerate(beams[: len(ids)])
        if ids[: t + 1] not in dict(map(reversed, beam))
    ]
    if missing:
        step = missing[0]
        margin = beams[step][-1][0] - sum(diagnosis.expected.token_logprobs[: step + 1])
        assert (diagnosis.outcome, diagnosis.step) == ("pruned", step)
        assert diagnosis.margin == pytest.approx(margin, abs=1e-4)
    elif len(ids) > len(beams):
        assert diagnosis.outcome == "stopped"
    else:
        assert diagnosis.outcome == ("won" if ids == trace.best.ids else "outranked")


@settings(max_examples=8)
@given(st.integers(0, 999), st.integers(1, 4), st.sampled_from(["none", "length", "gnmt"]))
def test_every_text_of_a_toy_model_against_exhaustive_search(seed, k, norm):
    translator = toy_translator(seed)
    trace = translator.translate("a b c", k, max_steps=STEPS, length_norm=norm)
    beams, outputs = search_on_paper(translator, trace), every_output(translator, trace)
    to_beat = trace.best.score + 1e-5 if trace.best.finished else -math.inf
    for text in sorted({h.text for h in outputs} - {""}):
        diagnosis = diagnose(translator, trace, text)
        better = {h.ids for h in outputs if h.text == text and h.score > to_beat}
        assert diagnosis.expected.text == text
        if trace.best.finished and text == trace.text:
            assert diagnosis.verdict == "winner"
        elif better:
            assert diagnosis.verdict == "search error"
            finds = (
                w for w in TRIED_WIDTHS if better & {ids for cut in beams(w) for _, ids in cut}
            )
            assert (diagnosis.found_by and diagnosis.found_by.settings.beam) == next(finds, None)
        elif len(translator.encode_target(text).ids) <= STEPS:
            assert diagnosis.verdict == "model error"
        check_outcome(diagnosis, beams(k), trace)


@pytest.mark.parametrize("text", ["x", "xy", "x y", "yx"])
def test_spellings_are_all_the_outputs_that_read_the_same(text):
    translator = toy_translator(3)
    trace = translator.translate("a b", max_steps=5)
    same = {h.ids: h.logprob for h in every_output(translator, trace) if h.text == text}
    network = translator.model.network
    found = likely_spellings(network, translator.model.target, trace.source_ids, text, 5)
    assert len(found) == len(same) > 1
    assert {ids: logprob for logprob, ids in found} == pytest.approx(same, abs=1e-4)


def test_the_winner(first_en_fr):
    diagnosis = diagnose(
        first_en_fr, first_en_fr.translate(SHOP), " Le magasin  ferme a\u0300 midi. "
    )
    assert (diagnosis.verdict, diagnosis.outcome, diagnosis.tried) == ("winner", "won", ())


def test_a_search_error_names_the_smallest_width_that_finds_it(first_en_fr):
    wanted = "Le magasin ferme à midi."
    diagnosis = diagnose(first_en_fr, first_en_fr.translate(SHOP, 2), wanted)
    assert (diagnosis.verdict, diagnosis.outcome, diagnosis.step) == ("search error", "pruned", 2)
    finds = (k for k in TRIED_WIDTHS if first_en_fr.translate(SHOP, k).text == wanted)
    assert diagnosis.found_by.settings.beam == next(finds) == diagnosis.tried[-1]


def test_a_narrower_beam_can_be_the_one_that_finds_it():
    for seed in range(200):
        translator = toy_translator(seed)
        greedy, wider = (translator.translate("a b c", k, max_steps=6) for k in (1, 2))
        better = greedy.best.finished and greedy.best.score > wider.best.score + 1e-3
        if better and greedy.text not in ("", wider.text):
            assert diagnose(translator, wider, greedy.text).found_by.settings.beam == 1
            return
    pytest.fail("no toy model on which greedy beats a beam of 2")


def test_a_loss_in_the_final_ranking(first_en_fr):
    source, short = "The cat is sleeping under the table.", "Le chat dort sous la table."
    diagnosis = diagnose(first_en_fr, first_en_fr.translate(source), short)
    assert (diagnosis.verdict, diagnosis.outcome) == ("model error", "outranked")
    assert (
        diagnose(first_en_fr, first_en_fr.translate(source, length_norm="none"), short).verdict
        == "winner"
    )


def test_alive_at_the_step_limit(first_en_fr):
    trace = first_en_fr.translate(SHOP, max_steps=7)
    diagnosis = diagnose(first_en_fr, trace, "Le magasin ferme à midi.")
    assert (diagnosis.verdict, diagnosis.outcome, diagnosis.tried) == (
        "search error",
        "stopped",
        (),
    )


def test_the_models_own_output_is_recognised_under_another_split(first_en_fr):
    model, source = first_en_fr, "All the coats are 30% off."
    trace = model.translate(source)
    usual = model.encode_target(trace.text).ids
    assert trace.best.ids != usual
    diagnosis = diagnose(model, trace, trace.text)
    assert (diagnosis.verdict, diagnosis.usual_split.ids) == ("winner", usual)
    missed = diagnose(model, model.translate(source, 1), trace.text)
    assert (missed.verdict, missed.expected.ids) == ("search error", trace.best.ids)


@pytest.mark.parametrize(
    ("translation", "message"),
    [
        ("Le 🦊 ferme 쀍.", "cannot write 🦊 쀍"),
        ("\u200b", "empty"),
        ("mot " * 300, "limit is 256"),
    ],
)
def test_what_cannot_be_diagnosed(first_en_fr, translation, message):
    with pytest.raises(SeqlensError, match=message):
        diagnose(first_en_fr, first_en_fr.translate(SHOP), translation)


def test_it_needs_a_recorded_search(first_en_fr):
    with pytest.raises(SeqlensError, match="recorded"):
        diagnose(
            first_en_fr, next(first_en_fr.translate_all([SHOP], SearchSettings())), "Le magasin."
        )
