import re
from collections import Counter

import numpy as np
import pytest
from playwright.sync_api import expect
from sacrebleu import sentence_chrf

from seqlens.search.next_token import next_token
from seqlens.search.sampling import reshape
from tests.browser.driving import settle

FILM = "That film was funny."


def shown_as(chance):
    if 0 < chance < 0.0005 or 0.9995 <= chance < 1:
        return re.compile("[<>]")
    return f"{chance:.1%}" if chance else re.compile("cut by")


def expect_bars(page, step, *settings):
    chances = reshape(step.logprobs, *settings)[np.argsort(-step.logprobs, kind="stable")]
    wanted = [shown_as(p) for p in (*chances[:10], chances[10:].sum())]
    expect(page.locator(".bar .now")).to_have_text(wanted)
    expect(page.locator(".summary")).to_contain_text(f"the {np.isfinite(step.logprobs).sum():,} ")
    expect(page.locator(".summary")).to_contain_text(f" {np.count_nonzero(chances):,} ")


def expect_tree(page, trace):
    counts = Counter(draw.ids for draw in trace.hypotheses)
    expect(page.locator(".draws h3")).to_contain_text(f"Different outputs: {len(counts)}.")
    shown = Counter(page.locator(".times").all_text_contents())
    assert shown == Counter(f"×{count}" for count in counts.values())


def test_the_bars_and_the_tree_are_the_models(app, page, en_fr):
    page.goto(app.link("sampling"))
    trace = en_fr.sample(FILM, 50, temperature=0.8)
    step = next_token(en_fr.model, trace)
    expect_bars(page, step, 0.8)
    expect_tree(page, trace)
    panels = page.locator(".panels").bounding_box()
    assert panels["y"] + panels["height"] <= 768

    slider = page.get_by_role("slider", name="Top-p")
    slider.evaluate("input => { input.value = 7; input.dispatchEvent(new Event('input')) }")
    expect_bars(page, step, 0.8, None, 0.8)  # while it is dragged, without the server
    expect(page.locator(".draws.stale")).to_be_visible()
    slider.dispatch_event("change")
    expect(page).to_have_url(re.compile("top_p=0.8"))
    expect_tree(page, en_fr.sample(FILM, 50, temperature=0.8, top_p=0.8))

    page.locator(".token[role]").first.click()
    expect(page.locator(".step h3")).to_have_text("The first token")
    page.reload()
    expect_bars(page, next_token(en_fr.model, trace, ()), 0.8, None, 0.8)


def test_an_unfolded_tree_has_every_draw(app, page, en_fr):
    page.goto(app.link("sampling", temperature=1.1, top_k=7, top_p=0.97, seed=3))
    trace = en_fr.sample(FILM, 50, temperature=1.1, top_k=7, top_p=0.97, seed=3)
    expect_bars(page, next_token(en_fr.model, trace), 1.1, 7, 0.97)
    folded = [int(text[1:]) for text in page.locator(".times, .hidden").all_text_contents()]
    assert sum(folded) == 50
    page.get_by_role("button", name="Show all").click()
    expect(page).to_have_url(re.compile("all_draws=true"))
    settle(page)
    expect_tree(page, trace)


def test_minimum_bayes_risk_is_sacrebleus(app, page, en_fr):
    page.goto(app.link("sampling", section="risk", temperature=1, draws=12))
    draws = [draw.text for draw in en_fr.sample(FILM, 12).hypotheses]
    means = {a: np.mean([sentence_chrf(a, [b]).score for b in draws]) for a in set(draws)}
    expect(page.locator(".winner .text")).to_have_text(max(means, key=means.get))
    for row in page.locator(".candidate[data-part]").all():
        shown = float(row.locator("> b").inner_text())
        assert shown == pytest.approx(means[row.locator(".text").inner_text()], abs=0.051)
