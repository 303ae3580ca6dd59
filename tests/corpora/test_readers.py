"""Text files: separators, quoting, headers, columns and encodings."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seqlens.corpora.corpus import clean_pairs
from seqlens.corpora.readers import ReadOptions, preview, read_corpus
from seqlens.corpora.readers.reader import read_lines
from seqlens.errors import SeqlensError

PAIRS = [
    ("Hello, Tom.", "Bonjour, Tom."),
    ('He said "no" twice.', "Il a dit « non » deux fois."),
    ("It’s late; run!", "Il est tard ; cours !"),
    ("Tea", "Thé"),
]
TWO = [("Go.", "Va !"), ("I see.", "Je vois.")]
quick = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture
def save(tmp_path):
    def save(content, name="pairs.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    return lambda content, **options: read_corpus([save(content)], ReadOptions(**options))


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("top", [[], [["en", "fr"]], [["My list", ""], [], ["English", "French"]]])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_spreadsheet_dialects(read, separator, quoting, top, end):
    text = as_csv(top + PAIRS, delimiter=separator, quoting=quoting, lineterminator=end)
    assert read(text).pairs == PAIRS


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("a\tb\nb\ta", [("a", "b"), ("b", "a")]),
        ("a,b", [("a", "b")]),
        ("1\tone\n2\ttwo", [("1", "one"), ("2", "two")]),
        ("3 May 1999,1999-05-03", [("3 May 1999", "1999-05-03")]),
        (
            '"Wait\tAttends\nGo\tVa\nNow"\tLà\nzero\tnull',
            [('"Wait', "Attends"), ("Go", "Va"), ('Now"', "Là"), ("zero", "null")],
        ),
        ('"Go."\t"Va."\nHi\tSalut', [('"Go."', '"Va."'), ("Hi", "Salut")]),
        ('"Go," I said;Va\nHi;Salut', [('"Go," I said', "Va"), ("Hi", "Salut")]),
        ('Go\t"Va\nvite"\nHi\tSalut', [("Go", "Va vite"), ("Hi", "Salut")]),
        ('id,en,fr\n1,"Hi, Tom\nand Ann","Salut, vous"', [("Hi, Tom and Ann", "Salut, vous")]),
        ('"a, b" , "c "" , d" \n', [("a, b", 'c " , d')]),
        ("Yes, Tom;Oui Tom\nNo, Ann;Non Ann", [("Yes, Tom", "Oui Tom"), ("No, Ann", "Non Ann")]),
        (
            "Red\rkite\tMilan\nBlue\u2028boat\tBateau",
            [("Red kite", "Milan"), ("Blue boat", "Bateau")],
        ),
        ("[laughs]\t[rit]\n<s>\t{0}", [("[laughs]", "[rit]"), ("<s>", "{0}")]),
        ("#1 fan\tFan n° 1", [("#1 fan", "Fan n° 1")]),
    ],
)
def test_every_row_is_a_pair(read, text, pairs):
    assert read(text).pairs == pairs


@pytest.mark.parametrize(
    "text",
    [
        "Go. ||| Va !\nI see. ||| Je vois.\n",
        "sep=;\nGo.;Va !\nI see.;Je vois.\n",
        "Lesson one\nGo.\tVa !\n\nI see.\tJe vois.\t\t\n\x1a",
        "Go.\0\tVa !\nI see.\tJe vois.\n",
        "Exported:,2024-05-01\nsource,target\nGo.,Va !\nsource,target\nI see.,Je vois.\n",
        "target,source\nVa !,Go.\nJe vois.,I see.\n",
        ",src_text,tgt_text\n0,Go.,Va !\n1,I see.,Je vois.\n",
        "id,Wolof,Bambara\n1,Go.,Va !\n2,I see.,Je vois.\n",
        "Notes,English,French\nan order,Go.,Va !\na reply,I see.,Je vois.\n",
        "번호,영어,프랑스어\n1,Go.,Va !\n2,I see.,Je vois.\n",
        "7\tGo.\t70\tVa !\n8\tI see.\t80\tJe vois.\n",
        "Go.\tVa !\tCC-BY 2.0 (France) #1\nI see.\tJe vois.\tCC-BY 2.0 (France) #2\n",
        "#separator:tab\n#html:true\n#deck column:1\n"
        "French\t<b>Go</b>.\tVa&nbsp;![sound:va.mp3]\nFrench\tI<br>see.\tJe vois.\n",
    ],
)
def test_what_surrounds_the_pairs_is_left_out(read, text):
    assert read(text).pairs == TWO


@pytest.mark.parametrize(
    "first",
    [
        ("English", "Anglais"),
        ("source", "source"),
        ("Translation", "Traduction"),
        ("it", "es"),
        ("Question?", "Answer."),
    ],
)
def test_a_first_pair_is_not_taken_for_a_header(read, first):
    assert read("\t".join(first) + "\ncat\tchat\n").pairs == [first, ("cat", "chat")]


def test_columns_of_language_codes_are_not_a_header(read):
    rows = [("cat", "chat"), ("dog", "chien"), ("hen", "poule")]
    assert read("".join(f"eng\t{a}\tfra\t{b}\n" for a, b in rows)).pairs == rows


def test_an_unknown_header_is_kept_with_a_note(save):
    path = save("Wolof\tBambara\nGo.\tVa !\nI see.\tJe vois.\n")
    assert preview([path]).notes[0].fields == ("header",)
    assert len(read_corpus([path]).pairs) == 3
    assert read_corpus([path], ReadOptions(header=True)).pairs == TWO


def test_dropped_rows_are_counted_by_reason(read):
    corpus = read("a,b\nc,d\na,b\ne,\nf\ng,h,i\n")
    assert corpus.pairs == [("a", "b"), ("c", "d")]
    assert corpus.dropped == {
        "repeated pair": 1,
        "empty side": 1,
        "missing column": 1,
        "more columns than the other rows": 1,
    }


@pytest.mark.parametrize(
    ("content", "message", "fix", "first"),
    [
        (
            "en,fr,de\nGo,Va,Geh",
            "3 columns",
            {"source_column": "DE", "target_column": 1},
            ("Geh", "Go"),
        ),
        ("a,b;c\nd,e;f", "separated by any", {"separator": "semicolon"}, ("a,b", "c")),
        ("Go = Va\nHi = Salut", "one column", {"separator": "="}, ("Go", "Va")),
        (
            "Verbs,part one\nEnglish,French\nGo,Va",
            "looks like a header",
            {"header": True},
            ("Go", "Va"),
        ),
        (
            "Verbs,part one\nEnglish,French\nGo,Va",
            "looks like a header",
            {"skip_rows": 1},
            ("Go", "Va"),
        ),
        ('"a, b",c\n"d,e\nf,g', "Line 2 .* quotation", {"quoted": False}, ('"d', "e")),
        (
            "The water is cold today.\tВода сегодня очень холодная.\n".encode("cp1251"),
            "encoding .* unclear",
            {"encoding": "cp1251"},
            ("The water is cold today.", "Вода сегодня очень холодная."),
        ),
        (
            "Water\t물".encode("utf-16-le"),  # without its byte order mark
            "encoding .* unclear",
            {"encoding": "utf-16-le"},
            ("Water", "물"),
        ),
    ],
)
def test_an_ambiguous_file_is_refused_previewed_and_corrected(save, content, message, fix, first):
    paths = [save(content)]
    with pytest.raises(SeqlensError, match=message) as error:
        read_corpus(paths)
    assert preview(paths).problem == str(error.value)
    assert preview(paths, ReadOptions(**fix)).problem is None
    assert read_corpus(paths, ReadOptions(**fix)).pairs[0] == first


def test_preview(save):
    paths = [save("id;English;French\n1;Go.;Va !\n2;I see.;Je vois.\n")]
    seen = preview(paths, ReadOptions(swap=True))
    assert (seen.format, seen.encoding, seen.separator, seen.header) == ("CSV", "utf-8", ";", True)
    assert seen.columns == ["id", "English", "French"]
    assert (seen.source_column, seen.target_column, seen.languages) == (2, 3, ("fr", "en"))
    assert seen.rows[0] == ["1", "Go.", "Va !"]
    assert seen.pairs == [pair[::-1] for pair in TWO]


@pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig", "utf-16", "utf-32"])
def test_one_korean_line(save, encoding):
    paths = [save("Water\t물".encode(encoding))]
    assert read_corpus(paths).pairs == preview(paths).pairs == [("Water", "물")]


@pytest.mark.parametrize(
    "word", ["été", "l’eau", "« Où ? »", "Größe", "¿Qué?", "a nação é grande", "3 €", "cœur…", "ÇA"]
)
def test_one_western_line(read, word):
    assert read(f"word one\t{word}".encode("cp1252")).pairs == [("word one", word)]


def test_the_encoding_is_judged_on_the_whole_file(read):
    text = "".join(f"line {n}\tligne {n}\n" for n in range(5000)) + "Water\t물\n"
    assert read(text.encode("cp949")).pairs[-1] == ("Water", "물")


def test_a_bad_byte_in_utf8_is_located(read):
    with pytest.raises(SeqlensError, match=r"Line 2 .* not valid utf-8"):
        read("Summer\tÉté\n".encode() + b"Tea\tTh\xe9\n", encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("source\ttarget\n", {}, "No sentence pairs"),
        ("Go\tCC-BY 2.0\nHi\tCC-BY 2.0", {}, "lack two columns"),
        (bytes(range(256)) * 4, {}, "not a text file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "Save it as xlsx"),
        ("a\tb", {"encoding": "klingon"}, "No encoding"),
        ("a\tb", {"encoding": "zlib"}, "No encoding"),
        ("a\tb", {"separator": '"'}, "cannot separate"),
        ("a\tb", {"source_column": 3}, "no column 3"),
        ("a\tb", {"source_column": 1, "target_column": "1"}, "same column"),
    ],
)
def test_refusals(read, content, options, message):
    with pytest.raises(SeqlensError, match=message):
        read(content, **options)


def test_parallel_files_break_only_at_line_feeds(save):
    paths = [
        save("Red\rkite\nBlue\u2028boat\n", "target"),
        save("솔개\r\n배\r\n\r\n".encode("cp949"), "source"),
    ]
    assert read_corpus(paths).pairs == [("Red kite", "솔개"), ("Blue boat", "배")]


def test_a_blank_line_does_not_shift_parallel_files(save):
    corpus = read_corpus([save("a\n\nc\n", "x.en"), save("d\ne\nf", "x.de")])
    assert (corpus.pairs, corpus.dropped) == ([("a", "d"), ("c", "f")], {"empty side": 1})


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [("a\nb\nc\n", "d\ne\n", "3 lines and y has 2"), ("a\tb\n", "c\td\n", "whole corpus")],
)
def test_files_that_are_not_parallel(save, first, second, message):
    with pytest.raises(SeqlensError, match=message):
        read_corpus([save(first, "x"), save(second, "y")])


def test_read_lines(save):
    assert read_lines(save("a\u2028b\r\n\r\n물\r\n".encode("utf-16")))[0] == ["a\u2028b", "", "물"]
    assert read_lines(save("вода".encode("cp1251")), "cp1251")[0] == ["вода"]
    assert read_lines(save(""))[0] == []


sentences = st.text('ab é물,;"\n', max_size=12).map("x{}.".format)


@quick
@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=6), st.sampled_from(",;"))
def test_what_the_csv_module_writes_is_read_back(read, pairs, separator):
    text = as_csv([("source", "target"), *pairs], delimiter=separator)
    assert read(text, encoding="utf-8").pairs == clean_pairs(pairs)[0]


@quick
@given(st.binary(max_size=40) | st.text('a1 \t\n\r,;"[]{}:<>#', max_size=40).map(str.encode))
def test_any_file_gives_its_previewed_pairs_or_a_short_message(save, content):
    paths = [save(content)]
    try:
        pairs = read_corpus(paths).pairs
    except SeqlensError as error:
        message = str(error)
    else:
        message = ""
        assert preview(paths).pairs == pairs
    assert "\n" not in message
