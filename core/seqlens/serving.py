"""What the commands and the app agree on about the process that they run in."""

import ipaddress

# Set to 1 to allow training for visitors too, or to 0 for nobody
ALLOW_TRAINING = "SEQLENS_ALLOW_TRAINING"
LAB_FILE = "SEQLENS_LAB_FILE"  # the exercises that the Lab page checks


def is_loopback(host: str | None) -> bool:
    """Whether only this machine can reach a server that listens on `host`."""
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"
