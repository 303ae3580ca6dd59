"""Mixtures, augmentation and going on from a trained model."""

import hashlib
import io
import shutil
from collections import Counter
from dataclasses import replace

import pytest
import torch

import seqlens
from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.downloads import RemoteFile
from seqlens.corpora.mixtures import Part, harmonise
from seqlens.corpora.names import NAMES, latin_names
from seqlens.corpora.splits import Splits, bucket
from seqlens.errors import SeqlensError
from seqlens.model.loaders import load_model
from seqlens.runs.archive import export_run, import_run
from seqlens.runs.run import Run
from seqlens.runs.training_corpus import read_training_corpus, with_recipe
from seqlens.text.subwords import Vocabulary
from seqlens.training.epochs import Mixture
from seqlens.training.recipe import Recipe
from seqlens.training.store import load_measurements, load_recipe, snapshot_path
from tests.processes import BRIEF, finish, spawn, train, weights

LETTERS = Vocabulary.learn(["".join(map(chr, range(33, 127)))], 1)
PEOPLE = [f"{first}{last}" for first in "BDFGKLMNPR" for last in ("ana", "ino", "ert", "ulo", "ys")]
ONE_RUN = ("--updates", 6, "--validations", 2, "--batch-tokens", 200, "--threads", 1)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Puts model-written content in the place of a catalogue corpus."""
    monkeypatch.setenv("SEQLENS_DATA", str(tmp_path))

    def put(name, content):
        (tmp_path / name).write_bytes(content.encode())
        file = RemoteFile(name, "", hashlib.sha256(content.encode()).hexdigest())
        entry = replace(CATALOGUE[name], files=(file,))
        for direction in entry.names:
            monkeypatch.setitem(CATALOGUE, direction, entry)

    return put


def mixture(*parts, **augment):
    recipe = Recipe(corpus=["x"], budget={"epochs": 1}, augment=augment)
    return Mixture(recipe, parts, LETTERS, LETTERS)


def numbered(word, count):
    return Splits([(f"{word} {n}.", f"{word} {n}.") for n in range(count)], [], [])


def test_a_weight_is_passes_an_epoch_and_no_pair_comes_twice_before_all_came_once():
    mixed = mixture(*(Part(w, numbered(w, 20), x) for w, x in (("a", 1), ("b", 0.25), ("c", 2))))
    assert Counter(source[0] for source, _ in mixed.pairs(0)) == {"a": 20, "b": 5, "c": 40}
    seen = Counter(pair for epoch in range(4) for pair in mixed.pairs(epoch) if pair[0][0] == "b")
    assert seen == Counter(numbered("b", 20).train)


def test_a_mixed_corpus_takes_the_firsts_typography_and_loses_its_held_out_sentences():
    first = Splits(
        9 * [("It's on?", "C'est là ?")], [("Good day.", "Bonjour.")], [("Hi.", "Salut.")]
    )
    rows = [
        ("It’s off?", "C’est loin?"),
        ("good day!", "B."),
        ("Yo.", "SALUT"),
        ("No.", "(DE) Non."),
    ]
    _, other = harmonise([Part("first", first), Part("other", Splits(rows, [], []))])
    assert other.splits.train == [("It's off?", "C'est loin ?")]


@pytest.mark.parametrize(("name", "swap"), [("tatoeba-en-ko", False), ("tatoeba-ko-en", True)])
def test_a_mixed_file_holds_out_the_catalogues_buckets_of_english(stand_in, tmp_path, name, swap):
    stand_in("tatoeba-en-ko", "".join(f"1\t줄 {n}\t2\tline {n}\n" for n in range(90)))
    (tmp_path / "more.tsv").write_text("".join(f"row {n}\t행 {n}\n" for n in range(90)), "utf-8")
    mix = [{"corpus": [str(tmp_path / "more.tsv")], "swap": swap}]
    recipe = Recipe(corpus=[name], budget={"epochs": 1}, mix=mix)
    (more,) = with_recipe(read_training_corpus([name]), recipe).mixed
    kept = [f"row {n}" for n in range(90) if bucket(f"row {n}") >= 8]
    assert [pair[swap] for pair in more.splits.train] == kept != [f"row {n}" for n in range(90)]


def test_swaps_change_both_sides_alike_and_use_no_held_out_name(stand_in):
    stand_in(NAMES, "".join(f"{name}\t이름\n" for name in PEOPLE))
    pairs = Splits(300 * [("Tom has 12 cats.", "Tom a 12 chats.")], [], [])
    mixed = mixture(Part("", pairs), swap_names=1, swap_numbers=1)
    drawn = mixed.pairs(0)
    assert all(s.replace("has", "a").replace("cats", "chats") == t for s, t in drawn)
    used = {word for source, _ in drawn for word in source.split()[:-3]}
    assert used == set(latin_names("train")) < set(PEOPLE)
    assert {len(source.split()[-2]) for source, _ in drawn} == {1, 2, 3, 4, 5}
    assert mixed.pairs(1) != drawn == mixed.pairs(0)


def test_noise_touches_the_source_alone_at_its_rate():
    pairs = Splits(2000 * [("Go on!", "Va !")], [], [])
    drawn = Counter(mixture(Part("", pairs), drop_stop=0.5, lower_case=0.2).pairs(0))
    expected = {"Go on!": 800, "Go on": 800, "go on!": 200, "go on": 200}
    assert drawn == {(s, "Va !"): pytest.approx(n, rel=0.2) for s, n in expected.items()}


def test_a_lone_word_is_translated_as_the_corpus_has_it_alone():
    pairs = [("Goodbye!", "Au revoir !"), *((f"Goodbye, {n}.", f"Au revoir, {n}.") for n in PEOPLE)]
    drawn = mixture(Part("", Splits(pairs, [], [])), lone_words=1).pairs(0)
    assert {target for source, target in drawn if source == "Goodbye."} == {"Au revoir."}


def test_augmentation_never_makes_a_held_out_sentence():
    held_out = [(f"Take {n}.", f"Prends {n}.") for n in range(2, 10)]
    pairs = Splits(500 * [("Take 12.", "Prends 12.")], [], held_out)
    assert not set(mixture(Part("", pairs), swap_numbers=1).pairs(0)) & set(held_out)


def test_a_run_from_a_model_starts_with_its_weights_and_vocabularies(
    finished, pairs_file, tmp_path
):
    train(pairs_file, "--init-from", "mine", "--out", tmp_path / "more", *ONE_RUN)
    parent, child = load_model(finished.folder), load_model(tmp_path / "more")
    assert (child.source.proto, child.target.proto) == (parent.source.proto, parent.target.proto)
    assert load_recipe(tmp_path / "more").vocabulary == max(parent.source.size, parent.target.size)
    start = load_model(tmp_path / "more", snapshot_path(tmp_path / "more", 0))
    torch.testing.assert_close(
        start.twin.state_dict(), parent.twin.state_dict(), atol=2e-3, rtol=2e-3
    )
    before, after = load_measurements(finished.folder), load_measurements(tmp_path / "more")
    assert after[0].forced_loss == pytest.approx(before[-1].forced_loss)
    assert after[-1].forced_loss < after[0].forced_loss


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (("--init-from", "nothing"), "No model is named nothing"),
        (("--init-from", "mine", "--width", 32), "width must be 16, not 32"),
        (("--init-from", "mine", "--vocabulary", 9), "not shrink it"),
        (("--init-from", "mine", "--swap"), "cannot write most"),
    ],
)
def test_a_parent_that_does_not_fit_is_refused(finished, pairs_file, tmp_path, flags, reason):
    with pytest.raises(SeqlensError, match=reason):
        train(pairs_file, "--out", tmp_path / "more", *flags)
    assert not (tmp_path / "more").exists()


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ('[[mix]]\ncorpus = "flores-en-fr"', "is a test set"),
        ('[[mix]]\ncorpus = "dates"\nweight = 0', "weight cannot be 0"),
        ("[augment]\nswap_names = 0.5", "wd_korean has not been downloaded"),
        ("[augment]\nshuffle = 0.5", "no setting named"),
    ],
)
def test_a_bad_mixture_is_refused_before_anything_is_written(pairs_file, tmp_path, table, reason):
    (tmp_path / "recipe.toml").write_text(table)
    with pytest.raises(SeqlensError, match=reason):
        train(pairs_file, "--recipe", tmp_path / "recipe.toml", "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_mixed_run_resumes_exactly_from_its_zip_alone(finished, pairs_file, tmp_path, capsys):
    more = "".join(f"The cat {'a ' * (n % 9)}{n}.\tle chat {'un ' * (n % 9)}\n" for n in range(200))
    (tmp_path / "more.tsv").write_text(more)
    (tmp_path / "recipe.toml").write_text(
        'init_from = "mine"\noptimizer = "muon"\naugment = { drop_stop = 0.5, lone_words = 0.1 }\n'
        '[[mix]]\ncorpus = "more.tsv"\nweight = 0.3\n'
    )
    run = (pairs_file, "--recipe", tmp_path / "recipe.toml", *ONE_RUN, "--updates", 24)
    train(*run, "--out", tmp_path / "whole")
    assert "more.tsv: loss" in capsys.readouterr().err
    last = load_measurements(tmp_path / "whole")[-1]
    assert last.mixed[0].forced_loss != last.forced_loss

    finish(spawn(*run, "--out", tmp_path / "cut", fault=("kill", "resume.safetensors", 3)))
    archive = export_run(Run(tmp_path / "cut"))
    shutil.rmtree(finished.folder)
    (tmp_path / "more.tsv").unlink()
    imported = import_run(io.BytesIO(archive), "cut.zip")
    train("--resume", imported.folder)
    assert weights(imported.folder) == weights(tmp_path / "whole")
    assert seqlens.load(imported.folder).read("THE CAT") == "the cat"


def test_a_new_run_learns_to_tidy_language_but_not_a_task(tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "".join(f"I see Tom {n}.\tJe vois {n}.\n" for n in range(20))
    )
    train(tmp_path / "pairs.tsv", "--out", tmp_path / "language", *BRIEF)
    train("grammar", "--out", tmp_path / "task", *BRIEF)
    assert seqlens.load(tmp_path / "language").read("i see tom") == "I see Tom."
    assert seqlens.load(tmp_path / "task").read("THE CAT") == "THE CAT"
