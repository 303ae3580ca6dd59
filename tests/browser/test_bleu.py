import re
from xml.etree import ElementTree

import sacrebleu
from playwright.sync_api import expect

from seqlens.metrics.worksheet_cases import CASES

MARKUP = "*a* $x$ :red[b] 3~4시 ![c](c.png) <b>d</b>"


def fill(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Control+Enter")


def expect_score(page, candidate, *references, **settings):
    score = sacrebleu.sentence_bleu(candidate, references, **settings).score
    expect(page.locator(".headline .bleu b")).to_have_text(f"{score:.1f}")


def fractions(place):
    return place.locator(".fraction").evaluate_all("all => all.map(f => f.ariaLabel)")


def test_the_lecture_from_position_to_score(app, page):
    page.goto(app.link("bleu"))
    rows = page.locator(".gram-row[data-n]")
    expect(rows).to_have_count(4)
    assert fractions(rows) == ["8/10", "4/9", "3/8", "2/7"]
    assert [row.locator(".written .first.matched").count() for row in rows.all()] == [8, 4, 3, 2]
    box = rows.last.bounding_box()
    assert box["y"] + box["height"] < 768
    page.get_by_role("group", name="2-grams of the candidate").focus()
    page.keyboard.press("ArrowRight")
    expect(rows.nth(1).locator(".lit")).to_have_text(["cat", "is", "cat", "is"])
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download bleu-ngrams as SVG").click()
    assert "sleeping" in "".join(ElementTree.parse(saved.value.path()).getroot().itertext())

    page.get_by_role("radio", name="All").click()
    expect(page.locator(".stage")).to_have_count(6)
    position, words, _, clipping, brevity, score = page.locator(".stage").all()
    assert fractions(position) == ["1/10", "0/12"]
    position.get_by_role("slider").fill("4")
    assert fractions(position) == ["1/10", "4/12"]
    before = words.locator(".shuffled .chip").all_inner_texts()
    words.get_by_role("button").click()
    after = words.locator(".shuffled .chip").all_inner_texts()
    assert (after != before, sorted(after)) == (True, sorted(before))
    assert fractions(words) == ["8/10", "8/11", "11/11", "11/11"]
    assert fractions(clipping) == ["9/10", "8/10", "7/7", "2/7"]
    expect(brevity).to_contain_text("0.905")
    expect(score).to_contain_text("eff:yes")


def test_typed_text_stays_text_and_the_url_reproduces_it(app, page):
    page.goto(app.link("bleu", cand=MARKUP, ref="x *a* $x$", tokenizer="none", smooth="none"))
    tokens = page.locator('[data-n="1"] .written .token')
    expect(tokens).to_have_text(MARKUP.split())
    expect(page.get_by_text("BLEU is 0 because no 3-gram matches")).to_be_visible()
    fill(page, "Reference 2", "$x$ :red[b] 3~4시 ![c](c.png)")
    references = "x *a* $x$", "$x$ :red[b] 3~4시 ![c](c.png)"
    expect_score(page, MARKUP, *references, tokenize="none", smooth_method="none")
    page.reload()
    expect_score(page, MARKUP, *references, tokenize="none", smooth_method="none")
    fill(page, "Candidate", "one\ntwo")
    expect(page.get_by_role("alert")).to_contain_text("2 lines but Reference has 1 line")
    fill(page, "Reference", "\nthree")
    fill(page, "Reference 2", "")
    expect(page.get_by_role("alert")).to_have_text("Line 1 has a candidate but no reference.")


def test_cases_and_the_models_translation(app, page, en_fr):
    page.goto(app.link("bleu"))
    page.get_by_role("button", name="Corpus").click()
    expect(page.locator(".corpus .mean")).to_contain_text("Mean of 3 sentence scores")
    case = CASES["Corpus"]
    pooled = sacrebleu.corpus_bleu(case.candidates.split("\n"), [case.references[0].split("\n")])
    expect(page.locator(".corpus tr.total b")).to_have_text(f"{pooled.score:.1f}")

    page.get_by_role("button", name="Use the model's translation").click()
    translation = en_fr.translate("She bought a red car yesterday.").text
    expect(page.get_by_role("textbox", name="Candidate")).to_have_value(translation)
    expect_score(page, translation, "Hier, elle a acheté une voiture rouge.")
    fill(page, "Reference", "Elle a acheté une auto rouge hier.")
    expect_score(page, translation, "Elle a acheté une auto rouge hier.")
    page.get_by_role("button", name="Use the model's translation").click()
    expect(page.get_by_text(re.compile("en-fr translated .*”$"))).to_be_visible()
    expect_score(page, translation, "Elle a acheté une auto rouge hier.")
