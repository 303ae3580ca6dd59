import math
import unicodedata

import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from seqlens.errors import SeqlensError
from seqlens.figures.bleu.worksheet import worksheet_data
from seqlens.metrics import worksheet_matching as matching
from seqlens.metrics.worksheet import BleuSettings, build_worksheet, explain, line_up
from seqlens.metrics.worksheet_cases import CASES

WORDS = ["the", "The", "cat", "cat,", "l’eau", "3.5", "&amp;", "학교에", "학교", "갔다.", "猫が"]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join)
reference_lists = st.lists(sentences, min_size=1, max_size=3)
all_settings = st.builds(
    BleuSettings,
    lowercase=st.booleans(),
    tokenizer=st.sampled_from(["13a", "intl", "char", "zh", "none"]),
    smoothing=st.sampled_from(["exp", "floor", "add-k", "none"]),
)


def sheet_of(candidate, *references, **settings):
    return build_worksheet([candidate], [references], BleuSettings(**settings))


def case_sheet(name):
    case = CASES[name]
    streams = [("reference", text.split("\n")) for text in case.references]
    return build_worksheet(*line_up(("candidate", case.candidates.split("\n")), streams))


def scorer(settings, **more):
    options = {"tokenize": settings.tokenizer, "smooth_method": settings.smoothing, **more}
    return sacrebleu.BLEU(lowercase=settings.lowercase, force=True, **options)


@given(sentences, reference_lists, all_settings)
def test_the_highlighted_ngrams_are_sacrebleus_counts(candidate, references, settings):
    data = worksheet_data(build_worksheet([candidate], [references], settings), stages=["ngrams"])
    unsmoothed = scorer(settings.replace(smoothing="none"), effective_order=True)
    expected = unsmoothed.sentence_score(candidate, references)
    orders = data["orders"]
    assert [order["candidate"].count("matched") for order in orders] == expected.counts
    assert [len(order["candidate"]) for order in orders] == expected.totals
    assert list(data["working"]["counts"]) == expected.counts
    assert data["penalties"][len(data["candidate"])] == expected.bp
    for i, reference in enumerate(references):
        alone = unsmoothed.sentence_score(candidate, [reference]).counts
        assert [order["references"][i].count("matched") for order in orders] == alone


@given(st.lists(st.tuples(sentences, sentences, sentences), min_size=1, max_size=3), all_settings)
def test_the_working_multiplies_out_to_sacrebleus_score(rows, settings):
    candidates, *streams = map(list, zip(*rows, strict=True))
    sheet = build_worksheet(candidates, [row[1:] for row in rows], settings)
    whole, alone = scorer(settings), scorer(settings, effective_order=True)
    for working, bleu, expected in [
        (sheet.corpus, whole, whole.corpus_score(candidates, streams)),
        (sheet.sentence(0), alone, alone.sentence_score(rows[0][0], rows[0][1:])),
    ]:
        assert working.score == pytest.approx(expected.score)
        product = 100 * working.brevity_penalty * working.geometric_mean
        assert product == pytest.approx(expected.score)
        assert working.signature == str(bleu.get_signature())
        assert working.score > 0 or "is 0 because" in explain(working)[0]
    assert sheet.sentence_scores[0] == sheet.sentence(0).score
    assert sheet.corpus.chrf == pytest.approx(sacrebleu.corpus_chrf(candidates, streams).score)


def test_the_first_case_by_hand():
    working = case_sheet("The cat").sentence(0)
    assert (working.counts, working.totals) == ((8, 4, 3, 2), (10, 9, 8, 7))
    expected = math.exp(1 - 11 / 10) * (8 / 10 * 4 / 9 * 3 / 8 * 2 / 7) ** 0.25
    assert working.score == pytest.approx(100 * expected)


def test_seven_thes_against_two_give_two_sevenths():
    data = worksheet_data(case_sheet("the the the"))
    assert data["orders"][0]["candidate"] == ["matched"] * 2 + ["clipped"] * 5
    assert data["favourite"] == {"word": "the", "allowed": 2}  # the most in one, not the sum


def test_an_insertion_ruins_positions_and_a_shuffle_spares_words():
    reference = list("abcde")
    assert matching.position_matches(["x", *reference], reference) == 0
    assert matching.word_overlap(list("aab"), list("abcd")) == pytest.approx((2, 2 / 3, 0.5, 4 / 7))
    for shuffle in worksheet_data(sheet_of("a", "a b c d e f"))["shuffles"]:
        assert sorted(shuffle["order"]) == list(range(6)) != shuffle["order"]
        assert shuffle["f_measure"] == 1
        assert shuffle["bleu"] < 100


def test_each_case_makes_its_point():
    assert case_sheet("Dropped “not”").corpus.score > 70
    assert case_sheet("Paraphrase").corpus.score < 10
    article, name = case_sheet("Article or name").sentence_scores
    assert article == pytest.approx(name)
    short = case_sheet("Too short").corpus
    assert (short.geometric_mean, short.score) == pytest.approx((1, 100 / math.e))
    corpus = case_sheet("Corpus")
    assert corpus.mean_sentence_score > corpus.corpus.score + 20
    assert "tok:char" in case_sheet("Korean").corpus.signature


def test_one_perfect_and_one_wholly_wrong_sentence_give_50():
    lines = ("hypotheses", ["a b c d e", "f g h i j"]), [("references", ["a b c d e", "v w x y z"])]
    assert build_worksheet(*line_up(*lines)).corpus.score == pytest.approx(50)


def test_a_short_exact_match_is_100_alone_and_an_explained_0_as_a_corpus():
    sheet = sheet_of("Gute Nacht", "Gute Nacht")
    assert (sheet.sentence(0).score, sheet.corpus.score) == (100, 0)
    assert "stops at n = 2" in explain(sheet.sentence(0))[0]
    assert "no 3-grams to count" in explain(sheet.corpus)[0]


@pytest.mark.parametrize(
    ("candidate", "smoothing", "reason"),
    [
        ("", "exp", "empty"),
        ("x y z", "add-k", "no token matches"),
        ("a b x c d", "none", "because no 3-gram matches"),
        ("a b x c d", "exp", "0.5/3 in place of 0/3"),
        ("a b x c d", "add-k", "1/4 in place of 0/3"),
    ],
)
def test_a_zero_explains_itself(candidate, smoothing, reason):
    sheet = sheet_of(candidate, "a b c d", smoothing=smoothing)
    assert reason in explain(sheet.sentence(0))[0]
    assert worksheet_data(sheet)["candidate"] == candidate.split()


def test_decomposed_letters_score_as_composed_ones():
    text = "Köln 에서 잔다 heute"
    assert sheet_of(unicodedata.normalize("NFD", text), text).corpus.score == pytest.approx(100)


def test_lines_are_matched_up_or_refused_with_both_counts():
    streams = [("one", ["x", "", "z", ""]), ("two", ["", "", "w"])]
    assert line_up(("mine", ["a", "", " c"]), streams) == (
        ["a", "", "c"],
        [["x"], [""], ["z", "w"]],
    )
    with pytest.raises(SeqlensError, match="mine has 2 lines but one has 1 line"):
        line_up(("mine", ["a", "b"]), [("one", ["x"])])
    with pytest.raises(SeqlensError, match="no reference"):
        line_up(("mine", ["a"]), [("one", ["\u200b"])])
