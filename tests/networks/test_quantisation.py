from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import seqlens
from seqlens.errors import SeqlensError
from seqlens.evaluation.systems import System, decode
from seqlens.evaluation.testsets import sample_set
from seqlens.networks import quantisation
from seqlens.search.settings import SearchSettings

pytestmark = pytest.mark.skipif(not quantisation.is_supported(), reason="no 8-bit products")

SENTENCE = "She bought a red car yesterday."


@pytest.mark.parametrize("shape", [(1, 64), (3, 7, 64), (200, 64)])
def test_the_error_is_that_of_rounding(shape):
    torch.manual_seed(0)
    inputs, weight, bias = torch.randn(shape), torch.randn(37, 64), torch.randn(37)
    inputs *= 10 ** torch.randint(-3, 3, (*shape[:-1], 1)).float()
    exact = inputs @ weight.T
    error = quantisation.linear_int8(inputs, weight, bias) - bias - exact
    assert (error.norm(dim=-1) < 0.03 * exact.norm(dim=-1)).all()


def test_the_largest_levels_do_not_overflow_and_zeros_stay():
    inputs = torch.tensor([[1.0], [-1.0], [0.0]]).repeat(1, 512)
    outputs = quantisation.linear_int8(inputs, inputs.clone(), None)
    torch.testing.assert_close(outputs, inputs @ inputs.T)


def test_a_row_is_not_affected_by_its_neighbours():
    torch.manual_seed(0)
    inputs, weight = torch.randn(4, 32) * torch.tensor([[1], [9], [99], [999]]), torch.randn(8, 32)
    alone = quantisation.linear_int8(inputs[:1], weight, None)
    torch.testing.assert_close(quantisation.linear_int8(inputs, weight, None)[:1], alone)


@pytest.mark.parametrize("name", ["en-fr", "en-fr-transformer"])
def test_a_search_is_close_and_leaves_the_next_one_exact(name):
    exact = seqlens.load(name)
    before = exact.translate(SENTENCE).best
    rough = seqlens.Translator(exact.model, name, int8=True).translate(SENTENCE).best
    assert rough.text == before.text
    assert 0 < abs(rough.logprob - before.logprob) < 0.2
    assert exact.translate(SENTENCE).best == before


def test_other_threads_stay_exact():
    torch.manual_seed(0)
    parts = torch.randn(3, 16), torch.randn(5, 16), None
    exact = torch.nn.functional.linear(*parts)
    with ThreadPoolExecutor(1) as pool, quantisation.quantised():
        assert torch.equal(pool.submit(quantisation.linear, *parts).result(), exact)
        assert not torch.equal(quantisation.linear(*parts), exact)


def test_an_evaluation_names_it_and_keeps_it_apart_in_the_cache(en_fr):
    data, settings = sample_set(("en", "fr")), SearchSettings()
    exact, rough = System(en_fr, settings), System(seqlens.load("en-fr", int8=True), settings)
    assert rough.label == "en-fr, beam 5, int8"
    assert decode(rough, data).best != decode(exact, data).best


def test_the_commands_take_the_flag(cli):
    exact, rough = (cli("translate", SENTENCE, "--json", *flag) for flag in ((), ("--int8",)))
    assert rough.returncode == 0
    assert rough.stdout != exact.stdout
    assert "beam 5, int8" in cli("evaluate", "samples", "--int8").stdout


def test_it_is_refused_where_the_operators_are_missing(monkeypatch):
    monkeypatch.setattr(quantisation, "is_supported", lambda: False)
    with pytest.raises(SeqlensError, match="no 8-bit products"):
        seqlens.load("en-fr", int8=True)
