"""Training on an NVIDIA GPU, held against the CPU. Skipped without one."""

import copy
import os
import signal
import subprocess
import sys

import pytest
import safetensors.torch
import torch

import seqlens
from seqlens.runs.run import Run
from seqlens.training.batches import Batch
from seqlens.training.objective import Objective
from tests.processes import NOISY, finish, spawn, wait_until
from tests.toys import ATTENTIONS, CELLS, toy_network

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")

ON_GPU = (*NOISY, "--device", "cuda")


def gradients(network, device, dtype=torch.float32, scale=1.0):
    network = copy.deepcopy(network).to(device).requires_grad_().train()
    batch = Batch(torch.tensor([[4, 5, 3], [6, 3, 0]]), torch.tensor([[4, 6, 3], [5, 3, 0]]))
    forced = torch.tensor([[True, True, True], [True, False, True]])
    loss, _ = Objective(network, 0.1, dtype)(batch, forced)
    parts = torch.autograd.grad(scale * loss, network.parameters())
    return torch.cat([part.flatten() for part in parts]).cpu() / scale


def weights(folder):
    return safetensors.torch.load_file(folder / "model.safetensors")


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("attention", ATTENTIONS)
def test_gradients_equal_the_cpus(cell, attention):
    network = toy_network(cell=cell, attention=attention)
    expected = gradients(network, "cpu")
    assert (gradients(network, "cuda") - expected).norm() < 0.01 * expected.norm()


@pytest.mark.parametrize("cell", CELLS)
def test_small_gradients_survive_bfloat16(cell):
    """Those of a token in a large batch are this small, which float16 would round to nothing."""
    network = toy_network(cell=cell)
    expected, mixed = gradients(network, "cpu"), gradients(network, "cuda", torch.bfloat16, 1e-8)
    assert (mixed - expected).norm() < 0.1 * expected.norm()


@pytest.mark.parametrize(
    "more", [(), ("--optimizer", "muon"), ("--family", "transformer", "--heads", 2)], ids=str
)
def test_a_killed_run_resumes_to_the_same_weights(pairs_file, tmp_path, more):
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    first = spawn(pairs_file, "--out", whole, *ON_GPU, *more)
    second = spawn(pairs_file, "--out", killed, *ON_GPU, *more, fault=("kill", "metrics.json", 3))
    assert (finish(first), finish(second)) == (0, -signal.SIGKILL)
    assert finish(spawn("--resume", killed)) == 0
    torch.testing.assert_close(weights(killed), weights(whole), atol=1e-3, rtol=0)


@pytest.mark.parametrize(("begun_on", "ended_on"), [("cuda", "cpu"), ("cpu", "cuda")])
def test_a_run_moves_between_devices(pairs_file, tmp_path, begun_on, ended_on):
    folder, settings = tmp_path / "run", (*NOISY, "--optimizer", "muon", "--device", begun_on)
    assert finish(spawn(pairs_file, "--out", folder, *settings, fault=("kill", "metrics.json", 3)))
    assert finish(spawn("--resume", folder, "--device", ended_on)) == 0
    assert Run(folder).status().update == 12
    assert seqlens.load(folder).translate("the cat").source


def test_ctrl_c_saves_a_run_whose_epochs_are_prefetched(pairs_file, tmp_path):
    recipe, run = tmp_path / "recipe.toml", Run(tmp_path / "run")
    recipe.write_text("budget = { updates = 10_000_000 }\naugment = { lower_case = 0.5 }")
    arguments = [pairs_file, "--recipe", recipe, "--out", run.folder, "--threads", "3"]
    command = [sys.executable, "-m", "seqlens", "train", *arguments]
    with subprocess.Popen(command, start_new_session=True) as process:
        wait_until(lambda: process.poll() or (run.exists() and run.status().epoch > 3))
        os.killpg(process.pid, signal.SIGINT)
    assert run.status().state == "stopped"
