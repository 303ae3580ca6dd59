"""Files of hypotheses and of gold links, and browsing a test set."""

import json

import pytest
import sacrebleu

from seqlens.errors import SeqlensError
from seqlens.evaluation.alignments import read_gold
from seqlens.evaluation.browsing import profiles, rows_with, sorted_rows
from seqlens.evaluation.scoring import evaluate
from seqlens.evaluation.side_by_side import attempts
from seqlens.evaluation.submissions import read_submissions
from seqlens.evaluation.systems import System
from seqlens.evaluation.testsets import read_test_file
from seqlens.search.settings import SearchSettings
from tests.toys import toy_translator

SOURCES = ["She has a red car.", "The door is green.", "I like my old cat."]
REFERENCES = ["Elle a une voiture rouge.", "La porte est verte.", "J'aime mon vieux chat."]
OUTPUTS = ["Elle a une auto rouge.", "La porte est verte.", "J'adore mon vieux chat."]


@pytest.fixture
def write(tmp_path):
    def written(name, lines, encoding="utf-8", end="\n"):
        (tmp_path / name).write_bytes("".join(line + end for line in lines).encode(encoding))
        return tmp_path / name

    return written


@pytest.fixture
def data(write):
    return read_test_file([write("s.en", SOURCES), write("r.fr", REFERENCES)])[0]


def test_files_are_scored_as_sacrebleu_does_without_a_model(cli, write):
    files = {"a.txt": OUTPUTS, "b.txt": REFERENCES, "c.txt": ["", *OUTPUTS[1:]]}
    flags = [word for name, lines in files.items() for word in ("--hypotheses", write(name, lines))]
    done = cli("evaluate", write("s.en", SOURCES), write("r.fr", REFERENCES), *flags, "--json")
    report = json.loads(done.stdout)
    assert [system["label"] for system in report["systems"]] == list(files)
    for system, lines in zip(report["systems"], files.values(), strict=True):
        assert system["bleu"] == pytest.approx(sacrebleu.corpus_bleu(lines, [REFERENCES]).score)
        assert system["chrf"] == pytest.approx(sacrebleu.corpus_chrf(lines, [REFERENCES]).score)
    first, _, third = (system["bleu"] for system in report["systems"])
    assert report["comparison"]["bleu"]["difference"] == pytest.approx(first - 100)
    assert report["further_comparisons"][0]["bleu"]["difference"] == pytest.approx(first - third)
    assert "1 of the lines are blank" in done.stderr


@pytest.mark.parametrize("lines", [OUTPUTS[:2], [*OUTPUTS, "Encore."], []])
def test_a_file_of_the_wrong_length_is_refused_with_both_counts(write, data, lines):
    with pytest.raises(SeqlensError, match=f"has {len(lines)} lines, but .* has 3 sentences|empty"):
        read_submissions([write("out.txt", lines)], data)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_file_as_windows_saves_it_is_the_same(write, data, encoding, end):
    (found,) = read_submissions([write("out.txt", [*OUTPUTS, ""], encoding, end)], data)
    assert found.texts == OUTPUTS


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("source", ["", "No reference."])
def test_a_row_that_is_left_out_shifts_nothing(write, place, source):
    def with_gap(lines, gap):
        return [*lines[:place], gap, *lines[place:]]

    paths = write("s.en", with_gap(SOURCES, source)), write("r.fr", with_gap(REFERENCES, ""))
    data = read_test_file(paths)[0]
    files = [write("all.txt", with_gap(OUTPUTS, "Perdu.")), write("scored.txt", OUTPUTS)]
    assert [found.texts for found in read_submissions(files, data)] == [OUTPUTS, OUTPUTS]


def test_a_file_that_could_be_matched_in_two_ways_is_refused(write):
    paths = write("s.en", ["Hm.", *SOURCES]), write("r.fr", ["", *REFERENCES])
    with pytest.raises(SeqlensError, match="unclear"):
        read_submissions([write("out.txt", [*OUTPUTS, ""])], read_test_file(paths)[0])


def test_a_models_own_outputs_score_as_it_does(write, data, en_fr):
    system = System(en_fr, SearchSettings())
    own = read_submissions([write("o.txt", [en_fr.translate(s).text for s in SOURCES])], data)
    model, file = evaluate([system], data, submissions=own).report.systems
    assert (file.bleu_interval, file.by_length) == (model.bleu_interval, model.by_length)


def test_gold_links_score_the_attention_on_the_reference(write, data, first_en_fr):
    golds = read_gold(write("gold", ["0-0 1-1 2-2 3-4 4-3", "0-1 1-0 2?2 3p3", ""]), data)
    systems = [
        System(first_en_fr, SearchSettings()),
        System(toy_translator(attention="none"), SearchSettings(beam=1)),
    ]
    report = evaluate(systems, data, golds=golds).report
    # It finds the first pair's five sure links and the second's two possible ones.
    assert report.to_dict()["aer"] == pytest.approx(1 - (5 + 7) / (9 + 7))
    assert (report.systems[0].alignment.sentences, report.systems[1].alignment) == (2, None)
    assert any("no alignment error rate" in note for note in report.notes)


@pytest.mark.parametrize(
    ("last", "advice"),
    [("1-1 5-4", "count from 1"), ("0-0 0-4", "target first"), ("0-0 9-9", "split at spaces")],
)
def test_links_out_of_range_suggest_the_cause(write, data, last, advice):
    with pytest.raises(SeqlensError, match=f"Sentence 3 of gold: .*{advice}"):
        read_gold(write("gold", ["0-0", "0-0", last]), data)


def test_a_sentence_that_is_too_long_costs_only_its_own_place(en_fr):
    good, bad, again = attempts(System(en_fr, SearchSettings()), ["Go.", "a " * 300, "Go."])
    assert good == again
    assert good.trace.text == en_fr.translate("Go.").text
    assert (bad.trace, "limit is 256" in bad.notes[0]) == (None, True)


def test_a_test_set_is_measured_searched_and_sorted(data, en_fr):
    found = profiles(System(en_fr, SearchSettings()), data)
    for profile, source, reference in zip(found, SOURCES, REFERENCES, strict=True):
        wanted = sacrebleu.sentence_chrf(en_fr.translate(source).text, [reference]).score
        assert profile["chrf"] == pytest.approx(wanted)
    assert [rows_with(word, data.examples) for word in ("CA", "porte the", "ar")] == [
        [0, 2],
        [1],
        [],
    ]
    assert sorted_rows([0, 1, 2], [None, 1, 2], descending=True) == [2, 1, 0]
