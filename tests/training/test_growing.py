"""A run that grows its parent's vocabulary, and the sampled softmax."""

import pytest
import torch

import seqlens
from seqlens.figures.attention.alignment import attention_grid
from seqlens.model.loaders import load_model
from seqlens.text.byte_pieces import PART
from seqlens.training import sampled_softmax
from seqlens.training.store import load_measurements, snapshot_path
from tests.processes import TINY, finish, spawn, train, weights

GROW = ("--vocabulary", 60)
ONE_RUN = ("--updates", 6, "--validations", 2, "--batch-tokens", 200, "--threads", 1)


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def test_a_new_run_reads_any_character_and_says_which_it_never_saw(finished):
    translator = seqlens.load(finished.name)
    trace = translator.translate("the 🦊", 20, max_steps=4)
    assert translator.model.source.unknown_id not in trace.source_ids
    assert attention_grid(trace).source_labels == ["the", "⚠ 🦊", "</s>"]
    assert translator.notes(trace)[0].endswith(": 🦊")
    written = {candidate.id for step in trace.steps for candidate in step.candidates}
    assert written.isdisjoint(translator.model.target.byte_ids)


def test_a_grown_model_starts_from_the_pieces_that_spell_its_new_ones(finished, tmp_path):
    pairs = write(tmp_path / "more.tsv", (f"the catcat {n}\tle chatchat {n}" for n in range(30)))
    train(pairs, "--init-from", "mine", "--vocabulary", 80, "--out", tmp_path / "more", *ONE_RUN)
    parent = load_model(finished.folder)
    child = load_model(tmp_path / "more", snapshot_path(tmp_path / "more", 0))
    old, new = (model.twin.decoder.embedding.weight for model in (parent, child))
    torch.testing.assert_close(new[: len(old)], old, atol=2e-3, rtol=2e-3)
    (whole, _), parts = child.target.encode("chatchat").ids, parent.target.encode("chatchat").ids
    assert len(parts) > 2
    torch.testing.assert_close(new[whole], old[list(parts[:-1])].mean(0), atol=2e-3, rtol=2e-3)


def test_a_side_in_another_script_gets_a_vocabulary_of_its_own(finished, tmp_path):
    pairs = write(tmp_path / "more.tsv", (f"고양이 {n}마리\tle chat {n}" for n in range(30)))
    train(pairs, "--init-from", "mine", "--vocabulary", 80, "--out", tmp_path / "more", *ONE_RUN)
    parent, child = load_model(finished.folder), load_model(tmp_path / "more")
    assert "▁고양이" in child.source.pieces
    assert "▁cat" not in child.source.pieces
    assert child.target.pieces[: len(parent.target)] == parent.target.pieces
    assert (child.counts.count("cat"), child.counts.count("고양이")) == (0, 30)


def test_bytes_that_a_run_learnt_are_written_and_shown_as_their_character(finished, tmp_path):
    pairs = write(tmp_path / "more.tsv", (f"the {'a ' * n}cat\tle chat 🦊" for n in range(9)))
    rate = ("--learning-rate", 0.03, "--updates", 80, "--dropout", 0)
    train(pairs, "--init-from", "mine", "--out", tmp_path / "more", *ONE_RUN, *rate, *GROW)
    trace = seqlens.load(tmp_path / "more").translate("the cat")
    assert (trace.text, trace.best.tokens[-5:-1]) == ("le chat 🦊", (PART, PART, PART, "🦊"))
    in_tree = [
        step.candidates[rank].token
        for step, rank in zip(trace.steps, trace.best.path, strict=False)
    ]
    assert tuple(in_tree) == trace.best.tokens


def test_the_sample_holds_the_targets_and_its_denominator_is_right_on_average():
    torch.manual_seed(0)
    counts, logits, target = torch.randperm(5000), torch.randn(5000), torch.randint(5000, (9, 9))
    sums = []
    for _ in range(200):
        ids, log_weights = sampled_softmax.draw_sample(target, counts)
        sure = {*target.flatten().tolist(), *counts.topk(700).indices.tolist()}
        assert set(ids[log_weights == 0].tolist()) == sure
        assert len(ids) == len(sure) + 700
        sums.append((logits[ids] + log_weights).exp().sum())
    assert torch.stack(sums).mean().item() == pytest.approx(logits.exp().sum().item(), rel=0.01)


def test_a_sampled_run_learns_and_one_that_samples_every_piece_is_the_full_run(
    pairs_file, tmp_path, monkeypatch
):
    run = (pairs_file, *TINY, "--updates", 40, "--validations", 1, "--dropout", 0)
    train(*run, "--out", tmp_path / "full")
    train(*run, "--out", tmp_path / "all", "--sampled-softmax", 0.9)
    monkeypatch.setattr(sampled_softmax, "COMMONEST", 5)
    monkeypatch.setattr(sampled_softmax, "RANDOM", 20)
    train(*run, "--out", tmp_path / "few", "--sampled-softmax", 0.9)
    full, every, few = (load_measurements(tmp_path / name) for name in ("full", "all", "few"))
    assert every[-1].forced_loss == pytest.approx(full[-1].forced_loss, abs=1e-3)
    assert few[-1].forced_loss != full[-1].forced_loss
    assert few[-1].forced_loss < few[0].forced_loss / 2


def test_a_grown_and_sampled_run_resumes_exactly(finished, pairs_file, tmp_path):
    run = (pairs_file, "--init-from", "mine", *GROW, "--sampled-softmax", 0.5, *ONE_RUN)
    train(*run, "--out", tmp_path / "whole")
    finish(spawn(*run, "--out", tmp_path / "cut", fault=("kill", "resume.safetensors", 3)))
    train("--resume", tmp_path / "cut")
    assert weights(tmp_path / "cut") == weights(tmp_path / "whole")
