import math
import random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from seqlens import SearchSettings, Translator
from seqlens.corpora.splits import Splits
from seqlens.networks.tokens import flip_coins, pad
from seqlens.text.subwords import BOS, EOS, Vocabulary
from seqlens.training.batches import EncodedPairs, Sentences
from seqlens.training.learner import Learner
from seqlens.training.loss import output_loss
from seqlens.training.optimizers import Muon, orthogonalise
from seqlens.training.preparation import prepare
from seqlens.training.recipe import Recipe
from seqlens.training.schedules import Position, TeacherForcing, learning_rate_factor
from tests.toys import ATTENTIONS, CELLS, toy_network


def letter_pairs(count):
    """Three letters, to be written backwards in capitals."""
    draw = random.Random(0)
    sources = dict.fromkeys(" ".join(draw.choices("abcdefg", k=3)) for _ in range(count))
    return [(source, source[::-1].upper()) for source in sources]


def exact_matches(**choices):
    pairs = letter_pairs(900)
    settings = {"batch_tokens": 250, "learning_rate": 0.02, "dropout": 0, "vocabulary": 30}
    recipe = Recipe(corpus=["letters"], **{"budget": {"updates": 120}} | settings | choices)
    model, encoded = prepare(recipe, Splits(pairs[30:], [], []), "letters")
    learner = Learner(recipe, model, encoded, torch.device("cpu"))
    while learner.position.fraction < 1:
        learner.update()
    model.twin.eval()
    traces = Translator(model).translate_all([s for s, _ in pairs[:30]], SearchSettings(beam=1))
    return np.mean([trace.text == pair[1] for trace, pair in zip(traces, pairs, strict=False)])


@pytest.mark.parametrize("attention", ATTENTIONS)
@pytest.mark.parametrize("cell", CELLS)
def test_each_model_learns_a_small_task(cell, attention):
    assert exact_matches(architecture={"cell": cell, "attention": attention, "width": 32}) >= 0.9


def test_a_deep_one_way_reversed_model_learns_without_teacher_forcing():
    architecture = {"layers": 2, "bidirectional": False, "reverse_source": True, "width": 32}
    assert exact_matches(architecture=architecture, teacher_forcing={"schedule": "never"}) >= 0.9


@pytest.mark.parametrize("schedule", ["always", "linear"])
def test_a_transformer_learns_a_small_task(schedule):
    shape = {"family": "transformer", "width": 32, "feed_forward": 32}
    slower = {"learning_rate": 0.005, "budget": {"updates": 250}}
    assert (
        exact_matches(architecture=shape, teacher_forcing={"schedule": schedule}, **slower) >= 0.9
    )


def test_muon_learns_a_small_task():
    assert (
        exact_matches(architecture={"attention": "additive", "width": 32}, optimizer="muon") >= 0.9
    )


@pytest.mark.parametrize("shape", [(6, 20), (20, 6)])
def test_orthogonalising_keeps_the_directions_and_evens_their_sizes(shape):
    matrix = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    sizes = left.T @ orthogonalise(matrix) @ right.T
    torch.testing.assert_close(sizes, sizes.diag().diag(), atol=1e-4, rtol=0)
    assert sizes.diag().tolist() == pytest.approx([1] * 6, abs=0.35)


def test_muon_steps_as_torchs_own_does():
    torch.manual_seed(0)
    start, gradients = torch.randn(24, 8), torch.randn(5, 24, 8)
    ours, theirs = (torch.nn.Parameter(start.clone()) for _ in range(2))
    settings = {"lr": 0.1, "weight_decay": 0.2}
    reference = torch.optim.Muon([theirs], adjust_lr_fn="match_rms_adamw", **settings)
    for weight, optimizer in (
        (ours, Muon([ours], torch.float32, [ours], **settings)),
        (theirs, reference),
    ):
        for gradient in gradients:
            weight.grad = gradient.clone()
            optimizer.step()
    torch.testing.assert_close(ours, theirs, atol=0.01, rtol=0)  # theirs rounds to bfloat16


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_fused_loss_and_its_gradients_equal_torchs(smoothing, monkeypatch):
    monkeypatch.setattr("seqlens.training.loss._CPU_LOGITS", 50)  # several chunks
    torch.manual_seed(0)
    inputs = [
        torch.randn(s, dtype=torch.double, requires_grad=True) for s in ((13, 5), (11, 5), 11)
    ]
    target = torch.randint(11, (13,))
    loss, plain = output_loss(*inputs, target, smoothing)
    logits, entropy = torch.nn.functional.linear(*inputs), torch.nn.functional.cross_entropy
    expected = entropy(logits, target, reduction="sum", label_smoothing=smoothing)
    torch.testing.assert_close((loss, plain), (expected, entropy(logits, target, reduction="sum")))
    torch.testing.assert_close(*(torch.autograd.grad(3 * x, inputs) for x in (loss, expected)))


@pytest.mark.parametrize("epsilon", [0, 0.5, 1])
@pytest.mark.parametrize("attention", ATTENTIONS)
def test_an_input_is_the_reference_or_the_prediction_before_it(attention, epsilon):
    network = toy_network(attention=attention)
    source, target = pad([[4, 5, 3], [6, 3]]), torch.randint(4, 7, (2, 9))
    forced = flip_coins(target, epsilon)
    inputs, _ = network.feed(source, target, forced)
    predicted = network.decoder.logits(network.features(source, inputs))[..., EOS:].argmax(-1) + EOS
    assert inputs[:, 0].tolist() == [BOS, BOS]
    assert torch.equal(inputs[:, 1:], torch.where(forced[:, 1:], target[:, :-1], predicted[:, :-1]))


def test_a_coin_is_flipped_for_each_token():
    coins = flip_coins(torch.zeros(200, 51), 0.3, torch.Generator().manual_seed(0))[:, 1:]
    assert coins.float().mean() == pytest.approx(0.3, abs=0.02)
    assert coins.any(1).all()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"schedule": "always"}, [1, 1, 1]),
        ({"schedule": "never"}, [0, 0, 0]),
        ({"schedule": "constant", "constant": 0.3}, [0.3, 0.3, 0.3]),
        ({"schedule": "cutoff"}, [1, 0, 0]),
        ({"schedule": "cutoff", "cutoff_epoch": 3}, [1, 1, 0]),
        ({"schedule": "linear", "slope": 1.2, "floor": 0.2}, [0.7, 0.4, 0.2]),
        ({"schedule": "exponential", "base": 0.0625}, [0.5, 0.25, 0.0625]),
    ],
)
def test_schedules(settings, expected):
    positions = [Position(int(1000 * p), 4 * p, p) for p in (0.25, 0.5, 1)]
    assert [TeacherForcing(**settings).epsilon(at) for at in positions] == pytest.approx(expected)


def test_the_inverse_sigmoid_is_scaled_to_the_run():
    k, schedule = 100, TeacherForcing(schedule="inverse-sigmoid")
    total = 2 * k * math.log(k)
    for i in (1, 200, 460, 900):
        expected = k / (k + math.exp(i / k))
        assert schedule.epsilon(Position(i, 0, i / total)) == pytest.approx(expected)


def test_the_learning_rate_warms_up_holds_and_falls():
    factors = [learning_rate_factor(p) for p in (0, 0.04, 0.4, 0.7, 1)]
    assert factors == pytest.approx([0.02, 1, 1, 0.5, 0])


@given(st.lists(st.tuples(st.integers(1, 30), st.integers(1, 30)), min_size=1), st.integers(1, 99))
def test_an_epoch_holds_each_pair_once(lengths, tokens):
    sides = [np.array(side) for side in zip(*lengths, strict=True)]
    pairs = EncodedPairs(*(Sentences(np.arange(1, n.sum() + 1, dtype=np.int32), n) for n in sides))
    batches = [pairs.batch(rows) for rows in pairs.plan(tokens, np.random.default_rng(0))]
    seen = torch.cat([batch.target[batch.target > 0] for batch in batches])
    assert sorted(seen.tolist()) == pairs.target.ids.tolist()
    assert all((batch.target > 0).sum() < tokens + 30 for batch in batches)


def test_subword_dropout_changes_the_pieces_but_not_the_text():
    texts = ["the other mother", "another brother", "bother the others"]
    vocabulary = Vocabulary.learn(texts, 60)
    whole = Sentences.encode(vocabulary, texts)
    split = whole.split_up(vocabulary, 0.6, np.random.default_rng(0))
    rows = split.padded(np.arange(3)).tolist()
    spelt = ["".join(vocabulary.pieces[i] for i in row if i) for row in rows]
    assert spelt == ["▁" + text.replace(" ", "▁") + "</s>" for text in texts]
    assert len(split.ids) > len(whole.ids)


def test_dropout_rises_over_its_ramp_and_then_holds():
    choices = {"dropout": 0.4, "dropout_ramp": 2, "batch_tokens": 10_000, "vocabulary": 30}
    recipe = Recipe(corpus=["letters"], budget={"epochs": 4}, architecture={"width": 8}, **choices)
    model, encoded = prepare(recipe, Splits(letter_pairs(50), [], []), "letters")
    learner, rates = Learner(recipe, model, encoded, torch.device("cpu")), []
    while learner.position.fraction < 1:  # an epoch is one batch
        learner.update()
        rates.append((model.twin.encoder.dropout.rate, model.twin.decoder.dropout.rate))
    assert rates == [(0, 0), (0.2, 0.2), (0.4, 0.4), (0.4, 0.4)]
