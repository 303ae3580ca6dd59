"""How a browser proves that it is the owner's: with the key, or on a laptop by being there.

No header proves it. Behind a proxy or a tunnel, any request can look like a local browser's.
"""

import os
import re
import secrets
import stat
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

from seqlens.serving import is_loopback
from seqlens.storage import home

REMOTE_START = ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY", "JUPYTERHUB_USER")  # in the environment
_KEY_BYTES = 24
_lock = threading.Lock()  # two first visits must not make two keys


def is_shared(address: str | None, allowed_hosts: Iterable[str]) -> bool:
    """Whether others than a laptop's user may reach a server, or log in to its machine."""
    names = list(allowed_hosts) or ["*"]  # without a list, Streamlit answers under every name
    return any(map(os.environ.get, REMOTE_START)) or not all(map(is_loopback, [address, *names]))


def owner_key() -> str:
    """The key of this process, which is kept in a file for the next."""
    with _lock:
        return _stored_key(home() / "owner.key")


@cache
def print_owner_link(host: str, port: int) -> None:
    """Print the owner's link, once. A browser sends nothing after a #, so no proxy logs it."""
    print(f"  Your own link, not to be shared: http://{host}:{port}/#key={owner_key()}")
    print("  Under another address of this server, add the same #key=... to its end.", flush=True)


@cache
def _stored_key(path: Path) -> str:
    """The key in a file. One that is missing, damaged or readable by others is replaced."""
    with suppress(OSError, ValueError):
        is_secret = os.name == "nt" or not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
        key = path.read_text("ascii").strip()
        if is_secret and re.fullmatch(rf"[0-9a-f]{{{2 * _KEY_BYTES}}}", key):
            return key
    key = secrets.token_hex(_KEY_BYTES)
    with suppress(OSError):  # in a read-only home, the key lasts as long as the server
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(f"{key}\n")
    return key


class LocalKeyServer(ThreadingTCPServer):
    """Hands a key to the app's page in a browser on this machine.

    It listens on a loopback port of its own, which a proxy or tunnel to the app does not carry.
    """

    daemon_threads = True

    def __init__(self, app_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _KeyRequest)
        self.key = secrets.token_hex(_KEY_BYTES)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"
        port = f":{app_port}" * (app_port != 80)
        self.origins = {f"http://{host}{port}" for host in ("localhost", "127.0.0.1", "[::1]")}
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _KeyRequest(BaseHTTPRequestHandler):
    server: LocalKeyServer

    def do_GET(self) -> None:
        if self.headers["Origin"] not in self.server.origins:
            self.send_error(HTTPStatus.FORBIDDEN)
            return
        self.send_response(HTTPStatus.OK)
        self.send_header("Access-Control-Allow-Origin", self.headers["Origin"])
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(self.server.key.encode())

    def log_message(self, *_: object) -> None:
        """Log nothing, as the terminal is the app's."""
