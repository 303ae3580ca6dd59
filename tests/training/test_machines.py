"""What differs between machines: their devices, their memory and their number formats."""

import shutil
from types import SimpleNamespace

import pytest
import safetensors.torch
import torch

import seqlens
from seqlens.errors import SeqlensError
from seqlens.model.protocols import proposals
from seqlens.runs.room import check_memory
from seqlens.runs.training_corpus import read_training_corpus
from seqlens.training.batches import Batch
from seqlens.training.devices import choose_device, usable_dtype
from seqlens.training.objective import Objective
from seqlens.training.recipe import Recipe
from tests.toys import ATTENTIONS, CELLS, toy_network


def test_two_processes_never_pick_a_gpu_that_is_not_there(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "2")
    monkeypatch.setenv("LOCAL_RANK", "1")
    assert choose_device().type == "cpu"
    with pytest.raises(SeqlensError, match="need a GPU each"):
        choose_device("cuda")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    assert choose_device() == torch.device("cuda", 1)


def test_a_plan_is_held_against_the_memory(monkeypatch):
    corpus, usual = read_training_corpus(["dates"]), Recipe(corpus=["dates"], budget={"updates": 1})
    large = usual.replace(architecture={"width": 1024, "layers": 4}, batch_tokens=8000)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=16e9, available=3e9))
    assert not check_memory(usual, corpus)
    assert "only 3.0 GB are free" in check_memory(large, corpus)
    with pytest.raises(SeqlensError, match=r"this machine has 16\.0 GB"):
        check_memory(large.replace(batch_tokens=100_000), corpus)


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e5m2, torch.float4_e2m1fn_x2])
def test_quantised_weights_are_named(undisturbed, tmp_path, dtype):
    folder = shutil.copytree(undisturbed, tmp_path / "narrow")
    weights = {"weight": torch.zeros(4, dtype=torch.uint8).view(dtype)}
    safetensors.torch.save_file(weights, folder / "model.safetensors")
    with pytest.raises(SeqlensError, match="8-bit or 4-bit"):
        seqlens.load(folder)


@pytest.mark.skipif(
    usable_dtype(torch.bfloat16, torch.device("cpu")) != torch.bfloat16,
    reason="this processor has no bfloat16 kernels",
)
@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("attention", ATTENTIONS)
def test_bfloat16_gives_nearly_the_same_gradients(cell, attention):
    network = toy_network(cell=cell, attention=attention).requires_grad_()
    batch = Batch(torch.tensor([[4, 5, 3], [6, 3, 0]]), torch.tensor([[4, 6, 3], [5, 3, 0]]))
    forced, gradients = torch.tensor([[True, True, True], [True, False, True]]), []
    for dtype in (torch.float32, torch.bfloat16):
        loss, _ = Objective(network, 0.1, dtype)(batch, forced)
        gradients.append(
            torch.cat([g.flatten() for g in torch.autograd.grad(loss, network.parameters())])
        )
    assert torch.cosine_similarity(*gradients, 0) > 0.99


def test_a_bfloat16_recipe_trains_in_float32_on_a_cpu_without_its_kernels(monkeypatch):
    monkeypatch.setattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", lambda: False)
    network = toy_network(cell="lstm")
    batch, forced = Batch(torch.tensor([[4, 3]]), torch.tensor([[5, 3]])), torch.ones(1, 2).bool()
    plain, mixed = (
        Objective(network, 0.1, dtype)(batch, forced) for dtype in (torch.float32, torch.bfloat16)
    )
    assert mixed == plain


def test_the_shortlist_of_a_large_vocabulary_is_exact():
    torch.manual_seed(0)
    scores = torch.randn(60, 5, 4001)
    scores[..., :2] = -9
    scores[0, 0, -1] = 1e3  # in the remainder after the last whole block
    best, tokens = proposals(scores.numpy(), 5, (0, 1))
    assert best.tolist() == scores.topk(5).values.tolist()
    assert tokens.tolist() == scores.topk(5).indices.tolist()
