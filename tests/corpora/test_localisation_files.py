"""Subtitles, XLIFF and Parquet."""

import io
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from seqlens.corpora.readers import MAX_PAIRS, CorpusReader, ReadOptions, preview, read_corpus
from seqlens.corpora.readers.reader import read_lines
from seqlens.errors import SeqlensError

PAIRS = [
    ("The ferry leaves at noon.", "Le bac part à midi."),
    ("Salt & pepper, since 1984", "Sel & poivre, depuis 1984"),
    ("Who took my hat?", "Qui a pris mon chapeau ?"),
]
ENGLISH, FRENCH = zip(*PAIRS, strict=True)
TIMES = [(1, 3), (4, 8), (20, 22)]


@pytest.fixture
def save(tmp_path):
    def saved(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return saved


def subrip(texts, times=TIMES):
    return "".join(
        f"{n}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n\n"
        for n, (text, (start, end)) in enumerate(zip(texts, times, strict=True), 1)
    )


SUBTITLES = {
    "two lines and formatting": subrip(
        ["{\\an8}<i>Le bac part\nà midi.</i>", "Sel & poivre, depuis\n1984", FRENCH[2]]
    ),
    "from Windows": subrip(FRENCH).replace("\n", "\r\n").encode("cp1252"),
    "delayed": subrip(FRENCH, [(start + 3, end + 3) for start, end in TIMES]),
    "WebVTT": """WEBVTT - a film
Language: fr

STYLE
::cue { color: red }

opening
00:01.000 --> 00:03.000 align:start
<v Anne>Le <00:01.500>bac <00:02.000><c.loud>part</c>
à midi.

NOTE 00:03.000 to 00:04.000 is silent

the-shop
00:00:04.000 --> 00:00:08.000
&lrm;Sel &amp; poivre, depuis
1984

00:20.000 --> 00:22.000
Qui a pris mon chapeau&nbsp;?""",
    "SubStation": """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:20.00,0:00:22.00,Default,,0,0,0,,Qui a pris mon chapeau ?
Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,{\\i1}Le bac part\\Nà midi.
Comment: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,À revoir
Dialogue: 0,0:00:04.00,0:00:08.00,Default,,0,0,0,,Sel & poivre, depuis 1984
""",
    "SubViewer": "".join(
        f"0:00:{start:02}.000,0:00:{end:02}.000\n{text}\n\n"
        for text, (start, end) in zip(FRENCH, TIMES, strict=True)
    ),
}


@pytest.mark.parametrize("dialect", SUBTITLES)
def test_subtitles_give_a_pair_for_each_cue(save, dialect):
    paths = [save("film.en.srt", subrip(ENGLISH)), save("film.fr.vtt", SUBTITLES[dialect])]
    corpus = read_corpus(paths)
    assert (corpus.pairs, corpus.dropped, corpus.languages) == (PAIRS, {}, ("en", "fr"))
    assert read_lines(paths[1])[0] == list(FRENCH)


@pytest.mark.parametrize("step", [1, -1])
def test_a_split_cue_and_a_credit_shift_nothing(save, step):
    texts = [FRENCH[0], "Sel & poivre,", "depuis 1984", "Sous-titres : Anne", FRENCH[2]]
    french = subrip(texts, [(1, 3), (4, 6), (6, 8), (12, 15), (20, 22)])
    corpus = read_corpus([save("a", subrip(ENGLISH)), save("b", french)][::step])
    assert corpus.pairs == [pair[::step] for pair in PAIRS]
    assert sum(corpus.dropped.values()) == 1


def test_subtitles_of_another_cut_or_of_one_language_are_refused(save):
    english = save("a.srt", subrip(ENGLISH))
    with pytest.raises(SeqlensError, match="do not agree"):
        read_corpus([english, save("b.srt", subrip(FRENCH, [(5, 7), (9, 13), (40, 42)]))])
    with pytest.raises(SeqlensError, match="other language"):
        read_corpus([english])
    assert preview([english]).rows[0][0] == ENGLISH[0]


def test_sentences_about_times_are_no_subtitles(save):
    lines = ["From 0:00:01.5 to 0:00:02.5", "Stop"]
    assert read_lines(save("a.txt", "\n".join(lines)))[0] == lines


XLIFF_1 = """<?xml version="1.0"?><!-- exported -->
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en-GB" target-language="fr_FR"><body><group>
<trans-unit id="a"><source>The <g id="1">ferry</g> leaves<x ctype="lb"/>at noon.</source>
  <target>Le <bpt id="1">&lt;b&gt;</bpt>bac<ept id="1">&lt;/b&gt;</ept> part<ph>&lt;br/&gt;</ph>à
  midi.</target><note>Short</note>
  <alt-trans><source>The bus leaves.</source><target>Le car part.</target></alt-trans></trans-unit>
</group>
<trans-unit id="b" translate="no"><source>ACME</source><target>ACME</target></trans-unit>
<trans-unit id="c"><source>Later</source><target state="new">Later</target></trans-unit>
<trans-unit id="d"><source>Never</source></trans-unit>
<trans-unit id="e"><source>Salt &amp; pepper, since 1984 Who took my hat?</source>
  <seg-source><mrk mtype="seg" mid="1">Salt &amp; pepper, since 1984</mrk>
  <mrk mtype="seg" mid="2">Who took my hat?</mrk></seg-source>
  <target><mrk mtype="seg" mid="2">Qui a pris mon chapeau ?</mrk>
  <mrk mtype="seg" mid="1"><![CDATA[Sel & poivre, depuis 1984]]></mrk></target></trans-unit>
</body></file></xliff>"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"
  trgLang="fr" xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"><file id="f">
<unit id="a"><mtc:matches><mtc:match><source>Bus</source><target>Car</target></mtc:match>
  </mtc:matches><originalData><data id="d">&lt;b&gt;</data></originalData>
  <segment><source>The <pc id="1">ferry</pc> leaves<ph id="2" subType="xlf:lb"/>at noon.</source>
  <target>Le <sc id="1"/>bac<ec startRef="1"/> part à midi.</target></segment>
  <ignorable><source> </source></ignorable>
  <segment><source>Salt &amp; pepper, since 1984</source>
  <target>Sel &amp; poivre, depuis 1984</target></segment></unit>
<unit id="b" translate="no"><segment><source>ACME</source></segment></unit>
<unit id="c"><segment state="initial"><source>Later</source><target>Later</target></segment></unit>
<unit id="d"><segment><source>Never</source></segment></unit>
<unit id="e"><segment state="final"><source>Who took my hat?</source>
  <target>Qui a pris mon chapeau ?</target></segment></unit></file></xliff>"""


@pytest.mark.parametrize("content", [XLIFF_1, XLIFF_2, XLIFF_2.encode("utf-16")], ids=range(3))
def test_xliff_gives_its_translated_segments(save, content):
    corpus = read_corpus([save("strings", content)])
    assert (corpus.pairs, corpus.languages) == (PAIRS, ("en", "fr"))
    assert corpus.dropped == {"untranslated entry": 2, "empty side": 1}


def parquet(table, **options):
    pq.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


RECORDS = [{"en": source, "fr": target} for source, target in PAIRS]
TABLES = {
    "the Hub's": pa.table({"id": ["0", "1", "2"], "translation": RECORDS}),
    "flat": pa.table({"score": [0.5, 0.1, None], "en": ENGLISH, "fr": FRENCH}),
    "pandas'": pa.Table.from_pandas(pd.DataFrame(RECORDS, [7, 3, 5]).astype({"en": "category"})),
    "a map": pa.table({"translation": pa.array(RECORDS, pa.map_(pa.string(), pa.string()))}),
    "lists": pa.table(
        {"translation": [{"language": ["en", "fr"], "translation": pair} for pair in PAIRS]}
    ),
}


@pytest.mark.parametrize("layout", TABLES)
def test_parquet_is_read_in_any_layout(save, layout):
    path = save("train", parquet(TABLES[layout], compression="zstd", row_group_size=2))
    corpus = read_corpus([path])
    assert (corpus.pairs, corpus.languages) == (PAIRS, ("en", "fr"))
    assert read_corpus([path], ReadOptions(source_column="fr")).pairs[0] == PAIRS[0][::-1]


def test_two_parquet_files_are_not_taken_for_two_sides(save):
    content = parquet(TABLES["flat"])
    with pytest.raises(SeqlensError, match="whole corpus"):
        read_corpus([save("train", content), save("test", content)])
    with zipfile.ZipFile(path := save("both.zip", ""), "w") as archive:
        for name in ("test.parquet", "train.parquet"):
            archive.writestr(name, content)
    assert preview([path]).problem.fields == ("member",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: parquet(TABLES["flat"])[:-20], "damaged"),
        (lambda: parquet(pa.table({"a": [1], "b": [2]})), "no column of text"),
        (lambda: parquet(pa.table({"en": pa.nulls(MAX_PAIRS + 1, pa.string())})), "rows"),
        (lambda: XLIFF_1[:-30], "not valid XML"),
        (lambda: "<xliff>" + "<group>" * 200, "nested too deeply"),
        (lambda: "<tmx><tu>" + "<ph/>" * 100_001, "widely"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(save, content, message):
    with pytest.raises(SeqlensError, match=message):
        read_corpus([save("corpus", content())])


def test_pairs_are_counted_without_reading_past_the_limit(save):
    rows = "".join(f'"a {n}","b {n}"\n' for n in range(1500))
    paths = [save("pairs.csv", rows)]
    assert [CorpusReader(paths).has_more_pairs(most) for most in (1499, 1500)] == [True, False]
