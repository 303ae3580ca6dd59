"""`seqlens app`."""

import json
import os
import re
import runpy
import socket
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from seqlens.errors import SeqlensError
from seqlens.lecture import script
from seqlens.model.wrapped import python_files
from seqlens.ownership import is_shared, print_owner_link
from seqlens.serving import ALLOW_TRAINING, LAB_FILE, is_loopback
from seqlens.storage import app_folder

_EVERYWHERE = ("0.0.0.0", "::")
_FIRST_PORT, _PORTS_TRIED = 8501, 100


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
        typer.Option("--allow-training", help="Make every visitor an owner, with no key."),
    ] = False,
    no_training: Annotated[
        bool,
        typer.Option("--no-training", help="Let nobody train, upload or delete, not even you."),
    ] = False,
    allowed_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A name that a proxy or tunnel serves it under. Repeatable."
        ),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option("--model", "-m", metavar="py:FILE:NAME", help="A model of your own to open."),
    ] = None,
    lab: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="The exercises that the Lab page checks."),
    ] = None,
    lecture: Annotated[
        Path | None,
        typer.Option(
            file_okay=False,
            metavar="DIR",
            help="Your own text for Learn. A new or empty folder gets a copy of the shipped text.",
        ),
    ] = None,
) -> None:
    """Serve the app."""
    if allow_training and no_training:
        raise SeqlensError("Give --allow-training or --no-training, not both.")
    _name_code(model or [], lab)
    os.environ[script.LECTURE_FOLDER] = str(_checked_lecture(lecture)) if lecture else ""
    port = _free_port(host, port)
    flags = server_flags(host, port, allowed_host or ())
    if allow_training or no_training:
        os.environ[ALLOW_TRAINING] = str(int(allow_training))
    for address in _class_addresses(host):
        print(f"  Give the class: http://{_bracketed(address)}:{port}", flush=True)
    if not (allow_training or no_training) and is_shared(host, allowed_host or ["localhost"]):
        print_owner_link(_bracketed(_own_name(host)), port)
    # In this process, so that the start waits for no second interpreter.
    launcher = runpy.run_path(str(app_folder() / "ui" / "server" / "launcher.py"))
    launcher["serve"](flags)


def _name_code(models: Sequence[str], lab: Path | None) -> None:
    """The pages run no file but these."""
    for name in models:
        if not python_files.is_python(name):
            raise SeqlensError(
                f"-m takes py:FILE:NAME here. Choose {name} on the pages themselves."
            )
        if not (file := python_files.parse(name)[0]).is_file():
            raise SeqlensError(f"There is no file {file}.")
    os.environ[python_files.OFFERED] = json.dumps(list(dict.fromkeys(models)))
    os.environ[LAB_FILE] = str(lab.resolve()) if lab else ""


def _checked_lecture(folder: Path) -> Path:
    if not (folder.is_dir() and any(folder.iterdir())):
        script.copy_script(folder)
        print(f"  The lecture's text is now in {folder}. Edit it, and reload Learn.", flush=True)
    for lang in script.LANGUAGES:
        script.read_script(lang, folder)
    return folder.resolve()


def server_flags(host: str, port: int | None, allowed_hosts: Sequence[str] = ()) -> list[str]:
    """What differs from .streamlit/config.toml beside app.py."""
    public = [_host_name(name) for name in allowed_hosts]
    own = _own_name(host)
    # On a shared address, students reach it by any name unless some are given.
    is_limited = public or is_loopback(host)
    known = [own, "127.0.0.1", "localhost", *_class_addresses(host), *public]
    return [
        f"--server.address={host}",
        *([f"--server.port={port}"] if port else []),
        f"--browser.serverAddress={_bracketed(own)}",
        *(f"--server.allowedHosts={name}" for name in dict.fromkeys(known if is_limited else "*")),
        *(f"--server.corsAllowedOrigins=https://{_bracketed(name)}" for name in public),
    ]


def _own_name(host: str) -> str:
    return "localhost" if host in _EVERYWHERE else host


def _host_name(given: str) -> str:
    """A name, also if it was copied from the address bar with a scheme, a port or a path."""
    with suppress(ValueError):
        name = urlsplit(given if "//" in given else f"//{given}").hostname
        if name and re.fullmatch(r"(\*\.)?[\w.:-]+", name):
            return name
    raise SeqlensError(f"{given!r} is no host name. Give one such as nlp.example.edu.")


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _class_addresses(host: str) -> list[str]:
    """This machine's addresses that others can reach, found without sending anything."""
    if host not in _EVERYWHERE:
        return [] if is_loopback(host) else [host]
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = (a for name, each in psutil.net_if_addrs().items() if name in up for a in each)
    addresses = (a.address for a in found if a.family == socket.AF_INET)
    return [a for a in addresses if not is_loopback(a) and not a.startswith("169.254.")]


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    first = wanted or int(os.environ.get("STREAMLIT_SERVER_PORT", _FIRST_PORT))
    for port in range(first, first + (1 if wanted else _PORTS_TRIED)):
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            reason = str(error.strerror).partition(" (while")[0]
        else:
            return port
    raise SeqlensError(f"Cannot listen on {host}, port {first}: {reason}.")
