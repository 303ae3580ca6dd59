"""What the visitors of this server may do."""

import os

import streamlit as st

from seqlens.serving import ALLOW_TRAINING, is_loopback

LOCKED = (
    "This server is open to other computers, so training, uploads and deleting are off. "
    "Whoever runs it can turn them on with `seqlens app --allow-training`."
)


def may_change() -> bool:
    """Whether training, uploads, downloads and deleting are on."""
    return is_loopback(st.get_option("server.address")) or os.environ.get(ALLOW_TRAINING) == "1"
