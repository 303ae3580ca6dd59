import pytest
import torch

from seqlens.networks import fast_linear


@pytest.mark.parametrize("shape", [(1, 24), (1, 5, 24), (3, 7, 24), (200, 24), (0, 24)])
def test_equals_the_plain_product_also_after_the_weights_change(shape):
    torch.manual_seed(0)
    inputs, weight, bias = torch.randn(shape), torch.randn(37, 24), torch.randn(37)
    for _ in range(2):
        with torch.inference_mode():
            torch.testing.assert_close(
                fast_linear.linear(inputs, weight, bias), inputs @ weight.T + bias
            )
        weight.mul_(-2)


def test_a_search_is_the_same_where_packing_is_missing(en_fr, monkeypatch):
    packed = next(en_fr.translate_all(["She saw her duck."] * 2)).hypotheses
    monkeypatch.setattr(fast_linear, "_is_supported", lambda: False)
    unpacked = next(en_fr.translate_all(["She saw her duck."] * 2)).hypotheses
    for plain, fast in zip(unpacked, packed, strict=True):
        assert plain.ids == fast.ids
        assert plain.token_logprobs == pytest.approx(fast.token_logprobs, abs=1e-4)
