"""View state: one typed record for each page, which the URL holds and the widgets show."""

from ui.state.record import BelongsTo, ViewState
from ui.state.session import bound, current, edit, offered, query_of

__all__ = [
    "BelongsTo",
    "ViewState",
    "bound",
    "current",
    "edit",
    "offered",
    "query_of",
]
