"""What the person at this browser may do."""

import os

import streamlit as st
from streamlit import config

from seqlens.serving import ALLOW_TRAINING, is_loopback

IS_OWNER = "_is_owner"  # in the session's state, once its browser has answered
LOCKED = "Training, uploads and deleting are off here." + (
    " If this server is yours, open the link with a key that it printed."
    * (os.environ.get(ALLOW_TRAINING) != "0")
)


def may_change() -> bool:
    """Whether this session is the owner's, for whom training, uploads and deleting are on."""
    decided = decided_for_all()
    return bool(st.session_state.get(IS_OWNER)) if decided is None else decided


def decided_for_all() -> bool | None:
    """Whether everybody is the owner, or nobody. None where that depends on the browser."""
    if (choice := os.environ.get(ALLOW_TRAINING)) in ("0", "1"):
        return choice == "1"
    if config.get_option("global.appTest"):  # no server: a script drives the pages
        return is_loopback(st.get_option("server.address"))
    return None
