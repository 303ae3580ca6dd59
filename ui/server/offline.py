"""Keeping Streamlit from reaching out to the network."""

from streamlit import net_util


def forbid_address_lookup() -> None:
    """Stop Streamlit from asking an outside service for this machine's address.

    It would compare that with the origin of a foreign page's WebSocket. No setting turns it off.
    """
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
