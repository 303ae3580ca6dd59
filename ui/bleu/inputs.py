"""What the worksheet is filled in with: typed sentences, a case, or a model's translation."""

from collections.abc import Sequence
from typing import Any, get_args

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.metrics.worksheet import (
    BleuSettings,
    Smoothing,
    Tokenizer,
    Worksheet,
    build_worksheet,
    line_up,
)
from seqlens.metrics.worksheet_cases import CASES, Case
from seqlens.text.cleaning import clean
from seqlens.text.scripts import main_script
from ui.bleu.state import BOXES, BleuState
from ui.state import bound, edit
from ui.widgets.messages import show_note

MAX_SENTENCES = 50
MAX_SENTENCE_LENGTH = 600  # characters
MAX_TYPED = 10_000  # characters in all: they travel in the URL
_USUAL_SCORING = {"lowercase": False, "tokenizer": "auto", "smooth": "auto", "weights": ""}

_Box = tuple[str, list[str]]  # its name and its lines


def sentence_boxes(texts: Sequence[str], *, has_second: bool) -> None:
    """Show the boxes of the candidate and its references, with an empty one after the last."""
    last = max((i for i, text in enumerate(texts) if text), default=0)
    keys = list(BOXES)[: max(3, last + 2)]
    widths = [3] * (len(keys) - 1) + [3 if texts[len(keys) - 1] else 2]
    height = 68 + 21 * min(4, max(0, texts[0].count("\n") - 1))
    for i, (key, column) in enumerate(zip(keys, st.columns(widths), strict=True)):
        hint = "Optional" if i > 1 else "A sentence on each line; Ctrl+Enter applies"
        column.text_area(BOXES[key], height=height + 30, placeholder=hint, **bound(key))
    if has_second:
        st.text_area("Second candidate", height=height, **bound("cand2"))


def second_candidate_button(state: BleuState) -> None:
    is_open = state.cand2 is not None
    label = "One candidate" if is_open else "Compare two"
    st.button(label, on_click=edit, kwargs={"cand2": None if is_open else state.cand}, size="small")


def unit_switch(sheet: Worksheet) -> None:
    """Show a switch between scoring by words and by characters, if the text is Korean."""
    if main_script("".join(texts[0] for texts in sheet.references)) != "Hangul":
        return
    by_words = sheet.settings.tokenizer != "char"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Korean is scored by {'words' if by_words else 'characters'}.", width="content")
        label, changes = ("characters", "auto") if by_words else ("words", "13a")
        st.button(f"Score by {label}", on_click=edit, kwargs={"tokenizer": changes}, size="small")


def case_buttons() -> None:
    st.caption("Try", width="content")
    for label, case in CASES.items():
        values = box_values(case.candidates, case.references) | {"stage": case.stage, "line": 1}
        st.button(label, on_click=edit, kwargs=values | _USUAL_SCORING, size="small")


def case_of(state: BleuState) -> Case | None:
    """The ready-made case that the page shows, if its text and its scoring are unchanged."""
    typed = state.cand, tuple(filter(None, state.texts[1:]))
    is_usual = state.scoring == BleuSettings()
    return next((case for case in CASES.values() if case[:2] == typed and is_usual), None)


def scoring_controls() -> None:
    st.text_input(
        "Weights",
        placeholder="0.25, 0.25, 0.25, 0.25",
        help="One for each order from 1, as in NLTK. 0.5, 0.5 counts only words and their pairs.",
        **bound("weights"),
    )
    st.toggle("Ignore case", **bound("lowercase"))
    st.selectbox(
        "Tokenizer",
        get_args(Tokenizer),
        help="13a splits off ASCII punctuation, intl all punctuation, zh Chinese characters; char "
        "splits everything, and none only at spaces. auto is 13a, but char for Korean and for "
        "scripts without spaces.",
        **bound("tokenizer"),
    )
    st.selectbox(
        "Smoothing",
        get_args(Smoothing),
        help="An order without matches counts ½ of a match, the next ¼, and so on (exp), or 0.1 "
        "(floor). add-k adds 1 above and below every fraction from n = 2. "
        "auto is exp, but none with weights, as in NLTK.",
        **bound("smooth"),
    )


def typed_worksheet(texts: Sequence[str], settings: BleuSettings) -> Worksheet:
    """The worksheet of the typed texts. If one is missing, the page ends with a prompt."""
    _check_limit(sum(map(len, texts)), MAX_TYPED, "characters")
    boxes = [(name, text.split("\n")) for name, text in zip(BOXES.values(), texts, strict=False)]
    streams = [box for box, text in zip(boxes[1:], texts[1:], strict=True) if clean(text)]
    if not clean(texts[0]) or not streams:
        wanted = "a reference, a translation that you trust" if clean(texts[0]) else "a candidate"
        show_note(f"Type {wanted}, then press Ctrl+Enter or click outside the box.")
        st.stop()
    longest = max(len(line) for _, lines in boxes for line in lines)
    _check_limit(longest, MAX_SENTENCE_LENGTH, "characters in one sentence")
    candidates, references = _sentences(boxes[0], streams)
    _check_limit(len(candidates), MAX_SENTENCES, "sentences")
    return build_worksheet(candidates, references, settings)


def _sentences(candidates: _Box, streams: Sequence[_Box]) -> tuple[list[str], list[list[str]]]:
    """The candidates, and the references of each.

    A further reference may stop early, and a line that is blank in every box is no sentence.
    """
    count = len(candidates[1])
    further = [(name, lines + [""] * (count - len(lines))) for name, lines in streams[1:]]
    try:
        rows = list(zip(*line_up(candidates, [streams[0], *further]), strict=True))
    except SeqlensError as error:
        raise SeqlensError(f"{error} A further reference goes in a box of its own.") from None
    for number, (candidate, references) in enumerate(rows, 1):
        if candidate and not references[0]:
            raise SeqlensError(f"Line {number} has a candidate but no reference.")
    rows = [row for row in rows if row[1][0]]
    return [candidate for candidate, _ in rows], [references for _, references in rows]


def box_values(candidates: str, references: Sequence[str]) -> dict[str, Any]:
    return dict.fromkeys(BOXES, "") | dict(zip(BOXES, (candidates, *references), strict=False))


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise SeqlensError(
            f"That is {count:,} {what}; this page takes {limit:,}. "
            "The command seqlens bleu scores whole files."
        )
