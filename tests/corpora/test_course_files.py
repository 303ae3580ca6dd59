"""Files as courses and their tools write them."""

import io
import json
import zipfile

import openpyxl
import pytest
from sacrebleu import corpus_bleu

from seqlens.corpora.readers import ReadOptions, read_corpus
from seqlens.errors import SeqlensError
from seqlens.metrics.raw_text import raw_text_notes
from seqlens.metrics.scores import tokenizer_for
from seqlens.runs.archive import import_run

PAIRS = [("Tea & cake.", "Thé & gâteau."), ("It is late.", "Il est tard.")]


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return written


def sgml(root, first, second):
    segments = f'<seg id="1">{first}</seg>\n<seg id="2">{second}</seg>'
    return f'<{root} setid="t">\n<doc docid="a">\n<p>\n{segments}\n</p>\n</doc>\n</{root}>\n'


def scored(cli, *paths):
    return json.loads(cli("bleu", *paths, "--json").stdout)


def test_only_the_segments_of_a_test_set_count(cli, write):
    source = write("t.en.sgm", sgml("srcset", "Tea &amp; cake.", "It is late."))
    reference = write("t.fr.sgm", sgml("refset", "Thé & gâteau.", "Il est tard."))
    assert read_corpus([source, reference]).pairs == PAIRS
    wrong = write("out.sgm", sgml("tstset", "un deux trois quatre", "cinq six sept huit"))
    assert scored(cli, wrong, reference)["score"] == 0


def test_a_talks_tags_are_dropped_and_counted(write):
    tags = "<url>http://example.org</url>\n<talkid>3</talkid>\n<title>Tea</title>\n"
    sides = [
        write(name, tags + "\n".join(side))
        for name, side in zip("ab", zip(*PAIRS, strict=True), strict=True)
    ]
    corpus = read_corpus(sides)
    assert (corpus.pairs, sum(corpus.dropped.values())) == (PAIRS, 3)


def test_references_between_tabs_are_several(cli, write):
    outputs = ["The shop is shut on Sunday.", "We took the early train home."]
    streams = [["On Sunday the shop is closed.", outputs[1]], [outputs[0], "We went home."]]
    rows = "".join(f"{a}\t{b}\n" for a, b in zip(*streams, strict=True))
    result = scored(cli, write("out", "\n".join(outputs)), write("ref", rows))
    assert result["score"] == pytest.approx(corpus_bleu(outputs, streams).score)
    assert "has 2 references" in result["notes"][0]


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("Le fac@@ teur passe", "subword"),
        ("▁Le ▁fac teur ▁passe", "subword"),
        ("L&apos; eau est froide", "tokenised"),
        ("Le facteur passe .", "tokenised"),
        ("Le facteur passe ? Écris à a@@b.", None),
    ],
)
def test_text_that_is_not_raw_gets_a_note(line, word):
    notes = raw_text_notes([line], ["Le facteur passe."])
    assert [word in note for note in notes] == [True] * bool(word)


@pytest.mark.parametrize(
    ("text", "tokenizer"),
    [
        ("ខ្ញុំចូលចិត្តអានសៀវភៅ", "char"),
        ("ຂ້ອຍມັກອ່ານປຶ້ມ", "char"),
        ("ကျွန်တော်စာဖတ်တယ်", "char"),
        ("他在Microsoft用JavaScript工作。", "char"),
        ("The sign said 出口 in red letters.", "13a"),
        ("मुझे किताबें पढ़ना पसंद है", "13a"),
    ],
)
def test_scripts_without_spaces_are_counted_by_character(text, tokenizer):
    assert tokenizer_for([[text]]) == tokenizer


def test_a_gettext_catalogue(write):
    text = (
        'msgid ""\nmsgstr "Language: fr_CA\\n"\n\nmsgid "Yes, go"\nmsgstr ""\n"Oui, "\n"va"\n\n'
        '#, fuzzy\nmsgid "No, stay"\nmsgstr "Non"\n\n'
        'msgid "a file"\nmsgid_plural "files"\nmsgstr[0] "un fichier"\nmsgstr[1] "fichiers"\n'
    )
    corpus = read_corpus([write("app.po", text.replace("\n", "\r\n"))])
    assert corpus.pairs == [("Yes, go", "Oui, va"), ("a file", "un fichier"), ("files", "fichiers")]
    assert (corpus.dropped, corpus.languages[1]) == ({"fuzzy entry": 1}, "fr")
    with pytest.raises(SeqlensError, match=r"not a valid gettext file \(line 3\)"):
        read_corpus([write("bad.po", 'msgid "a"\nmsgstr "b"\noops\n')])


def test_naming_a_column_says_that_there_is_a_header(write):
    deck = write("deck.csv", "kanji,kana,gloss\n山,やま,mountain\n川,かわ,river\n")
    options = ReadOptions(source_column="kanji", target_column="gloss")
    assert read_corpus([deck], options).pairs == [("山", "mountain"), ("川", "river")]


def test_anki_quotes_and_its_headers_spellings(write):
    text = '#separator: Tab\n#html:True\n"Go; now"\t<b>Va</b>\n"He said ""no"""\tNon\n'
    assert read_corpus([write("deck.txt", text)]).pairs == [
        ("Go; now", "Va"),
        ('He said "no"', "Non"),
    ]


def test_a_translation_memorys_breaks_and_its_units_own_source(write):
    french = '<tuv xml:lang="fr"><seg>Il est<ph type="lb"/>tard.</seg></tuv>'
    english = '<tuv xml:lang="en"><seg>It is<ph>&lt;br/&gt;</ph>late.</seg></tuv>'
    text = (
        f'<tmx><header srclang="*all*"/><body><tu srclang="en">{french}{english}</tu></body></tmx>'
    )
    assert read_corpus([write("m.tmx", text)]).pairs == PAIRS[1:]


def test_a_strict_workbook_with_a_failed_formula(write):
    book, usual, strict = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in (*PAIRS, ("Lost.", "#REF!")):
        book.active.append(row)
    book.save(usual)
    old, new = b"schemas.openxmlformats.org/%s/2006/", b"purl.oclc.org/ooxml/%s/"
    with zipfile.ZipFile(usual) as source, zipfile.ZipFile(strict, "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            for kind in (b"spreadsheetml", b"officeDocument"):
                part = part.replace(old % kind, new % kind)
            copy.writestr(name, part)
    corpus = read_corpus([write("strict.xlsx", strict.getvalue())])
    assert (corpus.pairs, sum(corpus.dropped.values())) == (PAIRS, 1)


def test_a_zip_with_a_damaged_version_is_called_damaged(write):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a.tsv", "a\tb\n")
    raw = bytearray(content.getvalue())
    raw[raw.index(b"PK\x01\x02") + 6] = 200
    with pytest.raises(SeqlensError, match="damaged"):
        read_corpus([write("a.zip", bytes(raw))])
    with pytest.raises(SeqlensError, match="damaged"):
        import_run(io.BytesIO(raw), "a.zip")


def test_commands_tell_what_they_drop_and_end_lines_as_the_reader_does(cli, write):
    rows = '{"en": "Go.", "fr": "Va."}\n{"en": "Run.", "fr": "Cours."}\n{"en": oops}\n'
    assert "not valid JSON: 1" in cli("corpus", write("a.jsonl", rows), "--pairs").stderr
    assert cli("translate", stdin="Go.\rRun.\rWait.\r").stdout.count("\n") == 3
