"""On a busy laptop, two threads wait for each other at every small product of a search."""

import pytest
import torch
from torch.nn.modules.module import register_module_forward_pre_hook

from tests.pages.test_views import open_page


@pytest.mark.parametrize(
    ("route", "query"),
    [
        ("translate", {}),
        ("beam_sizes", {"widths": ["1", "2"]}),
        ("beam_search", {"mine": "Le chat dort."}),
        ("network", {"forced": "true", "reference": "Le chat dort."}),
        ("network", {"net": "en-fr-transformer", "forced": "true", "reference": "Le chat."}),
        ("teacher_forcing", {}),
        ("learn", {}),
    ],
)
def test_a_small_model_reads_one_sentence_on_one_thread(route, query, monkeypatch, request):
    monkeypatch.setattr("seqlens.runs.core_sharing._ALL_THREADS", 2)
    threads, used = torch.get_num_threads(), set()
    request.addfinalizer(lambda: torch.set_num_threads(threads))
    with register_module_forward_pre_hook(lambda *_: used.add(torch.get_num_threads())):
        open_page(route, text=f"The cat sleeps on page {route} {len(query)}.", **query)
    assert used == {1}
