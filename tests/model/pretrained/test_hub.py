"""Downloading from a Hub of our own on loopback, and refusing what must not be run."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import seqlens
from seqlens.errors import SeqlensError
from seqlens.model.loaders import open_pretrained
from seqlens.model.pretrained import checks
from tests.outside import save_tiny

COMMIT = "a" * 40


@pytest.fixture
def folder(tmp_path):
    save_tiny("t5", tmp_path / "tiny")
    return tmp_path / "tiny"


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Serves `folder` as us/tiny. Gives the paths that were asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            listing = [{"rfilename": file.name} for file in folder.iterdir()]
            file = folder / self.path.rpartition("/")[2]
            body = json.dumps({"id": "us/tiny", "sha": COMMIT, "siblings": listing}).encode()
            body = file.read_bytes() if "/resolve/" in self.path and file.is_file() else body
            self.send_response(200 if "us/tiny" in self.path else 404)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield asked
        server.shutdown()


def test_a_download_shows_its_size_takes_no_code_and_then_needs_no_network(cli, hub, folder):
    for name in ("modeling.py", "pytorch_model.bin"):
        (folder / name).write_text("raise SystemExit")
    command = "translate", "the cat", "-m", "hf:us/tiny", "--max-steps", 3
    first = cli(*command)
    assert (first.returncode, "Downloading us/tiny: 0 MB" in first.stderr) == (0, True)
    assert not [path for path in hub if path.endswith((".py", ".bin"))]
    hub.clear()
    assert (cli(*command).stdout, hub) == (first.stdout, [])


def test_a_model_that_the_hub_lacks_is_named(cli, hub):
    assert "us/other cannot be downloaded" in cli("translate", "a", "-m", "hf:us/other").stderr


def test_a_page_never_starts_a_download():
    with pytest.raises(SeqlensError, match="no longer on this computer"):
        open_pretrained("hf:us/never-fetched")


def test_a_pickle_is_refused(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(SeqlensError, match="only as a pickle"):
        seqlens.load(f"hf:{folder}")


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_code_beside_the_weights_is_never_run(folder, tmp_path):
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    edit_config(folder, auto_map={"AutoConfig": "own.A", "AutoModelForSeq2SeqLM": "own.B"})
    assert seqlens.load(f"hf:{folder}").translate("the cat", 1, max_steps=2).best.ids
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"model_type": "gpt2"}, "of the kind gpt2"),
        ({"architectures": ["T5EncoderModel"]}, "writes no text"),
        ({"num_layers": 3}, "lacks some of its weights"),
    ],
)
def test_the_wrong_kind_is_refused_with_the_reason(folder, changes, reason):
    edit_config(folder, **changes)
    with pytest.raises(SeqlensError, match=reason):
        seqlens.load(f"hf:{folder}")


def test_cut_weights_and_too_little_memory_are_refused(folder, monkeypatch):
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:900])
    with pytest.raises(SeqlensError, match="cannot be loaded"):
        seqlens.load(f"hf:{folder}")
    monkeypatch.setattr(checks, "_ROOM_TO_WORK", 1e12)
    with pytest.raises(SeqlensError, match="GB is free"):
        seqlens.load(f"hf:{folder}")


def test_without_the_library_the_message_has_the_command(monkeypatch):
    monkeypatch.setattr(checks, "find_spec", lambda _: None)
    with pytest.raises(SeqlensError, match=r'pip install "seqlens\[hf\]"'):
        seqlens.load("hf:google-t5/t5-small")
