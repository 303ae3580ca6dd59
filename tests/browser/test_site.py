"""The built site on a plain host, with the Pyodide that `seqlens site --download` fetches."""

import csv
import io
import os
import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import seqlens
from seqlens.cli import build as commands
from seqlens.corpora.phrasebook import read_lines
from seqlens.figures.attention.alignment import attention_grid
from seqlens.lab.checking import check_file
from seqlens.lecture.deck import Lecture
from seqlens.model.folders import save_model
from seqlens.site.building import build_site
from seqlens.site.runtime import find_runtime, get_runtime, runtime_folder
from seqlens.text.cleaning import clean
from seqlens.text.sentences import sentence_starts
from tests.browser.driving import new_context
from tests.site.hosting import hosted
from tests.toys import toy_translator

RUNTIME = runtime_folder()  # the user's own, before each test is given an empty home
LECTURE = """order = ["welcome", "{slide}"]
[slides.welcome]
title = "{title}"
text = "Week 3 <b>&"
"""
SLIDE = Lecture().names[0]
# Several sentences, abbreviations, lists and emoji go through yasbd, and so through its `regex`.
AWKWARD = [
    "hi! how are you? i met dr. smith at 8 a.m. today",
    "Mr. Smith met J. Doe in the U.S. Senate. so did I",
    '"stop!" she said. (it was late.) then he left',
    "i love it 😀! you too? 🦊 see fig. 3, etc. if you like",
    "do this: 1. open it 2. close it. zoë is in 평창. é",
    "<b>WHERE IS THE $x$ STATION</b>",
]


def build(folder, title="Welcome"):
    if not (os.environ.get("CI") or find_runtime(RUNTIME)):
        pytest.skip("no Pyodide; fetch it with: seqlens site OUT --download")
    (folder / "en.toml").write_text(LECTURE.format(slide=SLIDE, title=title), "utf-8")
    model = toy_translator().model
    save_model(replace(model, data=model.data.replace(examples=("a b",))), folder / "mine")
    runtime = get_runtime(RUNTIME, may_download=True)
    build_site(folder / "site", runtime, [str(folder / "mine")], folder)
    return folder / "site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(tmp_path_factory.mktemp("built"))


@pytest.fixture
def host(site):
    with hosted(site) as host:
        yield host


def sentences():
    """Fifty, each with its model. Half of them are typed carelessly."""
    plan = {"en-fr": 10, "en-fr-transformer": 6, "en-ko": 10, "ko-en": 12, "fr-en": 6}
    models = [model for model, count in plan.items() for _ in range(count)]
    lines = read_lines("validation")[::7]
    texts = [line[model[:2]] for model, line in zip(models, lines, strict=False)]
    texts[::2] = [text.lower().rstrip(".?! ") for text in texts[::2]]
    return [*(("en-fr", text) for text in AWKWARD), *zip(models, texts, strict=True)]


def go(page, address):
    """Change the address as Back does, so that Python need not start again."""
    page.evaluate(
        "url => { history.pushState(null, '', url); dispatchEvent(new Event('popstate')) }", address
    )


def drawn(page):
    page.locator(".result[aria-busy=false]").wait_for(state="attached")


# The text of the file that a button saves.
SAVED = """button => new Promise((resolve) => {
  HTMLAnchorElement.prototype.click = async function () {
    resolve((await fetch(this.href)).text());
  };
  button.click();
})"""


def test_fifty_sentences_are_translated_as_the_command_does(any_page, host):
    page, cases = any_page, sentences()
    assert len(cases) == 50
    page.goto(host.link("figure.html"))
    translators = {model: seqlens.load(model) for model in dict(cases)}
    for model, text in cases:
        go(page, host.link("figure.html", model=model, text=text))
        trace = translators[model].translate(text)
        drawn(page)
        assert page.locator(".site > .error, .result p:first-child").all_text_contents() == [
            "",
            f"{trace.source} → {trace.text}",
        ]
        saved = page.get_by_label("Download attention as CSV").evaluate(SAVED)
        weights = [row[1:] for row in csv.reader(io.StringIO(saved))][1:]
        np.testing.assert_allclose(
            np.array(weights, float), attention_grid(trace).weights, atol=1e-3
        )


def test_every_view_is_live_and_a_bad_link_gets_a_plain_message(page, host, en_fr):
    page.goto(host.link("figure.html", view="poem"))
    error = page.get_by_role("alert")
    expect(error).to_contain_text("names the view “poem”, which is not here")
    for query, message in [
        ({"model": "constructor"}, "names the model “constructor”"),
        ({"beam": "many"}, "beam cannot be 'many': it must be a whole number"),
        ({"text": "word " * 300}, "the limit is 256 tokens"),
        ({"text": "Go.", "view": "bleu"}, "needs a reference"),
        ({"view": "sampling", "count": 5000}, "the limit is 200"),
    ]:
        go(page, host.link("figure.html", **query))
        expect(error).to_contain_text(message)
    go(page, host.link("figure.html", model="mine", text="a b"))
    expect(page.locator(".matrix .columns text")).to_have_text(["a", "b", "</s>"])
    go(page, host.link("figure.html"))
    for view, part in {"network": ".part", "beam": ".node", "bleu": ".worksheet"}.items():
        page.get_by_label("view", exact=True).select_option(view)
        expect(page.locator(part).first).to_be_attached()
    page.get_by_label("view", exact=True).select_option("sampling")
    page.get_by_role("button", name="Draw again").click()
    page.wait_for_url("**seed=1**")
    draws = en_fr.sample("She bought a red car yesterday.", 50, seed=1).hypotheses
    drawn(page)
    expect(page.locator(".draws h3")).to_contain_text(f" {len({h.ids for h in draws})} ")
    page.go_back()
    page.go_back()
    expect(page.locator(".worksheet")).to_be_visible()
    snippet = page.get_by_label("HTML that embeds this figure").input_value()
    assert snippet.startswith(f'<iframe src="{host.url}/figure.html?view=bleu&amp;')


def test_the_lecture_takes_a_sentence_works_offline_and_picks_up_a_rebuild(page, site, tmp_path):
    shutil.copytree(site, tmp_path / "site")
    sentence, deck = "My sister likes small dogs.", page.locator(".deck")
    question = Lecture().slide(SLIDE, "en", sentence)["question"]
    with hosted(tmp_path / "site") as host:
        page.goto(host.link())
        expect(deck.locator(".idea")).to_have_text("Week 3 <b>&")
        page.keyboard.press("PageDown")
        page.wait_for_url(f"**stop={SLIDE}")
        deck.get_by_role("textbox").fill(sentence)
        page.keyboard.press("Enter")
        expect(deck.locator(".figure")).to_contain_text("sister")
        expect(deck.locator(".question")).to_contain_text(question)
        page.locator("html[data-offline=ready]").wait_for(state="attached")
        host.is_down = True
        page.reload()
        expect(deck.locator(".figure")).to_contain_text("sister")
        deck.get_by_role("textbox").fill("word " * 100)
        page.keyboard.press("Enter")
        expect(deck.get_by_role("alert")).to_contain_text("60")
        page.go_back()
        expect(deck.get_by_role("textbox")).to_have_value(sentence)
        host.is_down = False
        before = {path.name for path in (tmp_path / "site/assets").iterdir()}
        build(tmp_path, title="Second edition")
        assert before - {path.name for path in (tmp_path / "site/assets").iterdir()}
        page.goto(host.link())
        expect(deck.get_by_role("heading")).to_have_text("Second edition")


@pytest.mark.parametrize("fault", ["could not be downloaded", "cannot run Python"])
def test_the_examples_still_show_when_python_cannot(any_page, host, fault):
    page, example = any_page, Lecture().slide(SLIDE, "ko")
    if fault == "cannot run Python":
        page.add_init_script("delete globalThis.WebAssembly")
    else:
        host.refuses = lambda path: Path(path).is_file() and Path(path).stat().st_size > 10**6
    page.goto(host.link(stop=SLIDE, own="I like tea."))
    expect(page.locator(".deck .error")).to_contain_text(fault)
    page.locator(".deck select").last.select_option("ko")
    expect(page.locator(".deck .question")).to_contain_text(example["question"])
    page.goto(host.link(stop="nowhere", lang="toString"))
    expect(page.locator(".deck .error")).to_contain_text("the lecture does not have")
    page.goto(host.link("figure.html"))
    expect(page.get_by_role("alert")).to_contain_text(fault)


def write(page, exercise, body):
    page.get_by_role("group").get_by_role("button").filter(has_text=exercise).first.click()
    area = page.get_by_label("Your code")
    area.fill(area.input_value().replace("raise NotImplementedError", body))


def test_the_lab_runs_stops_keeps_and_hands_in_her_code(page, host, tmp_path):
    page.goto(host.link("lab.html"))
    write(page, "rnn_cell", "while True: pass")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("status")).to_have_text("Running rnn_cell…")
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_role("heading")).to_have_text("rnn_cell: stopped")
    write(page, "general_scores", "print('<i>hello'); return states @ W @ s")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".feedback")).to_contain_text("classic mistake")
    expect(page.locator(".feedback pre")).to_contain_text("<i>hello")
    area = page.get_by_label("Your code")
    area.fill(area.input_value().replace("@ W @", "@ W.T @"))
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".reward")).to_contain_text("So does en-fr itself.")
    expect(page.locator(".matrix .columns")).to_contain_text("yesterday")
    expect(page.get_by_role("status")).to_have_text("1 of 16 exercises pass.")
    assert page.url == host.link("lab.html", exercise="general_scores")
    page.goto(host.link("lab.html", exercise="rnn_cell", code="print(1)"))
    assert "while True" in area.input_value()
    page.get_by_role("button", name="Reset this part").click()
    saved = page.get_by_role("button", name="Download lab.py").evaluate(SAVED)
    (tmp_path / "lab.py").write_text(saved, "utf-8")
    report = check_file(tmp_path / "lab.py")
    begun = {
        result.name: result.status for result in report.results if result.status != "not begun"
    }
    assert (begun, report.problems) == ({"general_scores": "passed"}, [])


def test_the_browsers_regular_expressions_split_sentences_as_regex_does(firefox, host):
    marks = [*".!?…。\"«»()“”—:,'`-*[]", *[" ", ". ", "? "] * 4]
    words = ["Dr", "mr", "U.S", "a.m", "Fig", "FIG", "etc", "Jan", "St", "1)", "IV", "said"]
    words += ["The", "he", "你好", *"3٣ABÉé😀물"]
    draw = random.Random(0)
    lines = [clean("".join(draw.choices([*marks, *words], k=14))) for _ in range(400)]
    cases = {line: sentence_starts(line) for line in lines}
    assert sum(len(starts) > 1 for starts in cases.values()) > 100
    with new_context(firefox) as context:
        page = context.new_page()
        page.goto(host.link("lab.html", exercise="imports"))
        page.get_by_label("Your code").fill(
            "from seqlens.text.sentences import sentence_starts\n"
            f"raise ValueError([k for k, v in {cases!r}.items() if sentence_starts(k) != v])"
        )
        page.get_by_role("button", name="Run").click()
        expect(page.get_by_role("alert")).to_have_text("In imports, line 2: ValueError: []")


@pytest.mark.parametrize(
    ("arguments", "part"),
    [
        (["heatmap"], ".matrix"),
        (["wall", "Go."], ".wall .matrix"),
        (["beam", "-k", 2], ".node"),
        (["network"], ".part"),
        (["sampling", "--sample", 9, "--temperature", 0.5], ".draws h3:has-text('9')"),
        (["bleu", "--reference", "J'aime le thé."], ".worksheet"),
    ],
)
def test_a_view_is_saved_as_one_file(page, tmp_path, arguments, part):
    words = ["figure", *arguments, "I like </script> tea.", "-o", tmp_path / "view.html"]
    commands(("figure",))(list(map(str, words)), standalone_mode=False)
    page.goto((tmp_path / "view.html").as_uri())
    expect(page.locator(part).first).to_be_attached()
