import csv
import io
import os
import shutil

import pytest
import sacrebleu

import seqlens
from seqlens.corpora.catalogue import load_corpus
from seqlens.corpora.corpus import Corpus
from seqlens.corpora.splits import key
from seqlens.errors import DamagedError, SeqlensError
from seqlens.evaluation import sweep
from seqlens.evaluation.report import MEASUREMENTS, Curve, Gap, save_report, stored_report
from seqlens.evaluation.scoring import evaluate, mismatches
from seqlens.evaluation.systems import System, decode
from seqlens.evaluation.testsets import open_set, sample_set, whole_corpus
from seqlens.figures.evaluation.report import length_chart, sentences_csv, sweep_chart
from seqlens.model.registry import find_model
from seqlens.search.settings import SearchSettings
from tests.toys import toy_translator

CORPORA = os.environ.get("SEQLENS_DATA")
SAMPLES = sample_set(("en", "fr"))
TOY_PAIRS = [("a b", "x y"), ("c", "y"), ("d a c b", "x x y"), ("b b", "y x"), ("a d c", "x")]


def system(translator, beam=5, **settings):
    return System(translator, SearchSettings(beam=beam, **settings))


def set_of(pairs):
    return whole_corpus(Corpus("mine", pairs))


def refuse(label, done):
    raise InterruptedError


@pytest.fixture(scope="module")
def outputs(en_fr):
    return {k: [en_fr.translate(e.source, k).text for e in SAMPLES.examples] for k in (5, 1)}


@pytest.fixture
def result(en_fr):
    return evaluate([system(en_fr), system(en_fr, 1)], SAMPLES)


def test_scores_bins_and_rows_are_sacrebleus_on_the_models_translations(result, outputs):
    references = [example.references[0] for example in SAMPLES.examples]
    for scores, texts in zip(result.report.systems, outputs.values(), strict=True):
        expected = sacrebleu.corpus_bleu(texts, [references])
        assert (scores.bleu, scores.length_ratio) == pytest.approx((expected.score, expected.ratio))
        assert scores.chrf == pytest.approx(sacrebleu.corpus_chrf(texts, [references]).score)
        assert scores.bleu_interval[0] < scores.bleu < scores.bleu_interval[1]
        assert sum(found.sentences for found in scores.by_length) == len(texts)

    first = result.report.systems[0].by_length[0]
    rows = [i for i, e in enumerate(SAMPLES.examples) if len(e.source.split()) <= 4]
    short = sacrebleu.corpus_bleu([outputs[5][i] for i in rows], [[references[i] for i in rows]])
    assert (first.lengths, first.sentences) == ("3–4", len(rows))
    assert length_chart(result.report).data[0].y[0] == pytest.approx(short.score)

    pairs = zip(outputs[5], references, strict=True)
    alone = [round(sacrebleu.sentence_bleu(text, [wanted]).score, 6) for text, wanted in pairs]
    assert [alone[row] for row in result.table.sorted_rows("worst")] == sorted(alone)
    differ = [
        outputs[5][row] != outputs[1][row] for row in result.table.sorted_rows("disagreement")
    ]
    assert differ == sorted(differ, reverse=True)
    assert set(differ) == {True, False}


def test_identical_systems_are_not_different(en_fr):
    report = evaluate([system(en_fr, 1)] * 2, SAMPLES).report
    assert report.comparison["bleu"] == Gap(difference=0, interval=(0, 0), p=1)


def test_references_are_scored_as_raw_text_and_stay_text_in_csv(en_fr):
    pairs = [("It is snowing.", "Il neige à 평창."), ("=1+1", "@deux"), ("=1+1", 'a, "b"')]
    result = evaluate([system(en_fr)], set_of(pairs))
    header, snow, formula = csv.reader(io.StringIO(sentences_csv(result.report, result.table)))
    expected = sacrebleu.sentence_chrf(en_fr.translate(pairs[0][0]).text, [pairs[0][1]])
    assert float(snow[header.index("chrF: en-fr, beam 5")]) == round(expected.score, 2)
    assert snow[-2:] == ["Il neige à 평창.", ""]
    assert [formula[0], *formula[-2:]] == ["'=1+1", "'@deux", 'a, "b"']


def test_a_corpus_bleu_of_zero_is_explained(en_fr):
    report = evaluate([system(en_fr)], set_of([("Go.", en_fr.translate("Go.").text)])).report
    assert (report.systems[0].bleu, report.systems[0].exact) == (0, 100)
    assert any("no 4-grams" in note for note in report.notes)


def test_overlong_sentences_are_counted_and_a_set_of_them_refused():
    toy, long = system(toy_translator()), ("a " * 3000, "x")
    report = evaluate([toy], set_of([long, *TOY_PAIRS])).report
    assert (report.sentences, list(report.left_out.values())) == (len(TOY_PAIRS), [1])
    with pytest.raises(SeqlensError, match="Nothing is left to score"):
        evaluate([toy], set_of([long]))


def test_the_cache_goes_by_weights_data_and_settings(home):
    data, toy = set_of(TOY_PAIRS), toy_translator()
    first = decode(system(toy), data)
    assert decode(system(toy_translator()), set_of(TOY_PAIRS), refuse) == first
    changes = [(system(toy_translator(seed=1)), data), (system(toy, 2), data)]
    for changed in [*changes, (system(toy), set_of(TOY_PAIRS[1:]))]:
        with pytest.raises(InterruptedError):
            decode(*changed, refuse)
    (stored,) = home.rglob("*.json")  # what was cancelled left nothing
    stored.write_text('{"best": [1]}')
    assert decode(system(toy), data).best == first.best


def test_progress_rises_to_one(en_fr):
    shares = []
    evaluate([system(en_fr, 1), system(en_fr, 2)], SAMPLES, lambda _, done: shares.append(done))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_each_point_of_the_sweep_equals_a_search_with_its_own_settings(first_en_fr):
    data = SAMPLES.thinned(4)
    references = [[example.references[0] for example in data.examples]]
    curves = sweep.sweep([system(first_en_fr), system(first_en_fr, 1)], data)
    assert [curve.length_norm for curve in curves] == ["length", "none"]
    for curve, line in zip(curves, sweep_chart(curves).data, strict=True):
        assert line.x == sweep.WIDTHS
        for i in (0, 3, -1):
            point = curve.points[i]
            search = {"beam": point.beam, "length_norm": curve.length_norm}
            best = [
                first_en_fr.translate(example.source, **search).best for example in data.examples
            ]
            expected = sacrebleu.corpus_bleu([found.text for found in best], references)
            assert (line.y[i], point.length_ratio) == pytest.approx(
                (expected.score, expected.ratio)
            )
            assert point.mean_logprob == pytest.approx(sum(h.logprob for h in best) / 4, abs=1e-3)
    assert curves[0].points[-1].length_ratio > curves[1].points[-1].length_ratio


@pytest.mark.parametrize(("p", "verdict"), [(0.01, "hurts"), (0.3, "makes no clear difference")])
def test_findings_share_out_the_gain_and_need_evidence_of_harm(p, verdict):
    rest = {"chrf": 0, "length_ratio": 1, "mean_logprob": 0, "seconds": 0}
    points = [{"beam": k, "bleu": b, **rest} for k, b in [(1, 30), (2, 33), (5, 34), (50, 32)]]
    gap = Gap(difference=-2, interval=(-3, 1), p=p)
    curve = Curve(
        model="m", length_norm="none", sentences=9, points=points, usual_beam=5, widening=gap
    )
    assert "4.0 BLEU above greedy. Of that gain you have 75% at width 2." in sweep.findings(curve)
    assert f"from 5 to 50 {verdict} (−2.0 BLEU" in sweep.findings(curve)


def test_a_set_in_the_wrong_direction_or_script_is_pointed_out(en_fr):
    assert mismatches([system(en_fr)], SAMPLES) == []
    assert "Swap source and target" in mismatches([system(en_fr)], sample_set(("fr", "en")))[0]
    assert "Hangul" in mismatches([system(en_fr)], set_of([("Water", "물")]))[0]


@pytest.mark.parametrize("name", ["en-fr", "fr-en", "en-fr-transformer", "en-ko", "ko-en"])
def test_shipped_measurements_belong_to_the_shipped_weights(name):
    report = stored_report(find_model(name), seqlens.load(name).model.fingerprint)
    assert (report.corpus, report.split) == (f"tatoeba-{name[:5]}", "test")
    assert report.command.startswith(f"seqlens evaluate {report.corpus} -m checkpoints/{name} ")
    assert report.systems[0].label == f"{name}, beam 5"
    assert tuple(point.beam for point in report.sweep[0].points) == sweep.WIDTHS


def test_stored_numbers_hold_no_text_and_lapse_with_the_weights(result, tmp_path):
    save_report(result.report, tmp_path)
    assert "Julie" not in (tmp_path / MEASUREMENTS).read_text("utf-8")
    assert stored_report(tmp_path, result.report.systems[0].fingerprint) == result.report
    assert stored_report(tmp_path, "retrained") is None
    shutil.copy(find_model("en-fr") / "config.json", tmp_path / MEASUREMENTS)
    with pytest.raises(DamagedError, match="damaged"):
        stored_report(tmp_path, "")


@pytest.mark.skipif(not CORPORA, reason="needs the Tatoeba corpora in SEQLENS_DATA")
@pytest.mark.parametrize("language", ["fr", "ko"])
def test_no_sample_is_in_the_corpus(language, monkeypatch):
    monkeypatch.setenv("SEQLENS_DATA", CORPORA)
    known = {key(side) for pair in load_corpus(f"tatoeba-en-{language}").pairs for side in pair}
    sides = [s for e in sample_set(("en", language)).examples for s in (e.source, *e.references)]
    assert len(sides) >= 60
    assert [side for side in sides if key(side) in known] == []


def test_every_line_of_a_users_test_set_counts_as_in_sacrebleu(en_fr, tmp_path):
    rows = 3 * [("I like the green tea.", "J'aime le thé vert.")]
    rows += [("I like the green tea.", "Le thé me plaît."), ("It is very cold.", "Il gèle dehors.")]
    (tmp_path / "test.tsv").write_text("".join(f"{s}\t{t}\n" for s, t in rows), "utf-8")
    system = System(en_fr, seqlens.SearchSettings())
    report = evaluate([system], open_set([str(tmp_path / "test.tsv")])).report
    outputs = [en_fr.translate(source).text for source, _ in rows]
    wanted = sacrebleu.corpus_bleu(outputs, [[target for _, target in rows]]).score
    assert (report.sentences, report.systems[0].bleu) == (5, pytest.approx(wanted))
