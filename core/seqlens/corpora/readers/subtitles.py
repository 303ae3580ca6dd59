"""Subtitles (SubRip, WebVTT, SubStation and SubViewer), and pairing two languages' cues by time."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from seqlens.corpora.readers.plain_text import count_lines, lines
from seqlens.corpora.readers.table import Findings, Row
from seqlens.errors import SeqlensError

_TIME = r"\d+:\d+:\d+[.,]\d+"
# pysubs2 would take any text with two times on a line for SubRip, so the beginning decides.
_BEGINNINGS = {
    "srt": re.compile(rf"\s*+(\d+\s+)?{_TIME}( *--> *{_TIME}|,{_TIME}[\r\n])"),
    "vtt": re.compile(r"\s*+WEBVTT\b"),
    "ass": re.compile(r"\s*+\[Script Info\]"),
}
_VTT_CUE = re.compile(r"(?m)^.*-->.*(?:\n.+)*")
_VTT_ASIDE = re.compile(r"<[\d:.]+>|<rt>[^<]*")  # the times of single words, and pronunciations
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")


class Cue(NamedTuple):
    """A text on the screen, from and to a millisecond."""

    start: int
    end: int
    text: str


def subtitle_format(text: str) -> str | None:
    return next((name for name, pattern in _BEGINNINGS.items() if pattern.match(text)), None)


def read_cues(name: str, text: str) -> list[Cue]:
    """A file's cues in order of time, each on one line and without its formatting."""
    import pysubs2

    count_lines(text, name)
    kind, text = subtitle_format(text), "\n".join(lines(text))
    if kind == "vtt":
        # pysubs2 reads WebVTT as SubRip, so notes and cues' names would join the cue above.
        text = "".join(f"{cue}\n\n0\n" for cue in _VTT_CUE.findall(_VTT_ASIDE.sub("", text)))
    try:
        events = pysubs2.SSAFile.from_string(text, kind).get_text_events()
    except (pysubs2.Pysubs2Error, ValueError, TypeError, KeyError, IndexError):
        raise SeqlensError(f"{name} begins like subtitles, but its cues cannot be read.") from None
    cues = (Cue(event.start, event.end, _spoken(event.plaintext)) for event in sorted(events))
    return [cue for cue in cues if cue.text]


def _spoken(text: str) -> str:
    return " ".join(_DIRECTION_MARKS.sub("", html.unescape(text)).split())


def paired_cues(source: Sequence[Cue], target: Sequence[Cue], found: Findings) -> list[Row]:
    """A pair for the cues that are on the screen together, even where one is split in two."""
    if _have_one_rhythm(source, target):
        return [[a.text, b.text] for a, b in zip(source, target, strict=True)]
    groups = list(_overlapping(source, target))
    if alone := len(source) + len(target) - sum(len(a) + len(b) for a, b in groups):
        found.dropped["subtitle with none at its time in the other file"] += alone
    in_step = sum(
        abs(a[0].start - b[0].start) <= 500 and abs(a[-1].end - b[-1].end) <= 1000
        for a, b in groups
    )
    if 2 * in_step <= len(groups):
        found.doubts.append(
            "The times of these subtitles do not agree, so their cues cannot be paired. "
            "Use two files that were made for the same cut of the film, or synchronise them."
        )
    found.notes.append("The subtitles differ in their cues, which were paired by time.")
    return [[" ".join(cue.text for cue in side) for side in group] for group in groups]


def _have_one_rhythm(source: Sequence[Cue], target: Sequence[Cue]) -> bool:
    """Whether they are the same cues, but for a delay or another frame rate (24 against 25)."""
    if len(source) != len(target):
        return False
    waits = ([b.start - a.start for a, b in pairwise(cues)] for cues in (source, target))
    return all(abs(a - b) <= 100 + 0.05 * a for a, b in zip(*waits, strict=True))


def _overlapping(
    source: Sequence[Cue], target: Sequence[Cue]
) -> Iterator[tuple[Sequence[Cue], Sequence[Cue]]]:
    """Runs of cues that are linked by sharing over half of the shorter one's time."""
    runs: list[list[int]] = []  # the first source and target cue of each, and the last ones
    i = j = 0
    while i < len(source) and j < len(target):
        a, b = source[i], target[j]
        shared = min(a.end, b.end) - max(a.start, b.start)
        if 2 * shared > min(a.end - a.start, b.end - b.start):
            if runs and (runs[-1][2] == i or runs[-1][3] == j):
                runs[-1][2:] = i, j
            else:
                runs.append([i, j, i, j])
        i, j = (i + 1, j) if a.end <= b.end else (i, j + 1)
    return ((source[s : last_s + 1], target[t : last_t + 1]) for s, t, last_s, last_t in runs)
