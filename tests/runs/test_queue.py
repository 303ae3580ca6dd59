"""Runs as the app starts them: detached, one at a time and in order."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from seqlens.errors import SeqlensError
from seqlens.runs import core_sharing
from seqlens.runs.creation import complete_recipe, created
from seqlens.runs.library import delete_run, list_runs, rename_run
from seqlens.runs.presets import variants
from seqlens.runs.queue import resume_run, spare_threads
from seqlens.runs.starting import start_runs
from seqlens.runs.training_corpus import read_training_corpus
from seqlens.training.store import load_measurements
from tests.processes import queue_and_leave, stop_all, wait_until


@pytest.fixture(autouse=True)
def _no_worker_left(home):
    yield
    stop_all(home / "runs")


def recipe_for(pairs, updates):
    tiny = {"architecture": {"width": 16}, "validations": 1, "budget": {"updates": updates}}
    return complete_recipe(tiny, pairs)


def test_the_queue_goes_on_without_whoever_started_it(pairs_file):
    pairs = read_training_corpus([str(pairs_file)])
    recipes = variants(recipe_for(pairs, 5), "attention", ["none", "dot"])
    assert queue_and_leave({"endless": recipe_for(pairs, 10**7)} | recipes, pairs) == 0
    third, second, first = list_runs()
    assert [run.name for run in (first, second, third)] == ["endless", "none", "dot"]

    wait_until(lambda: first.status().update > 0)
    assert [run.status().state for run in (second, third)] == ["queued", "queued"]
    for change in (delete_run, lambda run: rename_run(run, "other")):
        with pytest.raises(SeqlensError, match="Stop endless first"):
            change(first)

    second.request_stop()
    wait_until(lambda: second.status().state == "stopped")
    assert not load_measurements(second.folder)
    first.request_stop()
    wait_until(lambda: third.status().state == "finished")
    assert first.status().state == "stopped"
    assert first.setup().threads == spare_threads()

    resume_run(second)
    resume_run(second)
    pid = (second.status().launched or [None])[0]
    if pid and sys.platform != "win32":
        wait_until(lambda: not second.status().launched)
        with suppress(psutil.NoSuchProcess):
            assert psutil.Process(pid).nice() > min(os.nice(0), 18)
    wait_until(lambda: second.status().state == "finished")
    assert load_measurements(second.folder)[-1].update == 5


def test_starting_the_same_run_at_once_makes_one(pairs_file):
    pairs = read_training_corpus([str(pairs_file)])
    recipes = {"twin": recipe_for(pairs, 10**7)}
    with ThreadPoolExecutor(3) as tabs:
        started = list(tabs.map(lambda _: start_runs(recipes, pairs), range(3)))
    assert started == [list_runs()] * 3
    assert len(list_runs()) == 1


def test_a_start_on_a_full_disk_leaves_nothing(pairs_file, home, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    pairs = read_training_corpus([str(pairs_file)])
    monkeypatch.setattr("seqlens.runs.creation.save_recipe", refuse)
    with pytest.raises(OSError, match="No space"):
        start_runs({"lost": recipe_for(pairs, 5)}, pairs)
    assert not list((home / "runs").glob("[!.]*"))


def test_the_app_keeps_to_the_cores_that_a_run_leaves(pairs_file, home, monkeypatch):
    monkeypatch.setattr(core_sharing, "_ALL_THREADS", 8)
    pairs = read_training_corpus([str(pairs_file)])
    with created(home / "runs" / "busy", recipe_for(pairs, 5), pairs) as run:
        run.report(state="running")
        assert core_sharing.free_cores() == 8 - spare_threads()
    assert core_sharing.free_cores() == 8  # its process is gone
