from itertools import combinations

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import seqlens
from seqlens.analysis.probes import (
    common_tokens,
    disturb,
    forcing_steps,
    gradient_norms,
    greedy_outputs,
    surviving,
)
from seqlens.errors import SeqlensError
from seqlens.networks.tokens import pad
from seqlens.search.settings import SearchSettings, Steering
from seqlens.text.subwords import BOS, EOS
from seqlens.text.words import group_words
from tests.toys import toy_network

SOURCE, REFERENCE = "She bought a red car yesterday.", "Elle s'est acheté une voiture rouge hier."


@pytest.fixture(scope="module", params=["always", "additive", "reversed"])
def translator(request):
    return seqlens.load(f"study/{request.param}")


def test_full_forcing_is_forced_decoding(translator):
    steps, forced = (
        forcing_steps(translator, SOURCE, REFERENCE, 1),
        translator.score(SOURCE, REFERENCE),
    )
    assert [step.fed for step in steps] == ["<s>", *forced.best.tokens[:-1]]
    assert all(step.from_reference for step in steps)
    assert [-step.loss for step in steps] == pytest.approx(forced.best.token_logprobs, abs=1e-4)


def test_no_forcing_is_greedy_decoding(translator):
    steps, greedy = forcing_steps(translator, SOURCE, REFERENCE, 0), translator.translate(SOURCE, 1)
    shared = min(len(steps), len(greedy.best.tokens))
    assert tuple(step.predicted for step in steps[:shared]) == greedy.best.tokens[:shared]
    assert [step.from_reference for step in steps] == [True] + [False] * (len(steps) - 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_mixed_input_is_what_its_mark_says_and_gives_that_loss(translator, seed):
    steps = forcing_steps(translator, SOURCE, REFERENCE, 0.5, seed)
    network, pieces = translator.model.twin, translator.model.target.pieces
    state = network.encode(pad([translator.encode_source(SOURCE).ids]))
    for last, step in zip([None, *steps], steps, strict=False):
        if last:
            assert step.fed == (last.wanted if step.from_reference else last.predicted)
        logprobs, state, _ = network.step(pad([[pieces.index(step.fed)]]), state)
        assert step.loss == pytest.approx(
            -logprobs[0, 0, pieces.index(step.wanted)].item(), abs=1e-4
        )


def test_raising_epsilon_only_adds_forced_steps(translator):
    runs = [forcing_steps(translator, SOURCE, REFERENCE, e / 4, seed=2) for e in range(5)]
    forced = [{t for t, step in enumerate(steps) if step.from_reference} for steps in runs]
    assert all(lower <= higher for lower, higher in combinations(forced, 2))
    assert forced[0] < forced[2] < forced[4]


@pytest.mark.parametrize("loss", ["sentence", "first token"])
@pytest.mark.parametrize(
    "architecture",
    [
        {"cell": "rnn", "attention": "none", "bidirectional": False},
        {"cell": "lstm", "attention": "none", "bidirectional": False, "reverse_source": True},
        {"cell": "lstm", "attention": "general", "bidirectional": False},
        {"cell": "gru", "attention": "additive"},
    ],
)
def test_gradients_equal_finite_differences(architecture, loss):
    network, source, target = toy_network(**architecture).double(), [4, 7, 5, EOS], [5, 4, 6, EOS]
    embedded = network.encoder.embedding(pad([source]))

    def loss_with(i, j, change):
        moved = embedded.clone()
        moved[0, i, j] += change
        state, total = network.encode(pad([source]), moved), 0
        wanted = target[:1] if loss == "first token" else target
        for fed, token in zip([BOS, *target], wanted, strict=False):
            logprobs, state, _ = network.step(pad([[fed]]), state)
            total -= logprobs[0, 0, token].item()
        return total

    slopes = [
        [(loss_with(i, j, 1e-6) - loss_with(i, j, -1e-6)) / 2e-6 for j in range(8)]
        for i in range(len(source))
    ]
    # Beside a longer pair, so that padding on both sides is covered.
    found, _ = gradient_norms(network, [source, [8] * 6 + [EOS]], [target, [4] * 7 + [EOS]], loss)
    assert found == pytest.approx(torch.tensor(slopes).norm(dim=1).tolist(), rel=1e-4)
    assert all(parameter.grad is None for parameter in network.parameters())


def test_batched_disturbances_equal_the_steered_search(translator):
    texts, greedy = [SOURCE, "We will never forget that long winter."], SearchSettings(beam=1)
    sources = [translator.encode_source(text).ids for text in texts]
    wrong = [translator.prefix_ids(word)[0] for word in ("chien", "maison")]
    before = greedy_outputs(translator.model.twin, sources, 60)
    after = greedy_outputs(translator.model.twin, sources, 60, 1, wrong)
    for text, token, own, disturbed in zip(texts, wrong, before, after, strict=True):
        assert (*own, EOS) == translator.search(text, greedy).best.ids
        steered = translator.search(text, greedy, Steering(prefix=(own[0], token)))
        assert (*disturbed, EOS) == steered.best.ids


def test_a_disturbed_output_is_the_models_own_continuation(translator):
    found = disturb(translator, SOURCE, 2, "pomme de terre")
    steered = translator.translate(SOURCE, 1, prefix="Elle a pomme de terre")
    assert found.after == [word.text for word in group_words(steered.best.tokens[:-1])]
    assert (found.before[found.position], found.inserted) == ("acheté", range(2, 5))
    assert all(i > 2 and j > 4 and found.before[i] == found.after[j] for i, j in found.kept)


def test_the_models_own_word_disturbs_nothing(translator):
    found = disturb(translator, SOURCE, 1, "a")
    assert found.after == found.before
    assert len(found.kept) == found.later > 0


def test_a_place_past_the_end_is_the_last_word(translator):
    found = disturb(translator, SOURCE, 98, "chien")
    assert (found.position, found.later) == (len(found.before) - 1, 0)


@pytest.mark.parametrize(("word", "message"), [(" ", "Type a wrong word"), ("🦊", "cannot write")])
def test_a_word_that_cannot_be_put_in_is_refused(translator, word, message):
    with pytest.raises(SeqlensError, match=message):
        disturb(translator, SOURCE, 1, word)


@given(*[st.lists(st.integers(0, 2), max_size=6)] * 2)
def test_common_tokens_are_as_many_as_brute_force_finds(first, second):
    def subsequences(tokens):
        return {s for size in range(len(tokens) + 1) for s in combinations(tokens, size)}

    pairs = common_tokens(first, second)
    assert len(pairs) == max(map(len, subsequences(first) & subsequences(second)))
    assert all(first[i] == second[j] for i, j in pairs)
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in combinations(pairs, 2))


def test_tokens_survive_even_when_they_come_a_step_late():
    assert surviving([1, 2, 3, 4], [1, 9, 2, 3, 4], position=1) == [(2, 3), (3, 4)]
