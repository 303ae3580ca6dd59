"""View state: one typed record for each page, which the URL holds and the widgets show."""

from ui.state.record import BelongsTo, ViewState, also_named
from ui.state.session import bound, current, edit, offered, query_of

__all__ = [
    "BelongsTo",
    "ViewState",
    "also_named",
    "bound",
    "current",
    "edit",
    "offered",
    "query_of",
]
