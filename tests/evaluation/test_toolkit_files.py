"""Translations and word alignments in the forms that other toolkits write."""

import json

import pytest

from seqlens.errors import SeqlensError
from seqlens.evaluation.alignments import read_gold
from seqlens.evaluation.submissions import read_submissions
from seqlens.evaluation.testsets import read_test_file

SOURCES = ["The ferry leaves.", "1984", "Who took my hat?"]
TEXTS = ["Le bac part.", "1984", "Qui a pris mon chapeau ?"]
PIECES = ["Le b@@ ac part.", "19@@ 84", "Qui a pris mon chap@@ eau ?"]


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def sides(write):
    return [write("t.en", "\n".join(SOURCES)), write("t.fr", "\n".join(TEXTS))]


@pytest.fixture
def data(sides):
    return read_test_file(sides)[0]


def each(form, order=(0, 1, 2), texts=TEXTS):
    return "".join(form.format(id=n, number=n + 1, text=texts[n]) + "\n" for n in order)


def records(make, order=(0, 1, 2)):
    return "".join(json.dumps(make(n, TEXTS[n])) + "\n" for n in order)


SHUFFLED = (2, 0, 1)
OUTPUTS = {
    "fairseq's log": "INFO | loading\n"
    + each("S-{id}\tA\nT-{id}\tB\nH-{id}\t-0.2\tC\nD-{id}\t-0.2\t{text}\nP-{id}\t-0.1", SHUFFLED)
    + "Generate test with beam=5: BLEU4 = 1.0\n",
    "fairseq's n-best": each("D-{id}\t-1e-05\t{text}\nD-{id}\t-3.0\tNon.", SHUFFLED),
    "fairseq without scores": each("D-{id}\t{text}", SHUFFLED),
    "fairseq's H lines": each("H-{id}\t-0.2\t{text}", SHUFFLED, PIECES),
    "SentencePiece": each(
        "H-{id}\t-0.2\t{text}",
        texts=["▁Le ▁b ac ▁part .", "▁19 84", "▁Qui ▁a ▁pris ▁mon ▁chapeau ▁?"],
    ),
    "OpenNMT's log": each("SENT {number}: ['a']\nPRED {number}: {text}\nPRED SCORE: -0.3\n"),
    "n-best": each("{id} ||| {text} ||| F0= -2 ||| -0.4\n{id} ||| Non. ||| F0= -5 ||| -1.4"),
    "Moses' features": each("{id} ||| {text}  ||| d: 0 lm: -4.2 tm: -1 -2 ||| -7.2 ||| 0-0"),
    "ids from 1": each("{number}\t{text}", SHUFFLED),
    "links": each("{text} ||| 0-0 1-1"),
    "soft links": each("{text} ||| 0.9,0.1 0.2,0.8"),
    "a score first": each("-0.52\t{text}"),
    "T5": each("<pad> {text}</s><pad><pad>"),
    "NLLB": each("</s>fra_Latn {text}</s>"),
    "NLLB's tag alone": each("fra_Latn {text}"),
    "M2M": each("</s> __fr__ {text}</s>"),
    "mBART": each("<s> {text}</s>fr_XX"),
    "decoded past the end": each("<SOS> {text} <EOS> . . <EOS>"),
    "a pipeline": records(lambda _, text: {"translation_text": text}),
    "a pipeline's lists": records(lambda _, text: [{"generated_text": text}]),
    "beside source and target": records(
        lambda n, text: {"source": SOURCES[n], "target": "Non.", "prediction": text, "score": -1.5}
    ),
    "COMET's": records(lambda n, text: {"src": SOURCES[n], "mt": text, "ref": "Non."}),
    "records out of order": records(lambda n, text: {"id": n, "translation": text}, SHUFFLED),
    "a named field": records(lambda _, text: {"hypothesis": text, "draft": "Non merci."}),
    "an array": json.dumps(TEXTS, indent=2),
    "an array of n-best lists": json.dumps([[text, "Non merci."] for text in TEXTS]),
    "a list for each field": json.dumps({"bleu": 3.2, "predictions": TEXTS, "labels": SOURCES}),
    "an object by id": json.dumps({n: TEXTS[n] for n in SHUFFLED}),
}


@pytest.mark.parametrize("form", OUTPUTS)
def test_the_translations_are_found(write, data, form):
    (found,) = read_submissions([write("out", OUTPUTS[form])], data)
    assert found.texts == TEXTS


def test_taking_out_special_tokens_is_noted_and_markup_is_kept(write, data):
    marked = ["<s>Le bac</s> part.", "<unk>", "A ||| B"]
    files = [write("t5", OUTPUTS["T5"]), write("plain", "\n".join(marked))]
    t5, plain = read_submissions(files, data)
    assert "special tokens" in t5.notes[0]
    assert (plain.texts, plain.notes) == (marked, [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (each("D-{id}\t-0.2\t{text}", (0, 2)), "no translation with the id 1"),
        (each("D-{id}\t-0.2\t{text}") * 2, "two runs"),
        (each("T-{id}\t{text}"), "without its D or H lines"),
        (each("Some source ||| {text}"), "which column"),
        (each("Some source\t{text}"), "which column"),
        (records(lambda _, t: {"greedy": t, "beam": t}), "Which field .* 'greedy', 'beam'"),
        (records(lambda _, t: {"translation": t, "output": t}), "Which field"),
        (records(lambda _, t: {"source": t, "reference": t}), "no field of translations"),
        (records(lambda _, t: {"mt": [*t.split(), "."]}), "no field of translations"),
        (OUTPUTS["a pipeline"][:-9], "Line 3 .* not a valid JSON"),
    ],
    ids=range(10),
)
def test_a_doubtful_file_is_not_scored(write, data, content, message):
    with pytest.raises(SeqlensError, match=message):
        read_submissions([write("out", content)], data)


def test_seqlens_reads_its_own_json(write, data, en_fr):
    traces = [en_fr.translate(source) for source in SOURCES]
    path = write("out", "\n".join(json.dumps(trace.to_dict()) for trace in traces))
    assert read_submissions([path], data)[0].texts == [trace.text for trace in traces]


def test_the_bleu_command_reads_a_piped_log(cli, sides):
    done = cli("bleu", "-", sides[1], "--json", stdin=OUTPUTS["fairseq's log"])
    assert json.loads(done.stdout)["score"] == pytest.approx(100)


SURE = [{(0, 0), (2, 2)}, set(), {(0, 0), (3, 4)}]
POSSIBLE = [{(0, 0), (2, 2)}, set(), {(0, 0), (3, 4), (1, 2)}]
NAACL = "0003 4 5 S\n0001 1 1\n0001 3 3 S 0.9\n0001 0 2 S\n\n0003 1 1 S\n0003\t2\t3\tP\n"
LINKS = {
    "from 0": "0-0 2-2\n\n0-0\t3-4 1?2\n",
    "from 1": "1-1 3-3\n\n1-1 4-5 2p3\n",
    "Berkeley's": "0-0 2-2\n\n0-0 3-4 1-2-P\n",
    "after the sentences": "a\tb\t0-0 2-2\na\tb\t\na ||| b ||| 0-0 3-4 1?2\n",
    "NAACL": NAACL,
}


@pytest.mark.parametrize("form", LINKS)
def test_links_are_the_same_in_any_form(write, data, form):
    golds = read_gold(write("gold", LINKS[form]), data)
    assert ([gold.sure for gold in golds], [gold.possible for gold in golds]) == (SURE, POSSIBLE)
    assert ("from 1" in golds[0].note, bool(golds[0].note)) == (form == "from 1",) * 2


def test_giza_links_are_read(write, data):
    lines = ["NULL ({ 2 }) a ({ 1 }) b ({ }) c ({ 3 })", "NULL ({ 1 }) a ({ })"]
    lines.append("NULL ({ }) a ({ 1 }) b ({ }) c ({ }) d ({ 5 })")
    text = "".join(f"# Sentence pair ({n}) score : 1e-5\nx y\n{x}\n" for n, x in enumerate(lines))
    assert [gold.sure for gold in read_gold(write("A3.final", text), data)] == SURE


def test_numbered_links_follow_the_rows_of_the_test_set(write):
    sides = [["Hm.", *SOURCES], ["", *TEXTS]]
    marked = ("".join(f"<s snum={n}> {t} </s>\n" for n, t in enumerate(s, 1)) for s in sides)
    data = read_test_file(list(map(write, "ef", marked)))[0]
    golds = read_gold(write("gold.wa", "2 1 1\n2 3 3\n"), data)
    assert [gold.sure for gold in golds] == [SURE[0], set(), set()]


@pytest.mark.parametrize(
    ("content", "message"),
    [(NAACL + "0009 1 1 S", "sentence 9, but"), (NAACL + "1 1", "Line 8"), ("1 9 9", "beyond")],
    ids=range(3),
)
def test_wrong_numbered_links_are_located(write, data, content, message):
    with pytest.raises(SeqlensError, match=message):
        read_gold(write("gold.wa", content), data)
