"""A Hub of our own on loopback, which answers as the huggingface_hub library expects."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


@dataclass
class Hub:
    repository: str
    revisions: dict  # by name: the files, by name
    authors: dict = field(default_factory=dict)  # of the pull requests, by number
    refusal: tuple = ()  # a status and its headers, for every request
    slow: bool = False  # the weights trickle
    asked: list = field(default_factory=list)  # methods and paths
    sending_weights: threading.Event = field(default_factory=threading.Event)
    environment: dict = field(default_factory=dict)

    def answer(self, path):
        before, found, rest = path.partition(f"/{self.repository}")
        if self.refusal or not found:
            return *(self.refusal or (401, {"X-Error-Code": "RepoNotFound"})), b""
        if rest == "/discussions":
            return 200, {}, json.dumps(self._discussions()).encode()
        is_listing = before == "/api/models"
        revision, _, file = rest.removeprefix("/resolve/").rpartition("/")
        revision = rest.removeprefix("/revision/") or "main" if is_listing else revision
        commits = {_hash(name.encode()): name for name in self.revisions}
        revision = commits.get(revision, revision)
        if revision not in self.revisions:
            return 404, {"X-Error-Code": "RevisionNotFound"}, b""
        files, commit = self.revisions[revision], _hash(revision.encode())
        listing = [{"rfilename": name, "blobId": _hash(body)} for name, body in files.items()]
        about = json.dumps({"id": self.repository, "sha": commit, "siblings": listing}).encode()
        body = about if is_listing else files[file]
        warning = "unauthenticated; Set a HF_TOKEN for higher rate limits"
        return 200, {"ETag": _hash(body), "X-Repo-Commit": commit, "X-HF-Warning": warning}, body

    def _discussions(self):
        common = {"title": "Adding safetensors", "status": "open", "isPullRequest": True}
        common |= {"repo": {"name": self.repository, "type": "model"}}
        common |= {"createdAt": "2024-01-01T00:00:00.000Z"}
        found = [{**common, "num": n, "author": {"name": who}} for n, who in self.authors.items()]
        return {"discussions": found, "count": len(found), "start": 0}


def files_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def _hash(content):
    return hashlib.sha1(content).hexdigest()


@contextmanager
def serving(hub, cache):
    """Serves `hub`, and sets its `environment` to the variables that lead a process to it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            hub.asked.append((self.command, path))
            status, headers, body = hub.answer(path)
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command == "GET":
                with suppress(OSError):
                    self.send(body, hub.slow and path.endswith(".safetensors"))

        def send(self, body, trickles):
            for start in range(len(body) if trickles else 0):
                self.wfile.write(body[start : start + 1])
                hub.sending_weights.set()
                time.sleep(0.05)
            self.wfile.write(body)

        do_HEAD = do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub.environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(cache),
            "HF_HUB_OFFLINE": "0",
            "NO_PROXY": "127.0.0.1",
        }
        yield hub
        server.shutdown()
