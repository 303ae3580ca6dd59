"""The stand-ins give what the libraries give. That of `regex` is tested in the browsers."""

import subprocess
import sys
from functools import cache

import numpy as np
import pytest
import safetensors.numpy
import sentencepiece
from hypothesis import given, settings
from hypothesis import strategies as st

from seqlens.corpora.phrasebook import read_lines
from seqlens.site.stand_ins import safetensors as our_safetensors
from seqlens.site.stand_ins.sentencepiece import SentencePieceProcessor
from seqlens.storage import shipped_folder
from seqlens.text.subwords import Vocabulary

# Grown and learnt vocabularies, with and without byte fallback.
FILES = ["en-fr/source", "en-fr/target", "ko-en/source", "en-ko/source", "study/gru/source"]
ODD = [
    " ",
    "  ",
    "▁",
    "\t",
    "\n",
    "<s>",
    "</s>",
    "<unk>",
    "<0x41>",
    "🦊",
    "쀍",
    "ㅋㅋ",
    "aaa",
    "10",
]


@cache
def both(name):
    proto = (shipped_folder() / f"{name}.model").read_bytes()
    return sentencepiece.SentencePieceProcessor(model_proto=proto), SentencePieceProcessor(proto)


def assert_same(theirs, ours, text):
    assert ours.encode(text) == theirs.encode(text)
    assert ours.encode(text, out_type=str) == theirs.encode(text, out_type=str)


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=200)
@given(data=st.data())
def test_any_text_is_encoded_as_the_library_does(name, data):
    theirs, ours = both(name)
    pieces = st.integers(0, len(theirs) - 1).map(lambda i: theirs.id_to_piece(i).replace("▁", " "))
    parts = pieces | st.sampled_from(ODD) | st.text(max_size=3)
    assert_same(theirs, ours, "".join(data.draw(st.lists(parts, max_size=12))))


@pytest.mark.parametrize("name", FILES)
def test_real_sentences_and_the_list_of_pieces_are_the_same(name):
    theirs, ours = both(name)
    every = list(range(theirs.get_piece_size()))
    assert ours.id_to_piece(list(range(ours.get_piece_size()))) == theirs.id_to_piece(every)
    sentences = [text for line in read_lines("validation") for text in line.values()]
    assert ours.encode(sentences) == theirs.encode(sentences)


@given(st.lists(st.text("abc ", min_size=1), min_size=1), st.text("abcd ▁"), st.booleans())
def test_equal_pairs_merge_from_the_left_in_any_small_vocabulary(corpus, text, byte_fallback):
    proto = Vocabulary.learn([*corpus, "aaa ab"], 20, byte_fallback=byte_fallback).proto
    theirs = sentencepiece.SentencePieceProcessor(model_proto=proto)
    assert_same(theirs, SentencePieceProcessor(proto), text)


def test_weights_are_read_as_the_library_reads_them():
    draw = np.random.default_rng(0)
    arrays = {"a": draw.normal(size=(3, 5)).astype("f2"), "b": draw.normal(size=7).astype("f4")}
    found = our_safetensors.load(safetensors.numpy.save(arrays, {"note": "é"}))
    assert found.keys() == arrays.keys()
    for name, array in arrays.items():
        np.testing.assert_array_equal(found[name], array, strict=True)


IN_A_BROWSER = """
import json, re, sys
from importlib.machinery import PathFinder
from seqlens.site.runtime import WHEELS

pinned = re.findall(r"(?m)^([a-z-]+)==", WHEELS.read_text())
wheels = {name.replace("-", "_").removesuffix("_lib") for name in pinned}

class OnlyTheWheels:
    def find_spec(name, path=None, target=None):
        spec = None if path else PathFinder.find_spec(name)
        if spec and "site-packages" in str(spec.origin) and name not in {*wheels, "seqlens"}:
            raise ModuleNotFoundError(f"The site has no {name}", name=name)

sys.meta_path.insert(0, OnlyTheWheels)
from seqlens.site import stand_ins
stand_ins.install()
from seqlens.site import browser

for name in browser._lecture().names:
    browser.slide(name, "en", "")
for model in ("en-fr", "en-fr-transformer"):
    for view in ("heatmap", "network", "beam", "sampling", "bleu"):
        found = browser.figure(model, {}, {}, view=view, text="Thank you.", reference="Merci.")
        json.dumps(found, allow_nan=False)
browser.load_work({"all": open("tests/lab/solutions.py", encoding="utf-8").read()})
print(browser.check("attention")["status"], browser.show_reward("Thank you.")["problems"])
"""


def test_the_slides_the_views_and_the_lab_need_no_library_that_the_site_lacks():
    done = subprocess.run([sys.executable, "-c", IN_A_BROWSER], capture_output=True, text=True)
    assert done.stdout == "passed []\n", done.stderr
