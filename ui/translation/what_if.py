"""The user's what-if: a typed prefix, another candidate, or attention moved elsewhere."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.text.subwords import join_tokens
from ui.messages import show_error, show_note
from ui.models import get_trace

_PARAMETER = "whatif"  # in the URL, as "<subject>-<prefix ids>-<source positions>"
_ENCODED = re.compile(r"(\w+)-([0-9.]{0,2000})-([0-9.]{0,2000})")
_LAST_SUBJECT = "_what_if_subject"


@dataclass(frozen=True)
class WhatIf:
    """A what-if belongs to one sentence and one model, and lapses when either changes."""

    translator: Translator
    sentence: str

    @property
    def _subject(self) -> str:
        subject = f"{self.translator.name} {self.translator.read(self.sentence)}"
        return f"{zlib.crc32(subject.encode()):x}"

    def prefix_box(self) -> str:
        if st.session_state.get(_LAST_SUBJECT, self._subject) != self._subject:
            st.session_state["prefix"] = ""
            if not st.query_params.get(_PARAMETER, "").startswith(self._subject):  # a link's stays
                _forget_clicks()
        st.session_state[_LAST_SUBJECT] = self._subject
        return st.text_input(
            "What if the translation began with",
            key="prefix",
            bind="query-params",
            on_change=_forget_clicks,
            placeholder="What if it began with…",
            label_visibility="collapsed",
            width=230,
        )

    def apply(self, original: Trace, prefix: str, settings: SearchSettings) -> Trace:
        """The trace under the what-if, with a note of what changed; else `original`."""
        try:
            steering = self._steering(prefix)
            if steering is None:
                return original
            steered = get_trace(self.translator, self.sentence, settings, steering)
        except SeqlensError as error:
            show_error(str(error))
            return original
        _show_outcome(steered, original)
        return steered

    def _steering(self, prefix: str) -> Steering | None:
        clicked = _ENCODED.fullmatch(st.query_params.get(_PARAMETER, ""))
        if clicked and clicked[1] == self._subject:
            return Steering(prefix=_numbers(clicked[2]), look_at=_numbers(clicked[3]))
        ids = self.translator.prefix_ids(self.translator.read_prefix(prefix))
        return Steering(prefix=ids) if ids else None

    def steer(self, trace: Trace, click: Mapping[str, Any]) -> None:
        """Keep `trace` up to the clicked step; then take the clicked token, or look where told."""
        prefix = [*trace.best.ids[: click["step"]], *([click["token"]] if "token" in click else [])]
        steering = Steering(prefix=tuple(prefix), look_at=click.get("positions", ()))
        st.session_state["prefix"] = ""
        st.query_params.update(self.query(steering))

    def query(self, steering: Steering) -> dict[str, str]:
        """`steering`, as the URL holds it."""
        parts = (".".join(map(str, numbers)) for numbers in (steering.prefix, steering.look_at))
        return {_PARAMETER: "-".join([self._subject, *parts])}


def _show_outcome(steered: Trace, original: Trace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        show_note(f"{_change(steered)} {_comparison(steered, original)}")
        st.button("Undo", on_click=_undo, icon=":material/undo:")


def _change(trace: Trace) -> str:
    prefix, positions = trace.steering.prefix, trace.steering.look_at
    if positions:
        word = join_tokens([trace.source_tokens[i] for i in positions]) or "</s>"
        return f"Step {len(prefix) + 1} was made to look only at “{word}”."
    return f"It was made to begin with “{join_tokens(trace.best.tokens[: len(prefix)])}”."


def _comparison(steered: Trace, original: Trace) -> str:
    scores = f"log-probability {original.best.logprob:.2f}, against {steered.best.logprob:.2f} now"
    if steered.text == original.text:
        return f"The translation stays the same ({scores})."
    return f"Left alone, it writes “{original.text}” ({scores})."


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split(".") if part)


def _forget_clicks() -> None:
    st.query_params.pop(_PARAMETER, None)


def _undo() -> None:
    _forget_clicks()
    st.session_state["prefix"] = ""
