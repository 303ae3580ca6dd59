"""How a body of text sets its apostrophes and the spaces around punctuation."""

import re
from collections.abc import Sequence
from typing import Self

from seqlens.settings import Settings

_APOSTROPHES = "'’"
_ANY_APOSTROPHE = re.compile(r"(?<=\w)['’‘ʼ`´](?=\w)|(?<=\w)[’ʼ]")
_MARKS = ",.?!:;%"
# A mark that closes a word. One inside "2:30", "3.5" or "a?b" is left alone.
_CLOSING = re.compile(rf"(?<=[^\s{_MARKS}])( ?)([{_MARKS}])(?=[{_MARKS}]*(?:[\s\"”»)]|$))")
_ENOUGH = 5  # sightings of a mark before its spacing counts as a habit


class Typography(Settings):
    """A text's apostrophe, and the marks that it sets a space before."""

    apostrophe: str = ""  # empty: the text has none, so any is left as it is
    spaced: str = ""  # marks that follow a space, as "?" does in French
    unspaced: str = ""

    @classmethod
    def learn(cls, sentences: Sequence[str]) -> Self:
        text = "\n".join(sentences)
        found = _CLOSING.findall(text)
        gaps = {mark: (found.count((" ", mark)), found.count(("", mark))) for mark in _MARKS}
        usual = max(_APOSTROPHES, key=text.count)
        return cls(
            apostrophe=usual if usual in text else "",
            spaced="".join(m for m, (yes, no) in gaps.items() if yes >= max(_ENOUGH, 3 * no)),
            unspaced="".join(m for m, (yes, no) in gaps.items() if no >= max(_ENOUGH, 3 * yes)),
        )

    def apply(self, sentence: str) -> str:
        if self.apostrophe:
            sentence = _ANY_APOSTROPHE.sub(lambda _: self.apostrophe, sentence)
        return _CLOSING.sub(self._respace, sentence)

    def _respace(self, found: re.Match[str]) -> str:
        mark = found[2]
        if mark in self.spaced:
            return f" {mark}"
        return mark if mark in self.unspaced else found[0]
