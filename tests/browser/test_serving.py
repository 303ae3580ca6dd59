"""Who may train: on this machine, and behind a real proxy. Everything listens on loopback."""

import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from seqlens.cli.app import server_flags
from tests.browser.conftest import lacking
from tests.browser.driving import free_port, go_to, new_context, running_app, settle, wait_for_port

LOCKED = "Training, uploads and deleting are off"
# `seqlens app`, with what it prints in a file.
LOGGED = "import sys; sys.stdout = open({!r}, 'w'); from seqlens.cli import main; main()"
# The location block is the manual's. It sets no header but the two that a WebSocket needs.
NGINX = """daemon off; pid {folder}/pid; error_log stderr; events {{}}
http {{ access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
  fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{ listen 127.0.0.1:{port};
    location /lab/ {{
      proxy_pass {url}/;
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection "upgrade";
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


def train_page_without_a_browser(url, origin):
    """What a program is sent for the Train page."""
    request, received = BackMsg(), []
    request.rerun_script.page_name = "train"
    with connect(f"ws{url[4:]}/_stcore/stream", origin=origin, max_size=None, proxy=None) as stream:
        stream.send(request.SerializeToString())
        while not (received and received[-1].HasField("script_finished")):
            received.append(ForwardMsg.FromString(stream.recv(timeout=300)))
    return "".join(map(str, received))


def is_owner(page, link=None):
    """Opens the Train page, unless it is open."""
    if link:
        page.goto(link)
    start = page.locator(".st-key-tr_start button")
    expect(start).to_be_visible()
    return start.is_enabled()


def test_a_laptops_browser_is_the_owner_without_a_key(app, any_page):
    assert is_owner(any_page, app.link("train"))
    assert any_page.evaluate("localStorage.getItem('seqlens-keys')") is None


def test_a_laptop_answers_only_its_own_names(app):
    assert socket_opens(app, "localhost", "http://localhost")
    assert not socket_opens(app, "other.test", "http://other.test")


def test_nginx_in_front_of_a_laptop_makes_only_visitors(app, page, tmp_path):
    with behind_nginx(app, tmp_path) as url:
        assert not is_owner(page, f"{url}/train")
        assert LOCKED in train_page_without_a_browser(url, None)
        # These are the very headers of the owner's browser. They earn only the question for a key.
        asked = train_page_without_a_browser(url, app.url)
        assert "owner_keys" in asked
        assert "tr_start" not in asked
        page.goto(f"{url}/evaluate?on=Samples")
        page.get_by_role("button", name="Open in Translate").first.click()
        expect(page.locator(".translation")).to_be_visible()
        assert page.url.startswith(f"{url}/?text=")
        key = (app.home / "owner.key").read_text().strip()
        assert is_owner(page, f"{url}/train#key={key}")


def test_a_browser_at_the_far_end_of_a_tunnel_is_a_visitor(app, page):
    """It has the app at the same address, but no other port of the laptop."""
    page.route(lambda url: url.startswith("http") and app.url not in url, lambda r: r.abort())
    assert not is_owner(page, app.link("train"))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A server that was started over SSH, and the link that it printed."""
    home = tmp_path_factory.mktemp("shared")
    command = (sys.executable, "-c", LOGGED.format(str(home / "printed")), "app")
    with running_app(home, command=command, SSH_CONNECTION="127.0.0.1 1 127.0.0.1 22") as app:
        yield app, re.search(r"http\S+#key=\w+", (home / "printed").read_text())[0]


def test_the_printed_link_makes_a_browser_the_owner_for_good(shared, any_page):
    (app, link), page = shared, any_page
    key = link.rpartition("=")[2]
    assert not is_owner(page, app.link("train"))
    page.goto(link)
    settle(page)
    assert page.url == f"{app.url}/"
    go_to(page, "Train")
    assert is_owner(page)
    assert key not in page.url + page.content() + page.evaluate("document.cookie")
    page.reload()
    assert is_owner(page)
    assert is_owner(page.context.new_page(), app.link("train"))


def test_the_key_works_through_nginx_and_only_for_its_holder(shared, browser, page, tmp_path):
    app, link = shared
    fragment, sent = link[link.index("#") :], []
    page.on("request", lambda request: sent.append(str(request.all_headers())))
    with behind_nginx(app, tmp_path) as url:
        view = f"{url}/train?tr_task=dates"
        assert not is_owner(page, view)
        page.goto(view + fragment)  # into the address bar of the open page
        expect(page.locator(".st-key-tr_start button")).to_be_enabled()
        assert page.url == view
        assert not any(fragment[5:] in headers for headers in sent)
        with new_context(browser) as other:
            assert not is_owner(other.new_page(), page.url)
        assert LOCKED in train_page_without_a_browser(url, None)


def test_a_wrong_key_says_so_and_does_not_displace_the_right_one(shared, page):
    app, link = shared
    assert not is_owner(page, app.link("train") + "#key=é0")
    expect(page.get_by_text("The key in that link is not this server's")).to_be_visible()
    page.goto(link)
    settle(page)
    assert is_owner(page, app.link("train") + "#key=0")


def test_allowed_hosts_no_training_and_no_lookup(page, tmp_path):
    command = (sys.executable, "-c", MOCKED_LOOKUP.format(mark=str(tmp_path / "asked")), "app")
    flags = "--allowed-host", "https://class.test/lab", "--no-training"
    with running_app(tmp_path, *flags, command=command) as app:
        assert socket_opens(app, "class.test", "https://class.test")
        assert not socket_opens(app, "other.test", "https://other.test")
        assert not socket_opens(app, "localhost", "https://other.test")
        assert not (tmp_path / "asked").exists()
        page.goto(app.link("train"))
        expect(page.get_by_text(LOCKED)).to_be_visible()


def test_an_ipv6_address_is_bracketed_for_the_browser_and_bare_for_the_host_check():
    flags = {"--browser.serverAddress=[::1]", "--server.allowedHosts=::1"}
    assert flags <= set(server_flags("::1", None))
