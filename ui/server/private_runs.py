"""Keeping the owner's private runs from visitors."""

from pathlib import Path

from streamlit.runtime.scriptrunner import get_script_run_ctx

from seqlens.model import registry
from seqlens.runs.library import list_library
from seqlens.runs.privacy import is_open_to_visitors
from seqlens.runs.run import Run
from ui.server.permissions import may_change


def hide_private_models() -> None:
    """Filter the registry itself, so that no page can forget to."""
    registry.is_listed = _is_visible


def visible_runs() -> list[Run]:
    return [run for run in list_library() if _is_visible(run.folder)]


def _is_visible(folder: Path) -> bool:
    # A thread without a session serves nobody itself: it works on what a page has looked up.
    is_visitor = get_script_run_ctx(suppress_warning=True) and not may_change()
    return not is_visitor or is_open_to_visitors(Run(folder))
