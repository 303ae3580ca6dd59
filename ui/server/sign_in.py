"""Finding out, once for each session, whether its browser is the owner's."""

import secrets
import threading
from functools import cache
from typing import Any

import streamlit as st

from seqlens.ownership import LocalKeyServer, is_shared, owner_key, print_owner_link
from ui.server.permissions import IS_OWNER, decided_for_all
from ui.widgets.components import show_view

_start_local_server = cache(LocalKeyServer)
_lock = threading.Lock()


def sign_in() -> bool:
    """Whether it is known whose session this is. If not, the browser is asked for its keys."""
    if decided_for_all() is not None or IS_OWNER in st.session_state:
        return True
    if not (origin := st.context.headers.get("Origin")):  # no browser
        _admit(is_owner=False)
        return True
    local = _local_server()
    url = local.url if local and origin in local.origins else None
    show_view("owner_keys", {"localUrl": url}, "owner-keys", keys=_check_keys)
    return False


def _check_keys(answer: dict[str, Any]) -> None:
    local = _local_server()
    right = [owner_key(), *([local.key] if local else [])]
    held = [str(key).encode() for key in answer["keys"]]
    is_owner = any(secrets.compare_digest(key.encode(), one) for key in right for one in held)
    _admit(is_owner=is_owner)
    if answer["isLinked"] and not is_owner:
        st.toast("The key in that link is not this server's. You are a visitor.", duration="long")


def _admit(*, is_owner: bool) -> None:
    st.session_state[IS_OWNER] = is_owner
    if not is_owner:  # it may be the owner, who has yet to see her link
        print_owner_link(st.get_option("browser.serverAddress"), st.get_option("server.port"))


def _local_server() -> LocalKeyServer | None:
    if is_shared(st.get_option("server.address"), st.get_option("server.allowedHosts")):
        return None
    with _lock:
        return _start_local_server(st.get_option("server.port"))
