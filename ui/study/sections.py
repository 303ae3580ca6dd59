"""A study page's sections, of which one is shown at a time."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import streamlit as st

from ui.state import bound, current, edit
from ui.state.session import is_first_view, pin
from ui.study.state import StudyState
from ui.widgets.presenting import beside


class Section(NamedTuple):
    label: str
    fields: Sequence[str] = ()  # a link that sets one of these is about this section


def section_picker(sections: Mapping[str, Section]) -> str:
    if _open_section(sections) != next(iter(sections)):
        pin(section=_open_section(sections))
    chosen = st.segmented_control(
        "Section",
        list(sections),
        required=True,
        format_func=lambda name: sections[name].label,
        label_visibility="collapsed",
        **bound("section", _open_section(sections)),
    )
    return str(chosen)


def section_stepper(sections: Mapping[str, Section]) -> Callable[[int], None]:
    return lambda move: edit(section=beside(list(sections), _open_section(sections), move))


def _open_section(sections: Mapping[str, Section]) -> str:
    given = current(StudyState).model_dump(exclude_defaults=True)
    about = (name for name, section in sections.items() if given.keys() & set(section.fields))
    linked = next(about, None) if is_first_view() else None
    return str(given.get("section") or linked or next(iter(sections)))
