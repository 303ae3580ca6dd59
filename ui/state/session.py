"""The one place where a page's record is read from the URL, edited, and written back.

The URL decides on arrival: a link, a reload, Back or Forward. From then on the session's copy
does, because the browser may send a second edit before it has heard of the first.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ui.server.permissions import may_change
from ui.state.departures import DEPARTURES
from ui.state.record import ViewState, as_query, instead
from ui.widgets.messages import show_note

V = TypeVar("V", bound=ViewState)

# These follow the user through the menu, to every page whose record has them.
SHARED = ("text", "model", "as_typed", "beam", "steps", "norm", "alpha", "present")
_SESSION = "_views"


@dataclass
class _Session:
    page: type[ViewState] = ViewState
    views: dict[type[ViewState], ViewState] = field(default_factory=dict)  # the last of each page
    shared: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # on what was substituted; an edit ends them
    notes_place: DeltaGenerator | None = None
    linked: ViewState | None = None
    visit: int = 0
    widget_keys: dict[str, str] = field(default_factory=dict)  # by field
    widget_values: dict[str, Any] = field(default_factory=dict)  # by key, also of replaced widgets
    renewals: int = 0
    used: set[str] = field(default_factory=set)  # the runs and models that pages have shown

    @property
    def view(self) -> ViewState:
        return self.views[self.page]

    def keep(self, view: ViewState) -> None:
        self.views[self.page] = view
        self.shared |= {name: value for name, value in view if name in SHARED}

    def widget_key(self, name: str, value: Any) -> str:
        """A field's widget key. It is new if the field changed, or the widget would undo that."""
        key = self.widget_keys.get(name, name)
        if self.widget_values.get(key, value) != value:
            self.renewals += 1
            key = f"{name}-{self.renewals}"
        self.widget_keys[name], self.widget_values[key] = key, value
        return key


def open_view(page: type[V]) -> V:
    """The record of the page that is being run. Notes on it go in the container that is open."""
    session, context = _session(), get_script_run_ctx()
    went_back = bool(context and context.is_history_navigation)
    if went_back or page is not session.page:
        session.page, session.visit = page, session.visit + 1
        _arrive(session, by_menu=not (went_back or st.query_params))
    session.notes_place = st.container(key="substitutions")
    with session.notes_place:
        for note in session.notes:
            show_note(note)
    return current(page)


def has_notes() -> bool:
    return bool(_session().notes)


def move_notes_here() -> None:
    """Put further notes in the container that is open: a fragment cannot clear another."""
    _session().notes_place = st.container()


def current(kind: type[V]) -> V:
    """The page's record, as the part of it that `kind` describes."""
    view = _session().view
    assert isinstance(view, kind), f"This page's record is no {kind.__name__}."
    return view


def shared(name: str) -> Any:
    """A setting that follows the user, even if this page lacks it. None if it was never set."""
    return _session().shared.get(name)


def edit(**changes: Any) -> None:
    """Change the record, and the URL with it. It suits a callback."""
    session = _session()
    before, fields = session.view, session.page.model_fields
    session.shared |= {name: value for name, value in changes.items() if name in SHARED}
    session.keep(before.edited(**{k: v for k, v in changes.items() if k in fields}))
    if session.view != before:
        session.notes = []
        _write(session.view)


def bound(
    name: str,
    default: Any = None,
    also: Callable[[Any], dict[str, Any]] | None = None,
) -> dict[str, Any]:
    """The arguments that make a widget show and edit the field `name`.

    The widget shows `default` while the field is None. `also` gives further changes for a value.
    """
    session = _session()
    value = getattr(session.view, name)
    value = default if value is None else list(value) if isinstance(value, tuple) else value
    key = session.widget_key(name, value)
    st.session_state[key] = value  # each time: a widget in a closed panel has not heard it yet

    def take() -> None:
        # A browser sends a widget's value until it hears that the widget is gone, and Streamlit
        # then takes that for a change. It would pin a default that the user never chose.
        if (chosen := st.session_state[key]) == session.widget_values[key]:
            return
        session.widget_values[key] = chosen
        chosen = tuple(chosen) if isinstance(chosen, list) else chosen
        edit(**(also(chosen) if also else {}) | {name: chosen})

    return {"key": key, "on_change": take}


def offered(name: str, options: Collection[Any], what: str = "") -> None:
    """Hold a field to options that are known only now, and say so if it had another value.

    `what` is the kind of thing that the options name, where such things come and go.
    """
    session = _session()
    if what:
        _follow_departures(session, name, options, what)
    missing, shown = _held_to(session, name, options)
    if missing:
        gone = f" The {what} may have been renamed or deleted." if what else ""
        substitute(session.page.refusal(name, missing, shown) + gone, **{name: shown})


def _follow_departures(session: _Session, name: str, options: Collection[Any], what: str) -> None:
    """Follow a run or model that was renamed while in use, or say that it has gone."""
    asked = _items(getattr(session.view, name))
    session.used |= {item for item in asked if item in options}
    for item in _held_to(session, name, options)[0]:
        # A visitor learns nothing of a name that she has only guessed.
        if item not in session.used and not (item in DEPARTURES and may_change()):
            continue
        how, successor = DEPARTURES.get(item, ("", None))
        is_followed = successor is not None and successor in options
        shown = _replaced(session, name, item, successor if is_followed else None)
        if is_followed:
            note = f"has been {how} “{successor}”"
        else:
            fate = f"has been {how}" if how and not successor else "is no longer available"
            note = f"{fate}, so the page {instead(shown)}"
        substitute(f"The {what} “{item}” {note}.", **{name: shown})
        _write(session.view)


def _held_to(session: _Session, name: str, options: Collection[Any]) -> tuple[tuple[Any, ...], Any]:
    """What a field names beyond `options`, and its value without that."""
    asked, default = getattr(session.view, name), session.page.model_fields[name].default
    if isinstance(asked, tuple):
        missing = tuple(item for item in asked if item not in options)
        return missing, tuple(item for item in asked if item in options)
    return () if asked in (None, default) or asked in options else (asked,), default


def _replaced(session: _Session, name: str, old: str, new: str | None) -> Any:
    """A field's value with `new` in place of `old`, or without `old`."""
    asked = getattr(session.view, name)
    if isinstance(asked, tuple):
        return tuple(dict.fromkeys(filter(None, (new if item == old else item for item in asked))))
    return new or session.page.model_fields[name].default


def _items(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def substitute(note: str, **values: Any) -> None:
    """Show `values` in place of those asked for. The URL stays, so a reload says the same."""
    session = _session()
    session.keep(session.view.model_copy(update=values))
    session.notes.append(note)
    context = get_script_run_ctx()
    if context and context.has_script_started:  # else a callback: `open_view` is yet to come
        with session.notes_place or st.container():
            show_note(note)


def pin(**values: Any) -> None:
    """Make a default that may change part of the view. Notes on the link stay."""
    session = _session()
    if session.notes:
        session.keep(session.view.model_copy(update=values))
    else:
        edit(**values)


def query_of(**fields: Any) -> dict[str, list[str]]:
    """The query of a link to a page. The link is the whole view: only presenting goes on."""
    return as_query({**fields, "present": _session().view.present or None})


def is_first_view() -> bool:
    """Whether the record is still as a link gave it."""
    return _session().view == _session().linked


def visit_number() -> int:
    """A count of the arrivals on pages, by which a script can tell one from a rerun."""
    return _session().visit


def _arrive(session: _Session, *, by_menu: bool) -> None:
    """Set the record from the URL or, by the menu, as it was left but for the shared settings."""
    if by_menu:
        fields = session.page.model_fields
        carried = {name: value for name, value in session.shared.items() if name in fields}
        view, session.notes = session.views.get(session.page, session.page()).edited(**carried), []
        if view.to_query():
            _write(view)
    else:
        query = {name: st.query_params.get_all(name) for name in st.query_params}
        view, session.notes = session.page.from_query(query)
        session.linked = view
    session.keep(view)


def _write(view: ViewState) -> None:
    st.query_params.from_dict(view.to_query())


def _session() -> _Session:
    session: _Session = st.session_state.setdefault(_SESSION, _Session())
    return session
