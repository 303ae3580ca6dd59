"""`seqlens app`."""

import os
import runpy
import socket
from typing import Annotated

import typer

from seqlens.errors import SeqlensError
from seqlens.serving import ALLOW_TRAINING, is_loopback
from seqlens.storage import app_folder


def app(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, show_default="8501, or the next one that is free"),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 serves a class.")
    ] = "127.0.0.1",
    allow_training: Annotated[
        bool,
        typer.Option(
            "--allow-training", help="On a shared address, let visitors train, upload and delete."
        ),
    ] = False,
) -> None:
    """Serve the app."""
    _check_address(host, port)
    if allow_training:
        os.environ[ALLOW_TRAINING] = "1"
    # In this process, so that the start waits for no second interpreter.
    launcher = runpy.run_path(str(app_folder() / "ui" / "launcher.py"))
    launcher["serve"](server_flags(host, port))


def server_flags(host: str, port: int | None) -> list[str]:
    """What differs from .streamlit/config.toml beside app.py."""
    flags = [f"--server.address={host}", *([f"--server.port={port}"] if port else [])]
    if not is_loopback(host):
        # Students reach it by any name. With a browser address, Streamlit does not ask an
        # outside service for the machine's public one.
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        return [*flags, "--server.allowedHosts=*", f"--browser.serverAddress={name}"]
    names = dict.fromkeys([f"[{host}]" if ":" in host else host, "127.0.0.1", "localhost"])
    return [*flags, *(f"--server.allowedHosts={name}" for name in names)]


def _check_address(host: str, port: int | None) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise SeqlensError(f"Cannot listen on {host}, port {port or 8501}: {reason}.") from None
