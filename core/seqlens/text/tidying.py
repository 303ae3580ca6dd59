"""Tidying: bringing carelessly typed text into the form of the text that a model trained on."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Self

from seqlens.settings import Settings
from seqlens.text.addresses import ADDRESS
from seqlens.text.cleaning import clean
from seqlens.text.questions import QUESTION_MARKS, is_question, learn_cues
from seqlens.text.truecasing import CaseTable
from seqlens.text.typography import Typography

STOPS = ".?!…。？！।"

_HABIT = 0.7  # the share of sentences that makes a first capital or a final stop the rule
_MAX_SENTENCES = 200_000  # to learn from
_PHONE_MARKS = {"“": '"', "”": '"', "‘": "'", "…": "..."}
_OPEN_ENDED = re.compile(r"""[\w%$€](?: ?["”»)'])*$""")
_TIGHT_MARK = re.compile(r"(?<=[^\W\d]{2}[,?!])(?=[^\W\d])")  # "yes,please"
_REPEATED_MARK = re.compile(r"([?!])\1+")
_STAND_IN = "ǁ"  # a letter without case, which holds an address's place
_UNTOUCHED = re.compile(f"{ADDRESS.pattern}|{_STAND_IN}", ADDRESS.flags)


class Tidier(Settings):
    """The habits of one side of a corpus."""

    typography: Typography = Typography()
    plain_marks: bool = False  # it writes " and ... where a phone writes “ and …
    capitalises: bool = False
    full_stop: str = ""  # empty: its sentences need no final mark
    question_mark: str = ""
    question_cues: dict[str, bool] = {}  # noqa: RUF012 (pydantic copies it)
    cases: CaseTable = CaseTable()

    @classmethod
    def learn(cls, sentences: Sequence[str], *, words: bool = True) -> Self:
        """Learn the habits. Without `words`, only those of punctuation and the first letter."""
        sample = sentences[:: len(sentences) // _MAX_SENTENCES + 1]
        text = "".join(sample)
        capitals, small = (sum(test(s[:1]) for s in sample) for test in (str.isupper, str.islower))
        ends = Counter(sentence[-1] for sentence in sample if sentence.endswith(tuple(STOPS)))
        has_stops = ends.total() > _HABIT * len(sample)
        return cls(
            typography=Typography.learn(sample),
            plain_marks=text.count("“") <= text.count('"') / 2,
            capitalises=capitals > _HABIT * (capitals + small),
            full_stop=max(".。।", key=ends.__getitem__) if has_stops else "",
            question_mark=max(QUESTION_MARKS, key=ends.__getitem__) if has_stops else "",
            question_cues=learn_cues(sample) if words and has_stops else {},
            cases=CaseTable.learn(sample) if words else CaseTable(),
        )

    def tidy(self, text: str, stop: str | None = None) -> str:
        """The tidied text. `stop` is the mark to add if it has none; else its words decide."""
        text = clean(text)
        addresses = _UNTOUCHED.findall(text)
        if addresses == [text]:
            return text
        parts = self._tidy(_UNTOUCHED.sub(_STAND_IN, text), stop).split(_STAND_IN)
        return "".join(
            part + address for part, address in zip(parts, [*addresses, ""], strict=True)
        )

    def _tidy(self, text: str, stop: str | None) -> str:
        text = self._usual_marks(text)
        careful = text[:1].isupper() and text.endswith(tuple(STOPS))
        if self.full_stop and _OPEN_ENDED.search(text[-12:]):
            text += self._stop_for(text) if stop is None else stop
        text = self.typography.apply(text)
        return self.cases.recase(text, capitalise=self.capitalises, careful=careful)

    def _usual_marks(self, text: str) -> str:
        if self.plain_marks:
            text = text.translate(str.maketrans(_PHONE_MARKS))
        if "," in self.typography.unspaced:
            text = _TIGHT_MARK.sub(" ", text)
        return _REPEATED_MARK.sub(r"\1", text)

    def _stop_for(self, text: str) -> str:
        return self.question_mark if is_question(text, self.question_cues) else self.full_stop


class Tidying(Settings):
    """A model's two tidiers: for its sources, and for a translation that a user proposes."""

    source: Tidier
    target: Tidier

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]]) -> Self:
        sources, targets = zip(*pairs, strict=True)
        return cls(source=Tidier.learn(sources), target=Tidier.learn(targets, words=False))

    def with_words(self, cases: CaseTable) -> Self:
        """A copy that also knows the words of another table."""
        return self.replace(source=self.source.replace(cases=self.source.cases.over(cases)))


def final_stop(text: str) -> str:
    """The marks that end a sentence, or ""."""
    return text[len(text.rstrip(STOPS)) :]


def mark_changes(typed: str, read: str) -> Iterator[tuple[str, bool]]:
    """`read` in runs, each with whether tidying made it. A deletion marks what follows it."""
    typed = clean(typed)
    # Matched without case, or a shouted sentence would be aligned on its few capitals.
    before, after = ([character.lower() for character in text] for text in (typed, read))
    changed = [True] * len(read)
    for i, j, size in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
        changed[j : j + size] = (typed[i + n] != read[j + n] for n in range(size))
        if size and i and (j == 0 or not changed[j - 1]):
            changed[j] = changed[j] or before[i - 1] != after[j - 1]
    start = 0
    for end in range(1, len(read) + 1):
        if end == len(read) or changed[end] != changed[start]:
            yield read[start:end], changed[start]
            start = end
