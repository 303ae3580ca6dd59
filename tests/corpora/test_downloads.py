import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from seqlens.cli.corpus_options import fetch_if_asked
from seqlens.corpora.catalogue import CATALOGUE
from seqlens.corpora.downloads import RemoteFile, download, locate
from seqlens.errors import SeqlensError

CONTENT = b"1\tone\t2\tun\n" * 20_000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.path == "/dropped" or self.server.requests == ["/once"]:
            return
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(
            {"/cut": CONTENT[:70_000], "/other": CONTENT.upper(), "/gone": b""}.get(
                self.path, CONTENT
            )
        )

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLENS_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("seqlens.corpora.downloads._PAUSES", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("SEQLENS_DATA", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def remote(server, path="/good"):
    url = f"http://127.0.0.1:{server.server_port}{path}"
    return RemoteFile("toy/pairs.tsv", url, hashlib.sha256(CONTENT).hexdigest(), "the makers' site")


def test_download_reports_progress_and_happens_once(server):
    file, reports = remote(server), []
    assert download(file, lambda *report: reports.append(report)).read_bytes() == CONTENT
    assert reports == sorted(reports)
    assert reports[0][0] < len(CONTENT)
    assert reports[-1] == (len(CONTENT), len(CONTENT))
    assert download(file) == locate(file) == file.destination
    assert server.requests == ["/good"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/gone", "404"),
        ("/cut", "connection broke"),
        ("/dropped", "no network"),
        ("/other", "checksum"),
    ],
)
def test_a_failure_leaves_nothing_and_says_where_to_put_the_file(server, path, cause):
    file = remote(server, path)
    with pytest.raises(SeqlensError, match=cause) as error:
        download(file)
    assert str(file.destination) in str(error.value)
    assert file.makers in str(error.value)
    assert not list(file.destination.parent.iterdir())


def test_a_damaged_copy_is_refused_then_replaced(server):
    file = remote(server)
    download(file).write_bytes(b"half")
    with pytest.raises(SeqlensError, match="checksum"):
        locate(file)
    assert download(file).read_bytes() == CONTENT


def test_the_data_folder_comes_first_and_is_never_written(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLENS_DATA", str(tmp_path))
    copy = tmp_path / "toy" / "pairs.tsv"
    copy.parent.mkdir()
    copy.write_bytes(CONTENT)
    assert download(remote(server)) == copy
    copy.write_bytes(b"other")
    with pytest.raises(SeqlensError, match="Remove it"):
        download(remote(server))
    assert not server.requests


def test_a_folder_that_cannot_be_made(server, tmp_path):
    (tmp_path / "home").write_text("in the way")
    with pytest.raises(SeqlensError, match="could not be saved"):
        download(remote(server))


def test_the_command_line_fetches_only_when_asked(server, monkeypatch, capsys):
    file = remote(server)
    monkeypatch.setitem(CATALOGUE, "toy", replace(CATALOGUE["tatoeba-en-ko"], files=(file,)))
    fetch_if_asked(["toy"], download=False)
    fetch_if_asked(["dates"], download=True)
    assert not server.requests
    fetch_if_asked(["toy"], download=True)
    assert locate(file).read_bytes() == CONTENT
    assert not capsys.readouterr().out


def test_a_passing_fault_is_tried_again_and_a_lasting_one_is_not(server):
    with pytest.raises(SeqlensError, match="404"):
        download(remote(server, "/gone"))
    assert server.requests == ["/gone"]
    server.requests.clear()
    assert download(remote(server, "/once")).read_bytes() == CONTENT


def test_a_failure_of_tls_is_named(server):
    plain = remote(server)
    with pytest.raises(SeqlensError, match="TLS"):
        download(replace(plain, url=plain.url.replace("http:", "https:")))
