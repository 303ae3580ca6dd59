"""Attributions against forced decoding, finite differences and Captum."""

import json

import numpy as np
import pytest
import torch
from captum.attr import InputXGradient, IntegratedGradients

import seqlens
from seqlens.analysis import attribution
from seqlens.analysis.attribution import Attributor
from seqlens.errors import SeqlensError
from seqlens.figures.attention.explanation import explained_grid, scale_limit
from tests.outside import FAMILIES, save_tiny
from tests.toys import toy_translator

TOYS = {
    "lstm": {},
    "reversed, without attention": {"attention": "none", "reverse_source": True},
    "bahdanau": {"attention": "additive", "cell": "gru"},
    "transformer": {"family": "transformer", "heads": 2, "feed_forward": 8},
}


@pytest.fixture(scope="module", params=[*TOYS, *FAMILIES])
def case(request, tmp_path_factory):
    if request.param in TOYS:
        return toy_translator(**TOYS[request.param]), "a bc d", "x y"
    name = save_tiny(request.param, tmp_path_factory.mktemp(request.param))
    return seqlens.load(name), "the cat sees.", "le chat"


def by_word(attributor, by_token):
    return [float(by_token[word.start : word.stop].sum()) for word in attributor.words]


def last_step(case, method, **options):
    """The attributor, its last row, and that token's log-probability as a function."""
    translator, source, target = case
    attributor = Attributor(translator.model, translator.score(source, target), method, **options)
    (step, token), network = attributor.written[-1], translator.model.twin
    found = attributor.attribute(attributor.written[-1:])
    return attributor, found, lambda x: network.next_logprobs(x, attributor.inputs(step))[:, token]


def embeddings(attributor):
    return attributor.model.twin.source_embeddings(attributor.trace.source_ids)


def test_occlusion_is_the_difference_of_two_forced_decodings(case):
    translator, source, target = case
    found, words = seqlens.explain(source, target, model=translator), source.split()
    whole = np.array(translator.score(source, target).best.token_logprobs)
    for w in range(len(words)):
        without = translator.score(" ".join(words[:w] + words[w + 1 :]), target).best
        wanted = whole - without.token_logprobs
        assert np.array(found.attribution)[:, w] == pytest.approx(wanted, abs=1e-4)


def test_gradient_times_input_is_captums_and_a_finite_difference(case):
    attributor, found, logprob = last_step(case, "gradient")
    embedded = embeddings(attributor)[0][None]
    theirs = InputXGradient(logprob).attribute(embedded.clone().requires_grad_())[0].detach()
    assert found.values[0] == pytest.approx(by_word(attributor, theirs), abs=1e-3)
    for word, value in zip(attributor.words, found.values[0], strict=True):
        nudge = torch.zeros_like(embedded)
        nudge[:, word.start : word.stop] = 1e-3 * embedded[:, word.start : word.stop]
        slope = float(logprob(embedded + nudge) - logprob(embedded - nudge)) / 2e-3
        assert value == pytest.approx(slope, abs=0.03, rel=0.03)


def test_integrated_gradients_and_their_error_are_captums(case):
    attributor, found, logprob = last_step(case, "integrated-gradients")
    embedded, baseline = (part[None].clone() for part in embeddings(attributor))
    baseline[:, -1] = embedded[:, -1]
    theirs, error = IntegratedGradients(logprob).attribute(
        embedded, baseline, n_steps=attribution.POINTS, return_convergence_delta=True
    )
    assert found.values[0] == pytest.approx(by_word(attributor, theirs[0]), abs=2e-3, rel=2e-3)
    assert found.completeness_errors[0] == pytest.approx(float(error), abs=5e-3, rel=2e-3)


def test_a_real_models_integrated_gradients_are_complete(en_fr):
    found = seqlens.explain("The door is green.", model=en_fr, method="integrated-gradients")
    assert max(map(abs, found.completeness_errors)) < 0.05


def test_the_noun_decides_the_article_though_attention_looks_elsewhere(first_en_fr):
    found = seqlens.explain("The door is green.", model=first_en_fr, step=0, rival="Le")
    assert found.contrast.tokens == ("▁La", "▁Le")
    assert found.source_words[np.argmax(found.contrast.difference)] == "door"
    assert found.source_words[np.argmax(found.attention[0])] == "The"
    assert found.contrast.attribution[0] == pytest.approx(found.attribution[0], abs=1e-4)


def test_an_occluded_source_is_not_tidied_again(en_fr):
    found = seqlens.explain("it rains", "Il pleut.", model=en_fr)
    whole, rest = (en_fr.score(s, "Il pleut.", as_typed=True).best for s in ("It rains.", "rains."))
    assert (found.source, found.typed) == ("It rains.", "it rains")
    assert found.attribution[0][0] == pytest.approx(
        whole.token_logprobs[0] - rest.token_logprobs[0]
    )


def test_one_word_and_no_attention_still_give_a_heatmap():
    found = seqlens.explain("a", "x", model=toy_translator(attention="none"))
    assert (found.attention, found.agreement) == (None, None)
    assert np.shape(found.attribution) == (len(found.target_tokens), 1)
    assert "seqlens-heatmap" in found._repr_html_()


def test_a_words_row_is_the_sum_of_its_pieces(en_fr):
    found = seqlens.explain("Okonkwo sings.", "Okonkwo chante.", model=en_fr)
    grid = explained_grid(found)
    assert grid.labels == ["Okonkwo", "chante", ".", "</s>"]
    assert np.sum(grid.attribution, 0) == pytest.approx(np.sum(found.attribution, 0))


def test_one_large_row_does_not_set_the_scale():
    assert scale_limit([[60, 0], [1, -5], [3, 2], [0, 4], [2, 1]]) == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lime"}, "no method lime"),
        ({"step": 40, "rival": "Le"}, "no such step"),
        ({"step": 0, "rival": "anticonstitutionnellement"}, "is one token"),
        ({"rival": "Le"}, "both a step and a rival"),
        ({"method": "integrated-gradients", "points": 0}, "1 to 1,000 points"),
        (
            {"method": "integrated-gradients", "points": 1000, "target": "le " * 250},
            "limit of work",
        ),
    ],
)
def test_bad_questions_are_refused(en_fr, options, message):
    with pytest.raises(SeqlensError, match=message):
        seqlens.explain("The door is green.", model=en_fr, **options)


def test_the_command_prints_what_python_returns(cli, en_fr):
    done = cli("explain", "zorblax opened it", "--target", "Il l'ouvrit.", "--as-typed", "--json")
    found = json.loads(done.stdout)
    wanted = seqlens.explain("zorblax opened it", "Il l'ouvrit.", model=en_fr, as_typed=True)
    assert np.array(found["attribution"]) == pytest.approx(np.array(wanted.attribution), abs=1e-4)
    assert (found["source"], found["rare_words"]) == ("zorblax opened it", {"zorblax": 0})
    shown = cli("explain", "The door is green.", "--step", 1, "--rival", "Le").stdout
    assert "and not Le" in shown
    assert "Kendall" in shown
