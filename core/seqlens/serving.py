"""What the commands and the app agree on about the process that they run in."""

import gc
import ipaddress
from collections.abc import Mapping
from urllib.parse import urlsplit

ALLOW_TRAINING = (
    "SEQLENS_ALLOW_TRAINING"  # set to 1 to allow it for visitors too, or to 0 for nobody
)
_FORWARDING = ("forwarded", "via", "x-forwarded-", "x-real-ip", "x-original-", "cf-", "tailscale-")


def is_loopback(host: str | None) -> bool:
    """Whether only this machine can reach a server that listens on `host`."""
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def is_own_request(headers: Mapping[str, str], peer: str | None) -> bool:
    """Whether a request comes straight from a browser on this machine. Any other is a visitor's.

    `peer` is the address that it came from, or None for this machine's.
    """
    given = {name.lower(): value for name, value in headers.items()}
    if any(name.startswith(_FORWARDING) for name in given):
        return False
    host = f"//{given.get('host', '')}"
    try:
        names = [urlsplit(address).hostname for address in (host, given.get("origin", host))]
    except ValueError:
        return False
    return all(map(is_loopback, [*names, peer or "localhost"]))


def collect_garbage_less_often() -> None:
    """Slow the garbage collector, which at its usual pace takes a third of torch's loading."""
    gc.set_threshold(50_000, 10, 10)
