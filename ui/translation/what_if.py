"""The user's what-ifs: a typed beginning, other candidates, and attention moved elsewhere."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st

from seqlens.analysis.what_if import Change, stack
from seqlens.errors import SeqlensError
from seqlens.figures.beam.captions import number
from seqlens.search.settings import SearchSettings, Steering
from seqlens.search.trace import Trace
from seqlens.search.translator import Translator
from seqlens.text.subwords import END, join_tokens
from seqlens.text.words import piece_label
from ui.server.models import get_trace
from ui.state import bound, current, edit
from ui.translation.state import MAX_WHAT_IFS, WhatIfState
from ui.widgets.messages import literal, show_error, show_note

_NONE = {"prefix": "", "exact": False, "whatif": ()}


def code_of(change: Change) -> str:
    """A change as the URL holds it, with its step counted from 1."""
    if change.token is None:
        return f"look-{change.step + 1}-{'.'.join(map(str, change.positions))}"
    return f"write-{change.step + 1}-{change.token}"


def prefix_box() -> None:
    st.text_input(
        "What if the translation began with",
        placeholder="What if it began with…",
        label_visibility="collapsed",
        width=230,
        **bound("prefix"),
    )
    st.checkbox(
        "Use exactly this translation",
        help="The model may add nothing, so you see its attention and doubts for your own words.",
        **bound("exact"),
    )


def steer(click: Mapping[str, Any]) -> None:
    """A callback: add the what-if that was clicked. It replaces one of its kind at its step."""
    new = Change(click["step"], click.get("token"), tuple(click.get("positions", ())))
    codes = current(WhatIfState).whatif
    kept = [code for code in codes if _change(code).slot != new.slot]
    if len(kept) < MAX_WHAT_IFS:
        edit(whatif=(*kept, code_of(new)))


@dataclass(frozen=True)
class WhatIf:
    """The page's what-ifs, applied to one search."""

    translator: Translator
    sentence: str
    settings: SearchSettings

    def apply(self) -> Trace:
        """List the what-ifs, each with its undo, and return the trace that they give."""
        view, original = current(WhatIfState), self._search(Steering())
        changes = {code: _change(code) for code in view.whatif}
        try:
            start = self._start(view, original)
            trace, idle = stack(self._search, start, changes.values())
        except SeqlensError as error:
            with st.container(horizontal=True, vertical_alignment="center"):
                show_error(error)
                st.button("Undo all", on_click=edit, kwargs=_NONE, icon=":material/undo:")
            return original
        if start != Steering() or changes:
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                self._list(view, start, changes, idle, trace)
                show_note(_comparison(trace, original))
        return trace

    def chosen_steps(self, trace: Trace) -> set[int]:
        """The steps whose token the user typed or clicked."""
        view = current(WhatIfState)
        changes = map(_change, view.whatif)
        chosen = {change.step: change.token for change in changes if change.token is not None}
        with suppress(SeqlensError):  # `apply` has shown it
            chosen = dict(enumerate(self._start(view, self._search(Steering())).prefix)) | chosen
        return {t for t, i in enumerate(trace.steering.prefix) if chosen.get(t) == i}

    def opening_step(self, trace: Trace) -> int:
        """The step that the newest what-if changed."""
        codes, steering = current(WhatIfState).whatif, trace.steering
        newest = _change(codes[-1]) if codes else None
        step = newest.step if newest else max(len(steering.prefix) - 1, *steering.looks, 0)
        return min(step, len(trace.best.ids) - 1)

    def _search(self, steering: Steering) -> Trace:
        wanted = None if steering == Steering() else steering
        return get_trace(self.translator, self.sentence, self.settings, wanted)

    def _start(self, view: WhatIfState, original: Trace) -> Steering:
        """The typed beginning."""
        translator = self.translator
        if view.exact and view.prefix.strip():
            read = translator.read_translation(view.prefix, like=original.text)
            return Steering(prefix=(*translator.prefix_ids(read), translator.model.target.end_id))
        return Steering(prefix=translator.prefix_ids(translator.read_prefix(view.prefix)))

    def _list(
        self,
        view: WhatIfState,
        start: Steering,
        changes: dict[str, Change],
        idle: list[Change],
        trace: Trace,
    ) -> None:
        st.markdown("**What if**", width="content")
        if start != Steering():
            undone = _NONE | {"whatif": view.whatif}
            _undo_button("start", self._describe_start(start, trace), undone)
        for code, change in sorted(changes.items(), key=lambda item: item[1].slot):
            others = tuple(other for other in view.whatif if other != code)
            ended = " (it ends before then)" * (change in idle)
            _undo_button(code, self._describe(change, trace) + ended, {"whatif": others})
        if len(changes) + (start != Steering()) > 1:
            st.button("Undo all", on_click=edit, kwargs=_NONE, size="small", type="tertiary")
        if len(view.whatif) == MAX_WHAT_IFS:
            st.caption(f"{MAX_WHAT_IFS} is the limit: undo one to add another.")

    def _describe_start(self, start: Steering, trace: Trace) -> str:
        target = self.translator.model.target
        verb = "is exactly" if target.end_id in start.prefix else "begins with"
        is_cut = trace.best.ids[: len(start.prefix)] != start.prefix
        limit = ", as far as the next what-if and the step limit allow" * is_cut
        return f"it {verb} “{target.decode(start.prefix)}”{limit}"

    def _describe(self, change: Change, trace: Trace) -> str:
        if change.token is None:
            tokens = [t for i, t in enumerate(trace.source_tokens) if i in change.positions]
            return f"step {change.step + 1} looks only at “{join_tokens(tokens) or END}”"
        pieces = self.translator.model.target.pieces[change.token : change.token + 1]
        return f"step {change.step + 1} writes “{''.join(map(piece_label, pieces))}”"


def _undo_button(key: str, label: str, changes: Mapping[str, Any]) -> None:
    st.button(
        literal(label),
        key=f"undo-{key}",
        on_click=edit,
        kwargs=dict(changes),
        icon=":material/close:",
        icon_position="right",
        help="Undo this",
        size="small",
    )


def _comparison(steered: Trace, original: Trace) -> str:
    before, after = (number(trace.best.logprob) for trace in (original, steered))
    scores = f"log-probability {before}, against {after} now"
    if steered.text == original.text:
        return f"The translation stays the same ({scores})."
    return f"Left alone, it writes “{original.text}” ({scores})."


def _change(code: str) -> Change:
    kind, step, rest = code.split("-")
    if kind == "look":
        return Change(max(0, int(step) - 1), None, _numbers(rest))
    return Change(max(0, int(step) - 1), int(rest))


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split(".") if part)
