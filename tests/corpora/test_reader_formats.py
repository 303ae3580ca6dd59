"""JSON, TMX, workbooks, archives, and the limits."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import openpyxl
import pytest

from seqlens.corpora.readers import (
    MAX_BYTES,
    MAX_PAIRS,
    ReadOptions,
    archives,
    preview,
    read_corpus,
)
from seqlens.errors import SeqlensError

PAIRS = [("Go.", "Va !"), ("null", "10")]
TSV = b"Go.\tVa !\nnull\t10\n"
RECORDS = [{"en": source, "fr": target} for source, target in PAIRS]
ENTITIES = '<!DOCTYPE tmx [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;&a;">]>'


@pytest.fixture
def read(tmp_path):
    def read(content, name="corpus", reader=read_corpus, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reader([path], ReadOptions(**options))

    return read


def zipped(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def tarred(name, data):
    content, item = io.BytesIO(), tarfile.TarInfo(name)
    item.size = len(data)
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(item, io.BytesIO(data))
    return content.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def tmx(*units, top='<!DOCTYPE tmx SYSTEM "tmx14.dtd">'):
    body = "</tu><tu>".join(
        "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items())
        for unit in units
    )
    return f'{top}<tmx><header srclang="en-US"/><body><tu>{body}</tu></body></tmx>'


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        RECORDS,
        PAIRS,
        [["source", "target"], *PAIRS],
        dict(PAIRS),
        [{"id": n, "translation": record} for n, record in enumerate(RECORDS)],
        [{"fr": "Seul"}, RECORDS[0], None, {"fr": 10, "en": "null"}],
        {"version": 1, "data": RECORDS},
        {"en": ["Go.", "null"], "fr": ["Va !", "10"]},
        {"en": {"0": "Go.", "1": "null"}, "fr": {"0": "Va !", "1": "10"}},
        {"0": RECORDS[0], "1": RECORDS[1]},
        {"columns": ["en", "fr"], "index": [0, 1], "data": PAIRS},
    ],
)
def test_json_shapes(read, value, indent):
    assert read(json.dumps(value, indent=indent)).pairs == PAIRS


@pytest.mark.parametrize("record", [RECORDS[0], {"translation": RECORDS[0]}, PAIRS[0]])
def test_a_single_json_line(read, record):
    assert read(json.dumps(record) + "\n").pairs == PAIRS[:1]


def test_a_cut_json_line_is_counted(read):
    corpus = read("".join(json.dumps({"translation": r}) + "\n" for r in RECORDS) + '{"transl')
    assert (corpus.pairs, corpus.languages) == (PAIRS, ("en", "fr"))
    assert corpus.dropped == {"line that is not valid JSON": 1}


def test_id_can_be_indonesian(read):
    assert read('[{"en": "I see.", "id": "Saya lihat."}]').pairs == [("I see.", "Saya lihat.")]


def test_tmx_pairs_by_language_and_drops_markup(read):
    corpus = read(
        tmx(
            {"FR-fr": "<bpt>&lt;b&gt;</bpt>Va<ept>&lt;/b&gt;</ept> <hi>!</hi>", "en-US": "Go."},
            RECORDS[1],
            {"en": "Alone"},
        )
    )
    assert (corpus.pairs, corpus.languages) == (PAIRS, ("en", "fr"))
    assert corpus.dropped == {"empty side": 1}


@pytest.mark.parametrize("encoding", ["utf-16", "euc-kr"])
def test_tmx_in_its_declared_encoding(read, encoding):
    text = tmx(
        {"en": "Water", "ko": "물 좀 주세요"}, top=f'<?xml version="1.0" encoding="{encoding}"?>'
    )
    assert read(text.encode(encoding)).pairs == [("Water", "물 좀 주세요")]


def test_workbook_with_a_cover_a_title_and_a_margin(read):
    rows = [["Lesson"], [], [None, "English", "French"], [None, "Go.", "Va !"], [None, "null", 10]]
    content = workbook(Cover=[["Made by", "me"]], Pairs=rows)
    assert read(content).pairs == PAIRS
    seen = read(content, reader=preview)
    assert (seen.sheet, seen.sheets) == ("Pairs", ["Cover", "Pairs"])
    assert read(content, sheet="Cover").pairs == [("Made by", "me")]


PACKED = {
    "gzip": gzip.compress(TSV),
    "bzip2": bz2.compress(TSV),
    "xz": lzma.compress(TSV),
    "tar": tarred("a/b.tsv", TSV),
    "anki": zipped({"x/_about.txt": "Hi", "__MACOSX/x/._a.txt": "?", "x/a.txt": TSV}),
    "opus": zipped({"README": "", "c.fr": "Va !\n10", "c.en": "Go.\nnull", "c.xml": "<a/>"}),
    "layers": zipped({"a.tsv.gz": gzip.compress(TSV)}),
    "workbook": zipped({"a.xlsx": workbook(Pairs=PAIRS)}),
}


@pytest.mark.parametrize("kind", PACKED)
def test_archives(read, kind):
    assert read(PACKED[kind]).pairs == PAIRS


def test_an_archive_of_several_corpora_needs_a_choice(read):
    content = zipped({"train.tsv": TSV, "test.tsv": "a\tb"})
    seen = read(content, reader=preview)
    assert seen.members == ["test.tsv", "train.tsv"]
    assert seen.problem.fields == ("member",)
    assert read(content, member="train.tsv").pairs == PAIRS


REFUSED = {
    "not valid JSON at line 2": '[\n{"en": "a", "fr": }]',
    "nested too deeply": '{"a":' * 100_000,
    "differ in length": '{"en": ["a", "b"], "fr": ["c"]}',
    "3 columns": tmx({"en": "Go", "fr": "Va", "de": "Geh"}),
    "XML entities": tmx({"en": "&b;", "fr": "x"}, top=ENTITIES),
    "not valid XML": tmx(*RECORDS)[:-9],
    "neither TMX nor XLIFF": "<?xml version='1.0'?><resources/>",
    "damaged or incomplete": gzip.compress(TSV)[:-9],
    "cannot be unpacked": zipped({"a.tsv": TSV})[:-30],
    "no corpus file": zipped({"README.md": "Hi"}),
    "unusual compression": zipped({"a.tsv": TSV}, zipfile.ZIP_BZIP2),
    "Notes in Plain Text": zipped({"collection.anki2": ""}),
    "not a workbook": zipped({"xl/workbook.xml": "<"}),
    "too many layers": gzip.compress(gzip.compress(gzip.compress(gzip.compress(TSV)))),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(read, message):
    with pytest.raises(SeqlensError, match=message):
        read(REFUSED[message])


def test_entities_in_a_workbook_are_not_expanded(read):
    with zipfile.ZipFile(io.BytesIO(workbook(Pairs=PAIRS))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = ENTITIES.encode() + members[sheet]
    with pytest.raises(SeqlensError, match="damaged"):
        read(zipped(members))


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lambda data: zipped({"a.tsv": data}),
        lambda data: zipped({"xl/workbook.xml": "", "xl/sharedStrings.xml": data}),
        lambda data: zipped(dict.fromkeys(("a.en.gz", "a.fr.gz"), gzip.compress(data[:60_000]))),
    ],
)
def test_the_size_limit_counts_unpacked_bytes(read, monkeypatch, pack):
    monkeypatch.setattr(archives, "MAX_BYTES", 100_000)
    with pytest.raises(SeqlensError, match="MB unpacked"):
        read(pack(b"a" * 100_001))


def test_an_oversize_file_is_refused_unread(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(SeqlensError, match="200 MB"):
        preview([tmp_path / "big"])


@pytest.mark.parametrize(("start", "row"), [("", "a\tb\n"), ("[", '["a","b"],')])
def test_too_many_rows_are_refused_before_parsing(read, start, row):
    with pytest.raises(SeqlensError, match="2,000,000 rows"):
        read(start + row * (MAX_PAIRS + 200), reader=preview)
