"""The pool's promises, with events in place of clocks."""

from contextlib import ExitStack
from threading import Event

import pytest
import torch

from seqlens.errors import SeqlensError
from seqlens.evaluation.side_by_side import attempts
from seqlens.evaluation.systems import System
from seqlens.search.settings import SearchSettings
from ui.server.caches import MAX_BYTES, recall, remembered
from ui.server.pool import Pool

LONG = 120  # seconds; only a failing test waits for so long


class Gate:
    """Work that goes on until it is opened."""

    def __init__(self):
        self.started, self.opened, self.runs = Event(), Event(), 0

    def __call__(self, progress):
        self.runs += 1
        self.started.set()
        while not self.opened.wait(0.005):
            progress("Working", 0.5)
        return "done"


def test_the_same_work_is_done_once_and_outlives_one_of_its_visitors():
    pool, gate = Pool(2, patience=0), Gate()
    with pool.wanting("wall", gate, is_quick=False) as first:
        with pool.wanting("wall", gate, is_quick=False) as second:
            assert gate.started.wait(LONG)
        gate.opened.set()
        assert (first.outcome.result(LONG), second, gate.runs) == ("done", first, 1)


def test_slow_work_waits_for_a_thread_and_quick_work_does_not():
    pool, gates = Pool(2, patience=0), [Gate() for _ in range(4)]
    with ExitStack() as pages:
        jobs = [pages.enter_context(pool.wanting(g, g, is_quick=False)) for g in gates]
        assert all(gate.started.wait(LONG) for gate in gates[:2])
        with pool.wanting("quick", lambda _: 7, is_quick=True) as quick:
            assert quick.outcome.result(LONG) == 7
        assert ([gate.runs for gate in gates], pool.ahead_of(jobs[3])) == ([1, 1, 0, 0], 3)
        gates[0].opened.set()
        assert gates[2].started.wait(LONG)
        assert (gates[3].runs, pool.ahead_of(jobs[3])) == (0, 2)


def test_work_that_is_abandoned_in_the_queue_never_starts():
    pool, first, second = Pool(1, patience=0), Gate(), Gate()
    with (
        pool.wanting("first", first, is_quick=False),
        pool.wanting("second", second, is_quick=False) as queued,
    ):
        assert first.started.wait(LONG)
    assert (queued.outcome.result(LONG), second.runs) == (None, 0)


def test_a_rerun_finds_its_job_still_at_work():
    pool, gate = Pool(1, patience=LONG), Gate()
    with pool.wanting("sweep", gate, is_quick=False):
        assert gate.started.wait(LONG)
    with pool.wanting("sweep", gate, is_quick=False) as job:
        gate.opened.set()
        assert (job.outcome.result(LONG), gate.runs) == ("done", 1)


def test_an_abandoned_search_stops_within_its_step_and_can_be_asked_for_again(en_fr, monkeypatch):
    pool, steps, reached, left = Pool(1, patience=0), [], Event(), Event()
    network, sentence = en_fr.model.network, "The door is green."
    step = network.step

    def watched(*args):
        reached.set()
        left.wait(LONG)
        steps.append(step(*args))
        return steps[-1]

    def work(_):
        return en_fr.translate(sentence), torch.is_grad_enabled()

    monkeypatch.setattr(network, "step", watched)
    with pool.wanting("search", work, is_quick=True) as job:
        assert reached.wait(LONG)
    left.set()
    assert (job.outcome.result(LONG), steps) == (None, [])
    with pool.wanting("search", work, is_quick=True) as job:
        assert job.outcome.result(LONG) == (en_fr.translate(sentence), True)


def test_stopping_leaves_the_threads_gradients_on():
    pool, reached, left = Pool(1, patience=0), Event(), Event()

    @torch.no_grad()
    def work(_):
        reached.set()
        left.wait(LONG)
        return torch.ones(1).sum()

    with pool.wanting("stopped", work, is_quick=True) as job:
        assert reached.wait(LONG)
    left.set()
    assert job.outcome.result(LONG) is None
    with pool.wanting("next", lambda _: torch.is_grad_enabled(), is_quick=True) as job:
        assert job.outcome.result(LONG)


def test_an_error_reaches_the_page_and_is_not_kept():
    def fail(_):
        raise SeqlensError("Nothing is left to score.")

    pool = Pool(1, patience=0)
    with pool.wanting("k", fail, is_quick=True) as job, pytest.raises(SeqlensError, match="left"):
        job.outcome.result(LONG)
    with pool.wanting("k", lambda _: 7, is_quick=True) as job:
        assert job.outcome.result(LONG) == 7


def test_text_counts_towards_the_caches_bound():
    text = "x" * (MAX_BYTES // 100)
    for number in range(3):
        remembered(("outputs", number), lambda: [text] * 40)
    assert [recall(("outputs", number)) is not None for number in range(3)] == [False, True, True]


def test_a_wall_of_long_sentences_is_searched_a_few_at_a_time(en_fr, monkeypatch):
    network, sizes = en_fr.model.twin, []
    begin, system = network.encode, System(en_fr, SearchSettings(beam=20, max_steps=2))
    monkeypatch.setattr(network, "encode", lambda ids: sizes.append(len(ids)) or begin(ids))
    sentences = [f"{n} " + "cat " * 200 for n in range(6)]
    found = attempts(system, sentences)
    assert max(sizes) <= 3
    assert [len(attempt.trace.hypotheses) for attempt in found] == [1] * 6
    assert [attempt.trace.typed for attempt in found] == sentences
