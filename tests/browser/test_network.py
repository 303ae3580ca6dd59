import re

import pytest
from playwright.sync_api import expect

import seqlens
from tests.browser.acting import click, enter, view_of

RED_CAR = "She bought a red car yesterday."
LONG = (
    "If you do not finish all of your homework before dinner tonight, you will not be able to "
    "watch the new movie with your little sister."
)


def start_of(page, selector):
    return page.locator(selector).evaluate("path => path.getPointAtLength(0).x")


def holds(page, part, x):
    box = page.locator(f'[data-id="{part}"] .box').evaluate(
        "b => [b.x, b.width].map(n => n.baseVal.value)"
    )
    return box[0] <= x <= sum(box)


def test_the_weights_are_the_models_and_bahdanau_asks_with_the_state_before(app, page):
    page.goto(app.link("network"))
    expect(page.locator(".network .sum")).to_contain_text("a5")
    weights = seqlens.load("study/always").translate(RED_CAR, 1).best.attention[4]
    drawn = [float(text) for text in page.locator(".network .weight text").all_text_contents()]
    assert drawn == pytest.approx(weights, abs=0.0051)
    ribbons = page.locator(".ribbon").evaluate_all(
        "all => all.map(r => +r.getAttribute('stroke-width'))"
    )
    assert ribbons == pytest.approx([max(0.4, 14 * weight) for weight in weights], abs=0.01)
    assert holds(page, "decoder:4:0", start_of(page, ".query .shaft"))
    places = page.locator(".encoder .box").evaluate_all("all => all.map(box => box.outerHTML)")

    click(page, "Bahdanau")
    expect(page.locator(".result .arrow")).to_have_count(2)  # one more, into the cell
    assert holds(page, "decoder:3:0", start_of(page, ".query .shaft"))
    assert (
        page.locator(".encoder .box").evaluate_all("all => all.map(box => box.outerHTML)") == places
    )

    page.get_by_role("button", name="plain RNN").click(force=True)
    expect(page.locator(".reason")).to_contain_text("No model here has this wiring")
    page.get_by_role("link", name="Train one").click()
    expect(page).to_have_url(re.compile("train.*tr_cell=rnn&tr_attention=additive"))


def test_by_keyboard_a_cell_opens_and_the_gradient_fades(app, page):
    page.goto(app.link("network", net="study/no-attention", frame=1))
    stage = page.get_by_role("group", name="The network")
    for key in ("ArrowRight", "ArrowDown"):
        stage.press(key)
    expect(page.locator(".details")).to_contain_text("“bought”")
    page.locator('[data-id="encoder:1:0:0"] .box').click(force=True)
    expect(page.locator(".details")).to_contain_text("forget gate")
    expect(page.locator(".details")).to_contain_text(
        "132,096 parameters"
    )  # 4 × 128 × (2 × 128 + 2)

    page.goto(app.link("network", net="study/plain-rnn", **{"pass": "backward"}))
    expect(page.locator(".reach")).to_have_count(8)
    heights = page.locator(".reach").evaluate_all("all => all.map(bar => bar.height.baseVal.value)")
    assert heights[0] < heights[-1]


def test_a_long_sentence_keeps_every_source_token_in_sight(app, page):
    page.goto(app.link("network"))
    enter(page, LONG)
    expect(page.locator(".network")).to_contain_text("sister")
    assert page.locator(".stage").evaluate("stage => stage.scrollWidth <= stage.clientWidth")
    page.emulate_media(reduced_motion="reduce")
    click(page, "Forward")
    assert not page.locator(".network").evaluate("n => n.getAnimations({subtree: true}).length")


def test_on_a_phone_the_drawing_scrolls_and_the_page_does_not(app, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(app.link("network"))
    view_of(page)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_the_animation_plays_offline(app, page, tmp_path):
    page.goto(app.link("network", forced="true"))
    view_of(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Animation as HTML").click()
    saved.value.save_as(tmp_path / "network.html")
    page.goto((tmp_path / "network.html").as_uri())
    page.get_by_role("slider", name="Moment").fill("0")
    click(page, "Play")
    expect(page.locator(".caption")).to_contain_text("mixes “bought”")
