"""python -m benchmarks.classroom [SESSIONS]: many browsers on one server, each with its own text.

Every round, all sessions press Enter before any is read. Each must then show exactly what the
Python API gives for its own sentence, model and width. Fails on any error or mix-up.
"""

import sys
import time

import psutil
from playwright.sync_api import expect

import seqlens
from tests.browser.driving import app_in_browser, settle

MODELS = ("en-fr", "en-ko", "fr-en")
ROUNDS = 3
SENTENCES = {
    "en": ("Tom bought {} books.", "We have {} small dogs.", "She waited {} minutes."),
    "fr": ("Tom a acheté {} livres.", "Nous avons {} chiens.", "Elle a attendu {} minutes."),
}


class Student:
    def __init__(self, number, browser, app, translators):
        self.number, self.beam, self.faults = number, 1 + number % 7, []
        self.translator = translators[number % len(translators)]
        self.page = browser.new_context().new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.goto(app.link(model=self.translator.name, beam=self.beam))
        settle(self.page)

    def sentence(self, turn):
        return SENTENCES[self.translator.model.data.languages[0]][turn].format(self.number + 2)

    def type(self, turn):
        self.page.get_by_role("textbox", name="Sentence", exact=True).fill(self.sentence(turn))

    def check(self, turn):
        wanted = self.translator.translate(self.sentence(turn), self.beam).text
        expect(self.page.locator(".translation")).to_have_attribute("aria-label", wanted)
        columns = self.page.locator(".st-key-chart-attention .columns text")
        expect(columns.get_by_text(str(self.number + 2), exact=True)).to_have_count(1)
        assert not self.faults + self.page.get_by_test_id("stException").all_inner_texts()


def play_round(students, turn):
    for student in students:
        student.type(turn)
    started = time.perf_counter()
    for student in students:
        student.page.keyboard.press("Enter")
    for student in students:
        student.check(turn)
    print(f"round {turn + 1}: all {len(students)} right in {time.perf_counter() - started:.1f} s")


def main(count=20):
    expect.set_options(timeout=120_000)
    translators = [seqlens.load(name) for name in MODELS]
    with app_in_browser() as (app, browser):
        students = [Student(number, browser, app, translators) for number in range(int(count))]
        for turn in range(ROUNDS):
            play_round(students, turn)
        print(f"server memory: {psutil.Process(app.pid).memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
