"""A plain static host on loopback, for the site's tests and its benchmark."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

SUBFOLDER = "/course/week%201"


class Host(ThreadingHTTPServer):
    """It serves a folder under `SUBFOLDER`, and knows only the media types of HTML and scripts."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(folder)))
        self.url = f"http://127.0.0.1:{self.server_port}{SUBFOLDER}"
        self.sent = 0  # bytes
        self.refuses = lambda path: False
        self.is_down = False

    def link(self, page="", **query):
        return f"{self.url}/{page}?{urlencode(query)}".rstrip("?")

    def verify_request(self, *_):
        return not self.is_down

    def handle_error(self, *_):
        """A browser that leaves a page drops its connections."""


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        place = super().translate_path(path.removeprefix(SUBFOLDER))
        is_served = path.startswith(SUBFOLDER) and not self.server.refuses(place)
        return place if is_served else f"{place}.missing"

    def guess_type(self, path):
        types = {"html": "text/html", "js": "text/javascript"}
        return types.get(str(path).rpartition(".")[2], "application/octet-stream")

    def copyfile(self, source, outputfile):
        while chunk := source.read(1 << 16):
            self.server.sent += len(chunk)
            outputfile.write(chunk)

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder):
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
