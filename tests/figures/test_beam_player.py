import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqlens import SeqlensError
from seqlens.analysis.diagnosis import diagnose
from seqlens.analysis.toy_model import ToyModel, toy_searches
from seqlens.figures.beam.captions import frames
from seqlens.figures.beam.layout import greedy_path, tree_layouts
from seqlens.figures.beam.player import player_data, player_html
from seqlens.figures.diagnosis.verdict import explain, verdict_data
from seqlens.figures.notebook import notebook_html
from seqlens.figures.toy_search.trees import toy_data
from tests.toys import toy_translator

SHOP = "The shop closes at noon."
CAT = "The cat is sleeping under the table."


@given(st.integers(0, 999), st.integers(1, 8), st.sampled_from(["none", "general"]))
def test_the_layout_is_the_trace(seed, k, attention):
    translator = toy_translator(seed, attention=attention)
    trace = translator.translate("a b c", k, max_steps=5)
    [tree] = tree_layouts([trace])
    sums = [0.0]
    for column, step in zip(tree["columns"], trace.steps, strict=True):
        words, parents, owns, totals, choices = zip(*column["nodes"], strict=True)
        assert [tree["words"][word][1] for word in words] == [c.token for c in step.candidates]
        added = [sums[parent] + own for parent, own in zip(parents, owns, strict=True)]
        assert totals == pytest.approx(added, abs=1e-5)
        assert len(set(zip(parents, choices, strict=True))) == len(words), "two share a cell"
        assert column["shown"][:k] == list(range(min(k, len(words))))
        sums = totals
    for places in tree["places"].values():
        assert all(x + width < after for (x, width), (after, _) in pairwise(places))

    greedy, marked = translator.translate("a b c", 1, max_steps=5).best, greedy_path(trace)
    ids = tuple(step.candidates[rank].id for step, rank in zip(trace.steps, marked, strict=False))
    assert ids == greedy.ids[: len(ids)]
    assert ids == greedy.ids or marked[-1] >= k or len(ids) == len(trace.steps)
    assert all(
        rank in column["shown"] for column, rank in zip(tree["columns"], marked, strict=False)
    )
    assert not any("▁" in frame.caption for frame in frames(trace))


def test_the_captions_of_the_toy_search_by_hand():
    # ln 0.56 = −0.58, ln 0.4 = −0.92, ln 0.9 = −0.11, ln 0.252 = −1.38, ln 0.168 = −1.78
    told = {(step + 1, phase): caption for step, phase, caption in frames(ToyModel().search(2))}
    assert "2 × 2 = 4 candidates" in told[2, "propose"]
    assert "“very good”: −0.92 + (−0.11) ≈ −1.02" in told[2, "add"]
    assert "leads with −1.02, ahead of “good </s>” with −1.38" in told[2, "rank"]
    assert "prune the other 2. The nearest miss is “good good” with −1.78" in told[2, "cut"]
    assert "Only 1 goes on, but the next cut keeps 2 again" in told[2, "shelve"]
    assert told[3, "propose"].startswith("The one live hypothesis proposes its 2")
    assert (
        "2 hypotheses have ended, and k is 2. 1 unfinished hypothesis is dropped" in told[3, "stop"]
    )
    assert told[3, "final"].startswith("“very good” wins with the highest sum, −1.13")
    assert (1, "shelve") not in told


def test_the_last_captions(first_en_fr):
    assert frames(first_en_fr.translate(CAT))[-1].caption.startswith(
        "Normalising changes the winner. “Le chat dort sous la table.” has the highest sum"
    )
    *_, stop, final = frames(first_en_fr.translate(CAT, max_steps=2))
    assert "step limit, T = 2" in stop.caption
    assert "“Le chat” (cut off)" in final.caption
    assert "beginning was given" in frames(first_en_fr.translate(CAT, prefix="Un"))[0].caption


@pytest.mark.parametrize(
    ("source", "settings", "expected", "phrases"),
    [
        (
            SHOP,
            {},
            "Le magasin ferme à midi.",
            ["Yours is the translation that the search returns"],
        ),
        (SHOP, {"beam": 2}, "Le magasin ferme à midi.", ["above", "at step 3", "finds it is 4"]),
        (SHOP, {}, "Le magasin ferme à minuit.", ["below the winner", "cost it most: “min"]),
        (
            SHOP,
            {"max_steps": 7},
            "Le magasin ferme à midi.",
            ["still on the beam", "needs 8 steps"],
        ),
        (CAT, {}, "Le chat dort sous la table.", ["only in the final ranking", "Without normal"]),
    ],
)
def test_verdicts_in_words(first_en_fr, source, settings, expected, phrases):
    trace = first_en_fr.translate(source, **settings)
    diagnosis = diagnose(first_en_fr, trace, expected)
    assert [phrase for phrase in phrases if phrase not in explain(trace, diagnosis)] == []
    assert "▁" not in str(verdict_data(trace, diagnosis))


def test_a_pruned_expected_translation_is_never_folded_away(first_en_fr):
    trace = first_en_fr.translate(SHOP)
    loser = trace.steps[1].candidates[-1]
    typed = (trace.steps[0].candidates[loser.parent].token + loser.token).replace("▁", " ")
    expected = diagnose(first_en_fr, trace, f"{typed} ferme à midi.").expected
    assert expected.path[1] == 24
    assert 24 in player_data(trace, expected)["tree"]["columns"][1]["shown"]


def test_greedy_loses_on_the_toy_model():
    greedy, beam, exhaustive = toy_data(toy_searches(ToyModel()))["searches"]
    assert greedy["result"] == f"“good”, probability {0.56 * 0.45:.3f}: misses “very good”"
    best = f"“very good”, probability {0.4 * 0.9 * 0.9:.3f}: the best there is"
    assert beam["result"] == exhaustive["result"] == best
    assert [s["work"].split()[0] for s in (greedy, beam, exhaustive)] == ["6", "12", "21"]


@given(st.floats(0.05, 0.9))
def test_the_toy_tree_is_whole(very):
    nodes = toy_data(toy_searches(ToyModel(very)))["nodes"]
    parents = {node["parent"] for node in nodes}
    assert sum(n["product"] for i, n in enumerate(nodes) if i not in parents) == pytest.approx(1)


def test_html_is_self_contained_and_text_stays_text(first_en_fr):
    trace = first_en_fr.translate("</script><img src=x> <!-- {name} $a$")
    for document in (player_html(trace), trace._repr_html_()):
        assert document.count("</script") == 1
        assert "<img" not in document
        assert "<!--" not in document
        addresses = set(re.findall(r"https?://[^\"\s\\]+", document))
        assert addresses == {"http://www.w3.org/2000/svg", "http://www.w3.org/XML/1998/namespace"}


def test_what_a_notebook_stores(first_en_fr):
    assert len(notebook_html(first_en_fr.translate(SHOP))) < 100_000
    for trace in (first_en_fr.score(SHOP, "Le magasin ferme."), first_en_fr.translate(SHOP, 30)):
        assert "magasin" in notebook_html(trace)
        assert "<script" not in notebook_html(trace)
        with pytest.raises(SeqlensError, match=r"no recorded steps|too wide"):
            player_html(trace)
