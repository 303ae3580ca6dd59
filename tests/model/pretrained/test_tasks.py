"""An outside model is told its languages in its own way, and its gaps are marked."""

import json
from dataclasses import replace

import pytest

import seqlens
from seqlens.errors import SeqlensError
from tests.outside import save_tiny


def marian(folder, source, target, codes=()):
    """A tiny Marian with these languages, whose last pieces are language codes."""
    name = save_tiny("marian", folder)
    path = folder / "tokenizer_config.json"
    languages = {"source_lang": source, "target_lang": target}
    path.write_text(json.dumps(json.loads(path.read_text()) | languages))
    ids = json.loads((folder / "vocab.json").read_text("utf-8"))
    pieces = sorted(ids, key=ids.get)
    pieces[len(pieces) - 1 - len(codes) : -1] = codes
    (folder / "vocab.json").write_text(json.dumps({piece: i for i, piece in enumerate(pieces)}))
    return name


def test_three_letter_codes_are_understood(tmp_path):
    name = marian(tmp_path, "kor", "eng")
    for options in ("", "?from=ko&to=en", "?from=kor&to=eng"):
        assert seqlens.load(name + options).model.data.languages == ("ko", "en")
    for options in ("?to=fr", "?from=fra"):
        with pytest.raises(SeqlensError, match="translates only ko to en"):
            seqlens.load(name + options)


def test_a_multilingual_marian_is_fed_the_code_of_its_target(tmp_path):
    name = marian(tmp_path, "eng", "roa", [">>fra<<", ">>spa<<", ">>por<<"])
    asked = {"": "fr", "?to=fr": "fr", "?to=es": "es", "?to=spa": "es", "?prefix=>>por<<": "pt"}
    for options, language in asked.items():
        model = seqlens.load(name + options).model
        code = {"fr": ">>fra<<", "es": ">>spa<<", "pt": ">>por<<"}[language]
        assert model.network.source_lead.ids == (model.source.pieces.index(code),)
        assert model.data.languages == ("en", language)
    with pytest.raises(SeqlensError, match=r"no language ko\. Name one of these: fra, por, spa"):
        seqlens.load(f"{name}?to=ko")


@pytest.mark.parametrize(("family", "token"), [("nllb", "deu_Latn"), ("m2m100", "__de__")])
def test_any_spelling_of_a_language_finds_its_token(tmp_path, family, token):
    name = save_tiny(family, tmp_path)
    for code in ("de", "deu", "deu_Latn"):
        model = seqlens.load(f"{name}?to={code}").model
        assert (model.network.target_lead.tokens[-1], model.data.languages[1]) == (token, "de")


def test_an_unknown_token_leaves_a_mark_and_a_note(tmp_path):
    translator = seqlens.load(save_tiny("t5", tmp_path))
    target = translator.model.target
    before, after = target.encode("le chat").ids[:-1], target.encode("voit").ids
    text = target.decode([*before, target.unknown_id, *after])
    assert text == "le chat\ufffd voit"
    trace = translator.translate("the cat", 1, max_steps=2)
    trace = replace(trace, hypotheses=(replace(trace.best, text=text, finished=True),))
    (note,) = translator.notes(trace)
    assert note.startswith("\ufffd, or <unk> in a picture, marks a character")
