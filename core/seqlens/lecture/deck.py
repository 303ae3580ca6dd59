"""The lecture as its hosts see it: a slide's name, a language and a sentence give the slide."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from seqlens.errors import SeqlensError
from seqlens.lecture.case import Case, Exercise
from seqlens.lecture.script import LANGUAGES, OF_THE_EXAMPLE, Script, Table, fill, read_script
from seqlens.lecture.slides import SLIDES
from seqlens.search.languages import better_reader
from seqlens.search.translator import Translator, load
from seqlens.text.cleaning import clean
from seqlens.text.scripts import main_script
from seqlens.text.sentences import split_sentences

__all__ = ["LANGUAGES", "Lecture"]

MAX_TOKENS, _MAX_CHARACTERS = 60, 2000


class Lecture:
    """The slides. `folder` holds a teacher's own text, and `load` opens a model by its name."""

    def __init__(
        self, folder: Path | str | None = None, load: Callable[[str], Translator] = load
    ) -> None:
        own = Path(folder) if folder else None
        self._scripts = {lang: read_script(lang, own) for lang in LANGUAGES}
        self._model = cache(load)

    @property
    def names(self) -> list[str]:
        """The slides in order. Every language has those of the English file."""
        return list(self._scripts["en"].slides)

    def models(self, name: str, lang: str) -> tuple[str, ...]:
        """The names of the models that a slide needs."""
        like = self._text(name, lang)["like"]
        return SLIDES[like].models_in(lang) if like else ()

    def files(self, name: str) -> tuple[str, ...]:
        """What else it reads from the shipped models' folder."""
        likes = {self._text(name, lang)["like"] for lang in LANGUAGES}
        return tuple({file for like in likes if like for file in SLIDES[like].files})

    def slide(self, name: str, lang: str = "en", sentence: str = "") -> dict[str, Any]:
        """The data that the view `deck` draws. Without a sentence, it is of the slide's example."""
        text, words = self._text(name, lang), self._script(lang).words
        exercise, notes = Exercise("", (), 0, "", (), "", {}), list[str]()
        if text["like"]:
            case, notes = self._case(words | text, lang, sentence)
            exercise = SLIDES[text["like"]].exercise(case)
        return {
            "name": name,
            "lang": lang,
            "title": text["title"],
            "text": text["text"],
            "paper": {"name": text["paper"], "address": text["address"]} if text["paper"] else None,
            "question": exercise.question,
            "choices": list(exercise.choices),
            "right": exercise.right,
            "verdicts": _verdicts(exercise, words),
            "answer": exercise.answer,
            "frames": [frame._asdict() for frame in exercise.frames],
            "notes": notes,
            "link": {"page": exercise.page, "query": exercise.query} if exercise.page else None,
            "slides": [{"name": n, "title": self._text(n, lang)["title"]} for n in self.names],
            "languages": LANGUAGES,
            "words": words,
        }

    def _script(self, lang: str) -> Script:
        return self._scripts.get(lang) or read_script(lang)  # which refuses it

    def _text(self, name: str, lang: str) -> Table:
        if name not in self.names:
            raise SeqlensError(f"The lecture has no slide named “{name[:60]}”.")
        return self._script(lang).slides.get(name) or self._scripts["en"].slides[name]

    def _case(self, text: Table, lang: str, sentence: str) -> tuple[Case, list[str]]:
        """The slide's case, and notes on what was made of the reader's sentence."""
        too_long = fill(text["too_long"], limit=MAX_TOKENS)
        if len(sentence) > _MAX_CHARACTERS:
            raise SeqlensError(too_long)
        is_own = bool(clean(sentence))
        if is_own:
            text = text | dict.fromkeys(OF_THE_EXAMPLE, "")
        first, *others = split_sentences(sentence if is_own else text["example"]) or [""]
        model = self._model(SLIDES[text["like"]].reader(lang, is_french=bool(text["meaning"])))
        read = model.read(first)
        if len(model.model.source.encode(read).ids) > MAX_TOKENS + 1:
            raise SeqlensError(too_long)
        is_foreign = main_script(read) != "Latin" or better_reader(model.model.data, read)
        found = {"first_only": others, "read_as": read != first, "not_english": is_foreign}
        notes = [fill(text[key], sentence=read) for key in found if is_own and found[key]]
        return Case(text, read, model.verbatim, lambda name: self._model(name).verbatim), notes


def _verdicts(exercise: Exercise, words: Table) -> list[str]:
    """What the reader is told for each choice, and last for none."""
    if not exercise.choices:
        return []
    right = exercise.choices[exercise.right]
    keys = ["right" if i == exercise.right else "wrong" for i in range(len(exercise.choices))]
    return [fill(words[key], choice=right) for key in (*keys, "shown")]
