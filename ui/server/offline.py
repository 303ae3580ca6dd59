"""Keeping Streamlit from reaching out to the network."""

from streamlit import net_util


def forbid_address_lookup() -> None:
    """Streamlit would ask an outside service for this machine's address, to compare it with the
    origin of a foreign page's WebSocket. No setting turns that off.
    """
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
