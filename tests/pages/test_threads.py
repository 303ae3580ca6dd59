"""On a busy laptop, two threads wait for each other at every small product of a search."""

import sys
from itertools import count
from types import SimpleNamespace

import pytest
import torch
from torch.nn.modules.module import register_module_forward_pre_hook

from tests.pages.test_views import open_page
from ui.beam import sizes


@pytest.mark.parametrize(
    ("route", "query"),
    [
        ("translate", {"view": "explain", "method": "gradient"}),
        ("network", {"forced": "true", "reference": "Le chat dort."}),
        ("compare", {"lines": "One cat sleeps.\nTwo cats sleep."}),
        ("teacher_forcing", {}),
    ],
)
def test_a_small_model_works_on_one_thread(route, query, monkeypatch, request):
    monkeypatch.setattr("seqlens.runs.core_sharing._ALL_THREADS", 4)
    threads, used = torch.get_num_threads(), set()
    request.addfinalizer(lambda: torch.set_num_threads(threads))
    with register_module_forward_pre_hook(lambda *_: used.add(torch.get_num_threads())):
        open_page(route, text=f"The cat sleeps on page {route} {len(query)}.", **query)
    assert used == {1}


@pytest.mark.skipif(sys.platform == "win32", reason="its thread clock is too coarse")
def test_beam_sizes_times_the_work_and_not_the_wait_for_a_core(monkeypatch):
    clocks = SimpleNamespace(thread_time=count(0, 2).__next__, perf_counter=count(0, 9).__next__)
    monkeypatch.setattr(sizes, "time", clocks)
    shown, columns_data = {}, sizes.columns_data

    def watched(traces, greedy, seconds):
        shown.update(seconds)
        return columns_data(traces, greedy, seconds)

    monkeypatch.setattr(sizes, "columns_data", watched)
    open_page("beam_sizes", text="The cat waits for a core.", widths=["1", "8"])
    assert shown == {1: 2, 8: 2}
