"""Who may train: on this machine, and behind a real proxy. Everything listens on loopback."""

import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.driving import free_port, running_app, wait_for_port
from seqlens.cli.app import server_flags
from seqlens.serving import is_own_request
from tests.browser.conftest import lacking

APP = (sys.executable, "-m", "seqlens", "app")
# The location block is the manual's.
NGINX = """daemon off; pid {folder}/pid; error_log stderr; events {{}}
http {{ access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{ listen 127.0.0.1:{port};
    location /lab/ {{
      proxy_pass {url}/;
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection "upgrade";
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-For $remote_addr;
    }}
}} }}"""
MOCKED_LOOKUP = """import sys
from pathlib import Path
from streamlit import net_util
net_util._make_blocking_http_get = lambda *a, **k: Path({mark!r}).touch()
net_util.get_internal_ip = lambda: None
from seqlens.cli import main
main()"""


@contextmanager
def behind_nginx(app, folder):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or lacking("no nginx")
    port = free_port()
    (folder / "conf").write_text(NGINX.format(folder=folder, port=port, url=app.url))
    with subprocess.Popen([nginx, "-e", "stderr", "-c", folder / "conf"]) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}/lab"
        finally:
            process.terminate()


def socket_opens(app, host, origin):
    port = int(app.url.rpartition(":")[2])
    with socket.create_connection(("127.0.0.1", port)) as direct:
        try:
            connect(f"ws://{host}/_stcore/stream", sock=direct, origin=origin).close()
        except InvalidStatus:
            return False
    return True


def test_the_owner_may_train_and_a_visitor_through_nginx_may_not(app, page, tmp_path):
    start = page.get_by_role("button", name="Start", exact=False).last
    page.goto(app.link("train"))
    expect(start).to_be_enabled()
    with behind_nginx(app, tmp_path) as url:
        page.goto(f"{url}/train")
        expect(page.get_by_text("Training, uploads and deleting are off")).to_be_visible()
        expect(start).to_be_disabled()
        page.goto(f"{url}/evaluate?on=Samples")
        page.get_by_role("button", name="Open in Translate").first.click()
        expect(page.locator(".translation")).to_be_visible()
        assert page.url.startswith(f"{url}/?text=")


def test_allowed_hosts_no_training_and_no_lookup(page, tmp_path):
    command = (sys.executable, "-c", MOCKED_LOOKUP.format(mark=str(tmp_path / "asked")), "app")
    flags = "--allowed-host", "https://class.test/lab", "--no-training"
    with running_app(tmp_path, *flags, command=command) as app:
        assert socket_opens(app, "class.test", "https://class.test")
        assert not socket_opens(app, "other.test", "https://other.test")
        assert not socket_opens(app, "localhost", "https://other.test")
        assert not (tmp_path / "asked").exists()
        page.goto(app.link("train"))
        expect(page.get_by_text("Training, uploads and deleting are off")).to_be_visible()


@pytest.mark.parametrize(
    ("headers", "peer", "is_own"),
    [
        ({"Host": "localhost:8501", "Origin": "http://localhost:8501"}, None, True),
        ({"Host": "[::1]:8501"}, "::1", True),
        ({"Host": "localhost:8501"}, "192.0.2.7", False),
        ({"Host": "class.test"}, None, False),
        ({"Host": "127.0.0.1:8501", "Origin": "https://class.test"}, None, False),
        ({"Host": "localhost", "X-Forwarded-Proto": "https"}, None, False),
        ({"Host": "localhost", "Forwarded": "for=192.0.2.7"}, None, False),
        ({"Host": "[oops"}, None, False),
        ({}, None, False),
    ],
)
def test_whose_request_it_is(headers, peer, is_own):
    assert is_own_request(headers, peer) == is_own


def test_an_ipv6_address_is_bracketed_for_the_browser_and_bare_for_the_host_check():
    flags = {"--browser.serverAddress=[::1]", "--server.allowedHosts=::1"}
    assert flags <= set(server_flags("::1", None))
