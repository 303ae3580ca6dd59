"""The shipped models read a sentence as it was meant, by one path."""

import json

import pytest

import seqlens
from seqlens.analysis.diagnosis import diagnose
from seqlens.corpora.splits import Example
from seqlens.errors import DamagedError
from seqlens.evaluation.systems import System, decode
from seqlens.evaluation.testsets import EvaluationSet
from seqlens.model.folders import save_model
from seqlens.model.registry import list_models
from seqlens.search.languages import better_reader

CARELESS, TIDY = "WHERE  IS THE STATION", "Where is the station?"


def test_every_way_in_reads_alike_and_keeps_what_was_typed(en_fr):
    wanted = en_fr.translate(TIDY)
    traces = (
        en_fr.translate(CARELESS),
        next(en_fr.translate_all([CARELESS])),
        en_fr.score(CARELESS, wanted.text),
    )
    for trace in traces:
        assert (trace.typed, trace.source, trace.text) == (CARELESS, TIDY, wanted.text)
        assert trace.source_ids == wanted.source_ids == en_fr.encode_source(CARELESS).ids
    assert traces[0].was_tidied
    assert not wanted.was_tidied


def test_as_typed_is_another_reading_even_in_the_cache(en_fr):
    assert en_fr.translate(CARELESS, as_typed=True).source == "WHERE IS THE STATION"
    assert en_fr.score(CARELESS, "Où ?", as_typed=True).source == "WHERE IS THE STATION"
    data = EvaluationSet("one", "all", [Example(CARELESS, ("Où ?",))])
    for reader in (en_fr, en_fr.verbatim):
        cached = decode(System(reader, seqlens.SearchSettings()), data).best[0].text
        assert cached == reader.translate(CARELESS).text
    assert cached != en_fr.translate(CARELESS).text


def test_every_shipped_model_tidies():
    own = {"fr-en": ("où es-tu", "Où es-tu ?"), "ko-en": ("비가 와요", "비가 와요.")}
    for listing in list_models():
        typed, read = own.get(listing.name, (CARELESS, TIDY))
        assert seqlens.load(listing.name).read(typed) == read


@pytest.mark.parametrize("change", [str.lower, str.upper, lambda text: text.replace("'", "’")])
@pytest.mark.parametrize("sentence", ["I don't know Tom.", "Why isn't he here?"])
def test_a_carelessly_typed_winner_is_still_the_winner(en_fr, sentence, change):
    trace = en_fr.translate(sentence)
    typed = change(trace.text).rstrip(" .?")
    assert diagnose(en_fr, trace, typed).verdict == "winner"
    assert diagnose(en_fr.verbatim, trace, trace.text.lower()).verdict != "winner"


def test_another_translation_is_tidied_but_keeps_its_own_stop(en_fr):
    trace = en_fr.translate("I like the cat.")
    assert diagnose(en_fr, trace, "j’aime le train").expected.text == "J'aime le train."
    assert diagnose(en_fr, trace, "j’aime le chat!").expected.text == "J'aime le chat !"


def test_a_prefix_gets_a_capital_and_no_stop(en_fr):
    assert en_fr.translate("I like tea.", prefix="j’adore le").text.startswith("J'adore le thé")
    assert en_fr.translate("I like tea.", prefix="j'adore", as_typed=True).text.startswith("j'")


@pytest.mark.parametrize(
    ("model", "text", "better"),
    [
        ("en-fr", "bonjour", "fr-en"),
        ("en-ko", "Les pauvres sont démunis.", "fr-en"),
        ("fr-en", "how are you", "en-fr"),
        ("en-fr", "pain", None),
        ("en-fr", "Okonkwo", None),
        ("en-fr", "We ordered à la carte in Le Havre.", None),
        ("fr-en", "Tom adore le week-end.", None),
        ("en-fr", "Hola, ¿dónde está la estación?", None),
    ],
)
def test_the_wrong_language_is_noticed(model, text, better):
    translator = seqlens.load(model)
    reader = better_reader(translator.model.data, text)
    assert (reader and reader.name) == better
    notes = " ".join(translator.notes(translator.translate(text)))
    assert ("looks like" in notes) == bool(better)


def test_a_damaged_table_is_named(en_fr, tmp_path):
    save_model(en_fr.model, tmp_path)
    (tmp_path / "tidying.json").write_text('{"format_version": 1, "source": 3}')
    with pytest.raises(DamagedError, match=r"tidying\.json is damaged"):
        seqlens.load(tmp_path)


def test_the_commands_say_how_they_read(cli):
    done = cli("translate", "--json", stdin=f"{CARELESS}\n\n{TIDY}\n")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["typed"], r["source"]) for r in records] == [
        (CARELESS, TIDY),
        ("", ""),
        (TIDY, TIDY),
    ]
    assert done.stderr == f"Line 1: Read as: {TIDY}\n"
    done = cli("score", "--json", "--as-typed", stdin="hello\tBonjour.\n")
    assert (json.loads(done.stdout)["source"], done.stderr) == ("hello", "")
