"""Tables in HTML, which wrap and colour their text. Everything that goes into one is escaped."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, wraps
from html import escape
from pathlib import Path
from typing import ParamSpec

import streamlit as st

from seqlens.errors import SeqlensError
from seqlens.figures.study.series import Series
from seqlens.search.trace import Trace
from ui.study.sentence import MEANINGS
from ui.widgets.messages import show_error

P = ParamSpec("P")


class Markup(str):
    """Text that is HTML already. Any other is escaped."""


def element(
    tag: str, *children: str, kind: str = "", style: str = "", part: bool = False
) -> Markup:
    """An HTML element of the class `kind`. A presented page may break before a `part`."""
    inside = "".join(child if isinstance(child, Markup) else escape(child) for child in children)
    attributes = {"class": kind, "style": style}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value)
    return Markup(f"<{tag}{written}{' data-part' * part}>{inside}</{tag}>")


def labelled(series: Series) -> Markup:
    """A setting's name, after a sample of its line."""
    line = f"border-top: 4px {'solid' if series.dash == 'solid' else 'dotted'} {series.colour}"
    return element("b", element("i", kind="swatch", style=line), series.label, kind="setting")


def output(trace: Trace) -> Markup:
    text = trace.text or "(nothing)"
    written = element("span", text, " … cut off" * (not trace.best.finished), kind="output")
    meaning = element("small", f" “{MEANINGS[text]}”") if text in MEANINGS else ""
    return element("span", written, meaning)


def table(
    header: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "", *, whole: bool = False
) -> Markup:
    """An HTML table. A presented page may break between its rows, unless it must stay `whole`."""

    def row(tag: str, cells: Sequence[str]) -> Markup:
        return element(
            "tr", *(element(tag, cell) for cell in cells), part=tag == "td" and not whole
        )

    body = element("tbody", *(row("td", cells) for cells in rows))
    return element("table", element("thead", row("th", header)), body, kind=kind)


def show_markup(*children: str) -> None:
    st.html(f"<style>{_style()}</style>{element('div', *children, kind='study')}")


def section(show: Callable[P, None]) -> Callable[P, None]:
    """A part of a page that reruns alone, and whose errors leave the other parts standing."""

    @wraps(show)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            show(*args, **kwargs)
        except SeqlensError as error:
            show_error(error)

    return st.fragment(guarded)


@cache
def _style() -> str:
    return Path(__file__).with_name("style.css").read_text("utf-8")
