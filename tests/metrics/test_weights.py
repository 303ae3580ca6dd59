"""BLEU with weights, against NLTK."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.bleu_score import corpus_bleu, sentence_bleu

from seqlens.errors import SeqlensError
from seqlens.metrics.worksheet import BleuSettings, build_worksheet, read_weights

words = st.lists(st.sampled_from(["the", "cat", "sat"]), min_size=4, max_size=9)
lines = st.lists(st.tuples(words, st.lists(words, min_size=1, max_size=3)), min_size=1, max_size=3)
weights = st.sampled_from(["1", "0.5,0.5", "(0.5, 0.5, 0, 0)", "1/3 1/3 1/3", "0,1", ".1,.2,.3,.4"])


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(lines, weights)
def test_it_equals_nltk(lines, weights):
    candidates, references = zip(*lines, strict=True)
    texts = [" ".join(c) for c in candidates], [[" ".join(r) for r in rs] for rs in references]
    chosen = read_weights(weights)
    sheet = build_worksheet(*texts, BleuSettings(weights=chosen))
    wanted = 100 * corpus_bleu(references, candidates, chosen)
    assert sheet.corpus.score == pytest.approx(wanted, abs=1e-6)
    first = 100 * sentence_bleu(references[0], candidates[0], chosen)
    assert sheet.sentence(0).score == pytest.approx(first, abs=1e-6)


@pytest.mark.parametrize("text", ["half", "0.5", "1,1", "1.5,-0.5", ".2,.2,.2,.2,.2", "nan", "1/0"])
def test_bad_weights_are_refused(text):
    with pytest.raises(SeqlensError, match="eights"):
        read_weights(text)


def test_the_commands_score_stays_on_0_to_100(cli, tmp_path):
    (tmp_path / "mine").write_text("the cat sat on a mat\n")
    (tmp_path / "right").write_text("the cat sat on the mat\n")
    done = cli("bleu", tmp_path / "mine", tmp_path / "right", "--weights", "0.5,0.5", "--json")
    record = json.loads(done.stdout)
    assert record["score"] == pytest.approx(100 * (5 / 6 * 3 / 5) ** 0.5)
    assert record["signature"].endswith("|weights:0.5,0.5")
