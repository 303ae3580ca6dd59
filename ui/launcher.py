"""Starting the Streamlit server, for `seqlens app`."""

import threading
from importlib import import_module

from streamlit.web.cli import main

from seqlens.storage import app_folder


def serve(flags: list[str]) -> None:
    """Run the app until it is stopped. `flags` are Streamlit's own."""
    # Torch loads while the browser is still fetching the page.
    threading.Timer(0.5, import_module, ["seqlens.search.translator"]).start()
    main(["run", str(app_folder() / "app.py"), *flags], prog_name="streamlit")
