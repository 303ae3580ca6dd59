"""The owner's key, and which servers ask for it."""

import os
import subprocess
import sys
from http.client import HTTPConnection

import pytest

from seqlens.ownership import REMOTE_START, LocalKeyServer, is_shared

OWN_NAMES = ["localhost", "127.0.0.1", "::1"]


@pytest.fixture(autouse=True)
def on_a_laptop(monkeypatch):
    for name in REMOTE_START:
        monkeypatch.delenv(name, raising=False)


def key_of_a_new_server():
    script = "from seqlens.ownership import owner_key; print(owner_key())"
    return subprocess.check_output([sys.executable, "-c", script], text=True).strip()


@pytest.mark.parametrize(
    ("address", "names", "shared"),
    [
        ("127.0.0.1", OWN_NAMES, False),
        ("::1", OWN_NAMES, False),
        ("0.0.0.0", OWN_NAMES, True),
        (None, OWN_NAMES, True),
        ("127.0.0.1", [*OWN_NAMES, "class.test"], True),
        ("127.0.0.1", ["*"], True),
        ("127.0.0.1", [], True),
    ],
)
def test_which_servers_are_shared(address, names, shared):
    assert is_shared(address, names) == shared


@pytest.mark.parametrize("variable", ["SSH_CONNECTION", "JUPYTERHUB_USER"])
def test_a_start_from_afar_is_shared_even_on_loopback(monkeypatch, variable):
    monkeypatch.setenv(variable, "set")
    assert is_shared("127.0.0.1", OWN_NAMES)


def test_the_key_outlasts_a_restart_until_its_file_is_lost(home):
    key = key_of_a_new_server()
    assert key_of_a_new_server() == key == (home / "owner.key").read_text().strip()
    (home / "owner.key").write_text("")
    assert key_of_a_new_server() not in ("", key)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_key_that_others_could_read_is_replaced(home):
    key = key_of_a_new_server()
    (home / "owner.key").chmod(0o644)
    assert key_of_a_new_server() != key
    assert (home / "owner.key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("headers", "is_given"),
    [
        ({"Origin": "http://localhost:8501"}, True),
        ({"Origin": "http://localhost:8502"}, False),
        ({"Origin": "http://other.test:8501"}, False),
        ({}, False),
    ],
)
def test_a_laptops_key_goes_only_to_the_apps_own_page(headers, is_given):
    with LocalKeyServer(8501) as server:
        connection = HTTPConnection(*server.server_address)
        connection.request("GET", "/", headers=headers)
        assert (server.key in connection.getresponse().read().decode()) == is_given
        server.shutdown()
