import math
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from seqlens.analysis.diagnosis import diagnose
from seqlens.figures.beam.captions import frames, number
from seqlens.figures.beam.player import player_html
from seqlens.text.words import piece_label
from tests.browser.driving import go_to
from tests.toys import toy_translator
from ui.examples import BEAM_EXAMPLES

SHOP = "The shop closes at noon."
RAIN = BEAM_EXAMPLES["en", "fr"]["Normalising decides"]
BIRD = BEAM_EXAMPLES["en", "fr"]["Greedy goes wrong"]
LONG = (
    "When the rain finally stopped, my brother and I walked to the old station and waited for "
    "the last train to Paris."
)

# The front column's nodes in rank order: the label and number of each, and where it is drawn.
FRONT = """nodes => nodes.map(node => {
  const { x, y } = node.getBoundingClientRect();
  return { texts: [...node.querySelectorAll("text")].map(text => text.textContent), x, y };
})"""


def open_file(page, folder, document):
    (folder / "player.html").write_text(document, "utf-8")
    page.goto((folder / "player.html").as_uri())


def scrub(page, trace, step, phase):
    frame = [(f.step, f.phase) for f in frames(trace)].index((step, phase))
    page.get_by_role("slider", name="Position in the search").fill(str(frame))
    expect(page.locator(".tree")).to_have_attribute("data-phase", phase)


def enter(page, text, label="Sentence"):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")


def test_every_frame_shows_the_numbers_of_the_trace(page, tmp_path, en_fr):
    trace = en_fr.translate(RAIN, 3)
    page.emulate_media(reduced_motion="reduce")
    open_file(page, tmp_path, player_html(trace))
    page.get_by_role("button", name="Forward").press("Home")
    for step, phase, caption in frames(trace)[:-2]:
        assert page.locator(".caption").inner_text() == caption
        candidates = trace.steps[step].candidates
        nodes = page.locator(".front .node").evaluate_all(FRONT)
        values = [c.logprob if phase == "propose" else c.total for c in candidates]
        labels = [piece_label(c.token) for c in candidates]
        assert [n["texts"] for n in nodes] == [
            [a, number(b)] for a, b in zip(labels, values, strict=True)
        ]
        if phase == "cut":
            places = [(round(node["x"] / 20), node["y"]) for node in nodes[3:]]
            assert places == sorted(places)
        if phase == "shelve":
            ended = [h for h in trace.hypotheses + trace.outranked if len(h.ids) <= step + 1]
            shelf = page.locator(".shelf .text").all_inner_texts()
            assert sorted(shelf) == sorted(h.text for h in ended)
        page.keyboard.press("ArrowRight")
    assert page.locator(".tree").evaluate("tree => tree.getAnimations({subtree: true}).length") == 0

    page.keyboard.press("End")
    ranked = trace.hypotheses + trace.outranked
    by_sum = sorted(ranked, key=lambda h: -h.logprob)
    expect(page.locator(".raw .text")).to_have_text([h.text for h in by_sum])
    expect(page.locator(".normalised .figure")).to_have_text(
        [f"{number(h.logprob)} ÷ {len(h.ids)} = {number(h.score, 3)}" for h in ranked]
    )


def test_hover_and_select_show_that_hypothesis(page, tmp_path, en_fr):
    trace = en_fr.translate("She saw her duck.")
    third = trace.hypotheses[2]
    open_file(page, tmp_path, player_html(trace))
    page.locator(f'.node[data-step="1"][data-rank="{third.path[1]}"]').hover()
    expect(page.locator(".tip")).to_contain_text(
        f"probability {math.exp(third.token_logprobs[1]):.3f}"
    )
    expect(page.locator(".tip")).to_contain_text(f"sum {number(sum(third.token_logprobs[:2]), 3)}")

    page.locator(".normalised .entry").nth(2).click()
    expect(page.locator(".node.selected .label")).to_have_text(
        [piece_label(t) for t in third.tokens]
    )
    cells = page.locator(".inspector .heatmap title").all_text_contents()
    weights = [weight for row in third.attention for weight in row]
    assert [float(cell.split()[-1]) for cell in cells] == pytest.approx(weights, abs=6e-4)

    page.keyboard.press("Escape")
    expect(page.locator(".inspector")).to_be_hidden()
    scrub(page, trace, 1, "cut")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    expect(page.locator(".inspector")).to_contain_text("Step 2: rank 25 of 25, pruned")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator(".counter")).to_contain_text("Step 3 of")


def test_a_wide_long_search_follows_its_front_and_unfolds(page, tmp_path, first_en_fr):
    trace = first_en_fr.translate(LONG, 10)
    page.emulate_media(reduced_motion="reduce")
    open_file(page, tmp_path, player_html(trace))
    scrub(page, trace, 29, "cut")
    for selector in (".front .node >> nth=9", '.past .node[data-step="28"] >> nth=0', ".beam"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    expect(page.locator('.node[data-step="5"]')).to_have_count(13)
    page.get_by_label("Fold the pruned").uncheck()
    expect(page.locator('.node[data-step="5"]')).to_have_count(100)


def test_several_traces_in_one_notebook(page, tmp_path, en_fr):
    blind = toy_translator(attention="none").translate("a <b>", 8, max_steps=4)
    shop = en_fr.translate(SHOP)
    outputs = "".join(trace._repr_html_() for trace in (shop, blind, shop))
    open_file(page, tmp_path, f'<!doctype html><meta charset="utf-8">{outputs}')
    expect(page.locator(".seqlens-heatmap")).to_have_count(2)
    expect(page.locator(".tree")).to_have_count(3)  # each output loads in its own time
    page.get_by_role("button", name="Back").nth(1).click()
    page.keyboard.press("ArrowDown")
    phases = page.locator(".tree").evaluate_all("trees => trees.map(tree => tree.dataset.phase)")
    assert phases == ["final", "stop", "final"]
    expect(page.locator(".inspector").nth(1)).to_contain_text("no attention")


def test_the_page_plays_and_a_new_sentence_leaves_no_old_frame(app, page, en_fr):
    page.goto(app.link("beam_search", text=SHOP, frame=9))
    expect(page.locator(".caption")).to_have_text(frames(en_fr.translate(SHOP))[8].caption)
    expect(page.locator(".lists")).to_be_in_viewport(ratio=0.99)
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator('.node[data-step="3"]').first).to_be_attached()

    enter(page, "Go.")
    trace = en_fr.translate("Go.")
    expect(page.locator(".caption")).to_have_text(frames(trace)[-1].caption)
    expect(page.locator(".column")).to_have_count(len(trace.steps))
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(page).not_to_have_url(re.compile("frame="))
    choices = len(en_fr.model.target) - len(en_fr.model.target.banned_ids)
    expect(page.get_by_text(f"{trace.expanded * choices:,}")).to_be_visible()
    expect(page.locator(".toy .result").first).to_contain_text("misses “very good”")

    with page.expect_download() as saved:
        page.get_by_role("button", name="Player as HTML").click()
    assert "Beam search with k = 5: Go." in saved.value.path().read_text("utf-8")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download beam-search as SVG").click()
    assert number(trace.best.logprob) in ElementTree.parse(saved.value.path()).getroot().itertext()


def test_why_not_my_translation(app, page, en_fr):
    mine, box = "Nous avons vu un gros oiseau.", "Why not my translation?"
    diagnosis = diagnose(en_fr, en_fr.translate(BIRD, 1), mine)
    page.goto(app.link("beam_search", text=BIRD, beam=1, mine=mine))
    expect(page.locator(".verdict")).to_contain_text("A search error.")
    expect(page.locator(".verdict")).to_contain_text(f"{diagnosis.margin:.2f} below the cut-off")
    labels = [piece_label(token) for token in diagnosis.expected.tokens]
    expect(page.locator(".node.ghost .label")).to_have_text(labels)
    expect(page.locator(".node.ghost .number").last).to_have_text(
        number(diagnosis.expected.logprob)
    )

    enter(page, "oiseau " * 300, box)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 256 tokens")
    expect(page.locator(".node.ghost")).to_have_count(0)
    enter(page, "Go.")
    expect(page.get_by_text("has changed since you typed")).to_be_visible()
    expect(page.get_by_role("textbox", name=box)).to_have_value("oiseau " * 300)


def test_beam_sizes(app, page, en_fr):
    traces = [en_fr.translate(BIRD, k) for k in (1, 2, 5, 10)]
    page.goto(app.link("beam_sizes"))
    expect(page.locator(".width")).to_have_count(4)
    for column, trace in zip(page.locator(".width").all(), traces, strict=True):
        best = trace.best
        facts = [number(best.logprob), number(best.score, 3), len(best.ids), trace.expanded]
        assert column.locator("dd").all_inner_texts()[:4] == list(map(str, facts))
        expect(column.locator("td:first-child")).to_contain_text([h.text for h in trace.hypotheses])
        expect(column.locator(".heatmap")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".written mark").first).to_have_text("gros")

    expect(page.locator(".timeline .caption")).to_contain_text("The winners part at step 5")
    page.get_by_role("slider", name="Position in the search").fill("2")
    expect(page.locator(".lane .column")).to_have_count(4 * 3)
    expect(page.locator(".st-key-chart-length-by-width .js-plotly-plot")).to_be_attached()


def test_beam_sizes_keeps_the_users_sentence_and_fills_up_one_width(app, page):
    page.goto(app.link("beam_search"))
    expect(page.locator(".toy")).to_have_count(3)
    enter(page, RAIN)
    expect(page.locator(".caption")).to_contain_text("Normalising changes the winner")
    go_to(page, "Beam sizes")
    expect(page.locator(".widths")).to_have_attribute("data-source", RAIN)
    page.goto(app.link("beam_sizes", text=RAIN, widths=5))
    expect(page.locator(".width > b")).to_have_text(["Greedy, k = 1", "k = 5"])
