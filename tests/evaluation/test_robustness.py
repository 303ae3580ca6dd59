import json
import re

import pytest
import sacrebleu

import seqlens
from seqlens.corpora.splits import Example
from seqlens.evaluation import robustness
from seqlens.evaluation.systems import System
from seqlens.evaluation.testsets import EvaluationSet

# Model-written.
PAIRS = [
    ("Tom doesn't have three dogs.", "Tom n'a pas trois chiens."),
    ("Where is the big red house?", "Où est la grande maison rouge ?"),
    ("We saw 12 birds near the river.", "Nous avons vu 12 oiseaux près de la rivière."),
]
DATA = EvaluationSet("mine", "all", [Example(s, (t,)) for s, t in PAIRS], ("en", "fr"))


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(robustness, "TRIALS", 12)
    monkeypatch.setattr(
        robustness, "latin_names", lambda _: ["Okonkwo", "Boston", "Dvořák", "Zibo"]
    )


def test_trials_put_unseen_names_and_numbers_into_held_out_sentences(en_fr):
    names = robustness.name_trials(System(en_fr, seqlens.SearchSettings()), DATA)
    assert sorted(names) == [(f"{n} doesn't have three dogs.", n) for n in ("Okonkwo", "Zibo")]
    numbers = robustness.number_trials(DATA)
    assert sorted(len(number) for _, number in numbers) == sorted(3 * [2, 3, 4, 5])
    assert {source.replace(number, "N") for source, number in numbers} == {
        "Tom doesn't have N dogs.",
        "We saw N birds near the river.",
    }


def test_a_decimal_is_wanted_in_the_target_languages_form():
    trials = robustness.decimal_trials(DATA)
    assert len(trials) == 12
    assert all(f" {wanted.translate(str.maketrans(', ', '.,'))} " in s for s, wanted in trials)


def test_the_scores_are_those_of_plain_translation_and_sacrebleu(en_fr):
    reader = en_fr.verbatim
    result = robustness.measure_robustness(System(reader, seqlens.SearchSettings()), DATA)
    outputs = [reader.translate(s.lower()[:-1]).text.rstrip(" .?!") for s, _ in PAIRS]
    bleu = sacrebleu.corpus_bleu(outputs, [[t[:-1] for _, t in PAIRS]], lowercase=True).score
    assert result.typed["lower case, no final stop"].bleu == pytest.approx(bleu)
    trials = robustness.number_trials(DATA)
    copied = [n in re.findall(r"\w+", reader.translate(source).text) for source, n in trials]
    assert result.numbers.percent == pytest.approx(100 * sum(copied) / 12)
    assert (result.flores, result.names, len(result.notes)) == (None, None, 2)


def test_the_command_scores_a_users_file_and_says_what_it_left_out(cli, tmp_path):
    (tmp_path / "mine.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in PAIRS), "utf-8")
    done = cli("robustness", tmp_path / "mine.tsv", "--json", "-k", 1)
    typed = json.loads(done.stdout)["typed"]
    assert typed["capitals"] == typed["as written"] != {"bleu": 0, "chrf": 0}
    assert "flores-en-fr is not here" in done.stderr
