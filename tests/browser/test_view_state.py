"""After any edits, a reload, the link in a new browser, and leaving and coming Back agree."""

import random
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.acting import (
    choose,
    click,
    enter,
    nudge,
    pick,
    same_view,
    upload,
    view_of,
    within,
)
from tests.browser.driving import go_to, new_context
from tests.processes import write_corpus

LONG = "If you " + "really " * 28 + "want it."
SENTENCES = [
    "The dog sees the cat.",
    "how are you",
    "It rains. We stay home.",
    "She bought a red car yesterday.",
]


def typing(label, *texts):
    return lambda page, draw: enter(page, draw.choice(texts), label)


def clicking(*names):
    return lambda page, draw: click(page, draw.choice(names))


def picking(label, *options):
    return lambda page, draw: pick(page, label, draw.choice(options))


def any_of(selector):
    def act(page, draw):
        if count := page.locator(selector).count():
            page.locator(selector).nth(draw.randrange(count)).click()

    return act


def sliding(label):
    return lambda page, draw: nudge(page, label)


def in_panel(name, edit):
    return lambda page, draw: within(page, name, lambda: edit(page, draw))


EDITS = {
    "": [
        typing("Sentence", *SENTENCES),
        typing("What if the translation began with", "Un", "Le petit"),
        picking("Model", "fr-en", "en-ko"),
        clicking("lines", "subword"),
        any_of(".word"),
        any_of(".candidate"),
        any_of("button.source"),
        in_panel("Search settings", sliding("Beam width k")),
    ],
    "compare": [
        clicking("Negation", "Agreement"),
        picking("Models", "en-ko"),
        in_panel("Settings", clicking("subword")),
    ],
    "network": [
        typing("Sentence", *SENTENCES[:2]),
        clicking("Bahdanau", "GRU"),
        clicking("teacher forcing"),
        clicking("Forward"),
        clicking("Backward pass"),
    ],
    "beam_search": [
        typing("Sentence", *SENTENCES),
        typing("Why not my translation?", "Un chat.", "Il pleut."),
        sliding("Beam width k"),
        clicking("Back"),
        clicking("Greedy goes wrong"),
        in_panel("T and normalisation", picking("Normalisation", "none", "gnmt")),
    ],
    "beam_sizes": [
        typing("Sentence", SENTENCES[-1]),
        picking("Widths", "3", "4"),
        clicking("Back"),
    ],
    "sampling": [
        typing("Sentence", *SENTENCES[:2]),
        any_of(".sliders input"),
        any_of(".token[role]"),
        clicking("Draw again"),
    ],
    "teacher_forcing": [
        typing("English sentence", *SENTENCES[:2]),
        typing("French reference", "Un chat.", "Il pleut."),
        sliding("ε, the chance"),
        picking("Model trained with", "never", "linear"),
    ],
    "architectures": [
        typing("English sentence", *SENTENCES[:2]),
        clicking("LSTM + Luong dot", "plain RNN"),
    ],
    "bleu": [
        typing("Candidate", "a cat sat", "the dog\nran home"),
        typing("Reference 2", "a cat ran"),
        clicking("Corpus", "Korean", "the the the"),
        clicking("5 Brevity", "All"),
        clicking("Use the model's translation"),
        in_panel("Scoring", picking("Smoothing", "floor", "none")),
    ],
    "evaluate": [
        clicking("Samples"),
        clicking("chrF"),
        picking("Model", "fr-en", "en-ko"),
    ],
    "train": [
        clicking("Quick", "Thorough"),
        picking("Task", "dates", "reversal"),
        clicking("Pairs", "All runs"),
        in_panel("Model", picking("Cell", "gru", "rnn")),
        in_panel("Budget and learning", typing("Seed", "7")),
    ],
    "learn": [
        any_of('[class*="st-key-stop"] button'),
        any_of('[class*="st-key-guess"] button'),
        typing("Your own sentence", *SENTENCES[:2]),
    ],
}

SECTIONS = {"teacher_forcing": ["Exposure bias"], "architectures": ["Vanishing gradients"]}


@pytest.mark.parametrize("route", EDITS)
def test_every_way_back_gives_the_same_view(app, any_page, route):
    page, draw = any_page, random.Random(route)
    page.goto(app.link(route))
    views = {page.url: view_of(page)}
    for edit in draw.sample(EDITS[route], len(EDITS[route])):
        edit(page, draw)
        view = view_of(page)
        views[page.evaluate("location.href")] = view
    if route in SECTIONS:  # last, as a section has controls of its own
        click(page, draw.choice(SECTIONS[route]))
        view = view_of(page)
    link = page.evaluate("location.href")
    assert link != app.link(route)

    go_to(page, "Beam sizes" if route == "bleu" else "BLEU")
    page.go_back()
    same_view(page, view)
    page.evaluate("history.back()")
    page.wait_for_function("link => location.href !== link", arg=link)
    same_view(page, views[page.evaluate("location.href")])
    page.evaluate("history.forward()")
    same_view(page, view)
    page.reload()
    same_view(page, view)
    with new_context(page.context.browser) as stranger:
        other = stranger.new_page()
        other.goto(link)
        same_view(other, view)


def test_a_prefix_reaches_the_url_after_a_long_sentence(app, page):
    page.goto(app.url)
    for text in (LONG, "Go."):
        enter(page, text)
        view_of(page)
    enter(page, "Mon", "What if the translation began with")
    view_of(page)
    assert "prefix=Mon" in page.url


def test_back_restores_a_sentence_with_its_own_translation(app, page):
    page.goto(app.link("beam_search", text="It rains.", mine="Il pleut."))
    expected = page.get_by_role("textbox", name="Why not my translation?")
    enter(page, "It snows.")
    expect(page.get_by_text("has changed since you typed")).to_be_visible()
    expect(expected).to_have_value("Il pleut.")
    enter(page, "Il neige.", "Why not my translation?")
    expect(page.get_by_text("has changed since you typed")).to_be_hidden()
    page.go_back()
    page.go_back()
    view_of(page)  # during the rerun, the old box may stand beside the new one
    expect(page.get_by_role("textbox", name="Sentence", exact=True)).to_have_value("It rains.")
    expect(expected).to_have_value("Il pleut.")


def test_a_closed_panel_shows_and_keeps_what_was_set_behind_it(app, page):
    page.goto(app.link("bleu", tokenizer="char"))
    choose(page, "5 Brevity")
    within(
        page,
        "Scoring",
        lambda: expect(page.get_by_role("combobox", name="Tokenizer")).to_have_value("char"),
    )
    for name in ("Too short", "6 Score"):
        choose(page, name)
    assert "tokenizer" not in page.url


def test_an_upload_outlasts_an_opened_row_and_a_reload(app, page, tmp_path, en_fr):
    (tmp_path / "mine.tsv").write_text(
        "It rains. We stay.\tIl pleut.\nI see a heron.\tJe vois un héron.\n", "utf-8"
    )
    page.goto(app.link("evaluate", on="Upload", sort="file", alpha=0.5))
    upload(page, tmp_path / "mine.tsv")
    expect(page.get_by_text("2 sentences.")).to_be_visible()
    view = view_of(page)
    page.get_by_role("button", name="Open in Translate").first.click()
    scored = en_fr.translate("It rains. We stay.", alpha=0.5).text
    expect(page.locator(".translation")).to_have_attribute("aria-label", scored)
    page.go_back()
    same_view(page, view)
    page.reload()
    same_view(page, view)


def test_train_keeps_its_upload_and_its_run(app, page, tmp_path, undisturbed):
    runs = [shutil.copytree(undisturbed, app.home / "runs" / name) for name in ("one", "two")]
    page.goto(app.link("train", tr_data="Your own", run="one"))
    upload(page, write_corpus(tmp_path / "pairs.tsv"))
    expect(page.get_by_text("150 pairs")).to_be_visible()
    go_to(page, "BLEU")
    go_to(page, "Train")
    expect(page.get_by_text("150 pairs")).to_be_visible()
    click(page, "Watch")
    expect(page.get_by_role("combobox", name="Run")).to_have_value("one")
    for run in runs:
        shutil.rmtree(run)
