import json

import pytest
import sacrebleu

from seqlens.evaluation.report import stored_report
from seqlens.model.folders import save_model


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def test_bleu_equals_sacrebleu_however_the_files_were_saved(cli, tmp_path):
    hypotheses = ["le chat dort sur le tapis", "", "il a déjà mangé ici"]
    streams = [
        ["le chat dort sur un tapis", "oui", "il a déjà dîné"],
        ["un chat", "si", "mangé ici"],
    ]
    first = write(tmp_path / "1.txt", "\r\n".join(streams[0]) + "\r\n\r\n", "utf-16")
    second = write(tmp_path / "2.txt", "\n".join(streams[1]), "utf-8-sig")
    piped = "\n".join(hypotheses).replace("chat ", "chat\u2028")
    done = cli("bleu", "-", first, second, "--smoothing", "add-k", "--json", stdin=piped)
    record, plain = json.loads(done.stdout), sacrebleu.corpus_bleu(hypotheses, streams)
    smoothed = sacrebleu.corpus_bleu(hypotheses, streams, smooth_method="add-k")
    assert (record["counts"], record["totals"]) == (plain.counts, plain.totals)
    assert (record["score"], record["brevity_penalty"]) == pytest.approx((smoothed.score, plain.bp))


def test_bleu_explains_a_zero_and_refuses_unequal_files(cli, tmp_path):
    one, two = write(tmp_path / "one", "Gute Nacht\n"), write(tmp_path / "two", "a\nb\n")
    lines = cli("bleu", one, one).stdout.splitlines()
    assert lines[-2].split() == ["Sentence", "BLEU", "100.00"]
    assert lines[-1].startswith("Corpus BLEU is 0 because")
    done = cli("bleu", two, one)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"{two} has 2 lines but {one} has 1 line." in done.stderr


def test_evaluate_reads_a_file_as_told_and_stores_its_report(cli, en_fr, tmp_path):
    sources, references = ["I like red cars.", "We are very tired."], ["J'aime ça.", "Très las."]
    rows = "".join(
        f"{i};{r};{s}\n" for i, (s, r) in enumerate(zip(sources, references, strict=True))
    )
    corpus = write(tmp_path / "test.csv", f"id;wanted;given\n{rows}", "cp1252")
    save_model(en_fr.model, tmp_path / "copy")
    flags = ["--source-column", "given", "--target-column", "wanted", "--encoding", "cp1252"]
    outputs = ["--json", "--save", "--csv", tmp_path / "out.csv"]
    record = json.loads(cli("evaluate", corpus, "-m", tmp_path / "copy", *flags, *outputs).stdout)
    texts = [en_fr.translate(source).text for source in sources]
    assert record["bleu"] == pytest.approx(sacrebleu.corpus_bleu(texts, [references]).score)
    assert texts[1] in (tmp_path / "out.csv").read_text("utf-8")
    assert stored_report(tmp_path / "copy", record["systems"][0]["fingerprint"]).sentences == 2


def test_evaluate_refuses_before_it_translates(cli, tmp_path):
    sources, targets = write(tmp_path / "a.en", "a\nb\nc\n"), write(tmp_path / "a.fr", "x\ny\n")
    for arguments, causes in [
        ((sources, targets), ["3", "2", "lines"]),
        ((sources, "--csv", sources), ["itself being read"]),
        (("tatoeba-en-fr",), ["--download"]),
    ]:
        done = cli("evaluate", *arguments)
        assert (done.returncode, done.stdout) == (1, "")
        assert all(cause in done.stderr.replace(str(tmp_path), "") for cause in causes)
