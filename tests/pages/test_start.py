"""A new server's first pages wait for no torch."""

import subprocess
import sys

from seqlens.storage import app_folder

PROGRAM = """
import sys
from streamlit.testing.v1 import AppTest
from ui.server.loading import PAGES_WITHOUT_TORCH

def open_page(route, **query):
    page = AppTest.from_file(sys.argv[1], default_timeout=180)
    page.query_params.update(query)
    assert not page.switch_page(f"pages/{route}.py").run().exception

for route in PAGES_WITHOUT_TORCH:
    open_page(route)
    assert "torch" not in sys.modules, route
open_page("translate", view="explain", method="gradient")
open_page("network")
"""


def test_they_open_without_it_and_the_others_load_it():
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, app_folder() / "app.py"],
        cwd=app_folder(),
        capture_output=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr.decode()[-2000:]
