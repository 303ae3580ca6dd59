"""What the person at this browser may do."""

import os

import streamlit as st

from seqlens.serving import ALLOW_TRAINING, is_loopback, is_own_request

LOCKED = "Training, uploads and deleting are off here. Whoever runs this server can turn them on."


def may_change() -> bool:
    """Whether training, uploads, downloads and deleting are on, decided for each request."""
    if (choice := os.environ.get(ALLOW_TRAINING)) in ("0", "1"):
        return choice == "1"
    if not st.context.headers:  # no request: a script that drives the pages
        return is_loopback(st.get_option("server.address"))
    return is_own_request(st.context.headers, st.context.ip_address)
