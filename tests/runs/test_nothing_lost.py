"""Real processes are killed, starved of disk and stopped, and their runs go on all the same."""

import shutil
import signal
import subprocess
import sys

import psutil
import pytest

import seqlens
from seqlens.errors import SeqlensError
from seqlens.runs.run import Run
from seqlens.training.store import load_measurements
from tests.processes import (
    BRIEF,
    ENDLESS,
    NOISY,
    TINY,
    finish,
    spawn,
    train,
    wait_until,
    weights,
)

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or resource limits")


def log(folder):
    return [m.model_dump(exclude={"seconds"}) for m in load_measurements(folder)]


def assert_resumes_to(undisturbed, folder):
    train("--resume", folder)
    assert Run(folder).status().state == "finished"
    assert weights(folder) == weights(undisturbed)
    assert log(folder) == log(undisturbed)
    assert not list(folder.rglob("*.tmp"))


def test_the_undisturbed_run_crosses_epochs_and_mixes_its_inputs(undisturbed):
    first, *_, last = load_measurements(undisturbed)
    assert last.epoch > 2
    assert (first.epsilon, last.epsilon) == (1, 0.1)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("status.json", 1),  # before anything is trained
        ("snapshots", 1),
        ("config.json", 1),  # half a model
        ("resume.safetensors", 1),
        ("model.safetensors", 3),
        ("metrics.json", 3),
        ("resume.safetensors", 2),  # the model and the log are ahead of it
        ("resume.safetensors", 4),  # the very last
    ],
)
def test_a_kill_during_a_write_loses_nothing(pairs_file, undisturbed, tmp_path, name, count):
    corpus, folder = shutil.copy(pairs_file, tmp_path), tmp_path / "run"
    assert finish(spawn(corpus, "--out", folder, *NOISY, fault=("kill", name, count))) not in (0, 1)
    assert Run(folder).status().state == "interrupted"
    (tmp_path / pairs_file.name).unlink()  # the run has its own copy
    assert_resumes_to(undisturbed, folder)


def test_a_killed_transformer_resumes_to_the_same_weights(pairs_file, tmp_path):
    settings = (*NOISY, "--family", "transformer")
    train(pairs_file, "--out", tmp_path / "whole", *settings)
    finish(
        spawn(pairs_file, "--out", tmp_path / "run", *settings, fault=("kill", "metrics.json", 3))
    )
    assert Run(tmp_path / "run").status().state == "interrupted"
    assert_resumes_to(tmp_path / "whole", tmp_path / "run")


def test_a_kill_before_the_run_exists_leaves_the_folder_usable(pairs_file, undisturbed, tmp_path):
    finish(spawn(pairs_file, "--out", tmp_path, *NOISY, fault=("kill", "run.json", 1)))
    assert not Run(tmp_path).exists()
    train(pairs_file, "--out", tmp_path, *NOISY)
    assert weights(tmp_path) == weights(undisturbed)


@posix
def test_stop_ctrl_c_and_kill_in_turn_end_at_the_same_weights(pairs_file, tmp_path):
    settings = (*NOISY, "--updates", 150, "--validations", 6)
    run = Run(tmp_path / "run")
    endings = [
        (lambda _: run.request_stop(), "stopped"),
        (lambda process: process.send_signal(signal.SIGINT), "stopped"),
        (lambda process: process.kill(), "interrupted"),
    ]
    arguments = (pairs_file, "--out", run.folder, *settings)
    for end, state in endings:
        validated = max(1, len(load_measurements(run.folder)))
        child = spawn(*arguments, fault=("slow", "metrics.json", 1))
        wait_until(lambda n=validated: len(load_measurements(run.folder)) > n)
        assert run.status().state == "running"
        end(psutil.Process(child.pid))
        finish(child)
        assert run.status().state == state
        arguments = ("--resume", run.folder)
    train(pairs_file, "--out", tmp_path / "calm", *settings)
    assert_resumes_to(tmp_path / "calm", run.folder)


@pytest.mark.parametrize("kind", ["full", pytest.param("limit", marks=posix)])
def test_a_full_disk_keeps_the_last_checkpoint(pairs_file, undisturbed, tmp_path, kind):
    fault = (kind, "model.safetensors", 3)
    assert finish(spawn(pairs_file, "--out", tmp_path, *NOISY, fault=fault)) == 1
    status = Run(tmp_path).status()
    assert status.state == "failed"
    assert status.reason.startswith("The disk is full")
    assert seqlens.load(tmp_path).translate("the cat").hypotheses
    assert_resumes_to(undisturbed, tmp_path)


def test_a_diverging_loss_keeps_the_last_good_model(pairs_file, tmp_path):
    assert finish(spawn(pairs_file, "--out", tmp_path, *BRIEF, "--learning-rate", 1e6)) == 1
    status = Run(tmp_path).status()
    assert status.state == "failed"
    assert "diverged" in status.reason
    assert seqlens.load(tmp_path).translate("the cat").best.logprob > -200


def cut(path):
    path.write_bytes(path.read_bytes()[:100])


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2 // 4 * 4] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("resume.safetensors", cut),
        ("resume.safetensors", flip_a_bit),
        ("resume.safetensors", lambda path: path.unlink()),
        ("recipe.json", cut),
        ("run.json", cut),
        ("corpus.tsv", cut),
        ("source.model", lambda path: shutil.copy(path.with_name("target.model"), path)),
    ],
)
def test_a_damaged_file_is_named_and_the_model_is_kept(finished, undisturbed, name, damage):
    finished.report(state="stopped")
    damage(finished.folder / name)
    assert finish(spawn("--resume", finished.folder)) == 1
    assert finished.status().state == "failed"
    assert name in finished.status().reason
    assert weights(finished.folder) == weights(undisturbed)


@pytest.mark.parametrize(
    "name", ["status.json", "model.safetensors", "source.model", "metrics.json"]
)
def test_resuming_mends_what_can_be_made_again(finished, undisturbed, name):
    cut(finished.folder / name)
    assert_resumes_to(undisturbed, finished.folder)
    assert seqlens.load(finished.folder).translate("the cat").hypotheses


def test_a_process_that_reuses_the_id_is_neither_the_run_nor_signalled(finished):
    command = [sys.executable, "-c", "print(input())"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        started = psutil.Process(other.pid).create_time()
        finished.report(state="running", launched=(other.pid, started - 60))
        assert finished.status().state == "interrupted"
        finished.request_stop()
        assert other.communicate(b"unharmed\n")[0].strip() == b"unharmed"
    assert other.returncode == 0


def test_two_processes_cannot_train_in_one_folder(pairs_file, tmp_path):
    child = spawn(pairs_file, "--out", tmp_path, *ENDLESS)
    try:
        wait_until(lambda: Run(tmp_path).status().state == "running")
        with pytest.raises(SeqlensError, match="Another process"):
            train("--resume", tmp_path)
        assert Run(tmp_path).status().state == "running"
    finally:
        child.kill()


def test_a_budget_in_minutes_ends(pairs_file, tmp_path):
    train(pairs_file, "--out", tmp_path, *TINY, "--minutes", 0.002, "--validations", 2)
    last = load_measurements(tmp_path)[-1]
    assert last.fraction == 1
    assert last.seconds >= 0.12
