"""Starting the Streamlit server, for `seqlens app`."""

import sys
import threading
from importlib import import_module

from streamlit.web.cli import main

from seqlens.storage import app_folder


def serve(flags: list[str]) -> None:
    """Run the app until it is stopped. `flags` are Streamlit's own."""
    sys.path.insert(0, str(app_folder()))  # as Streamlit does, but only once a page runs
    import_module("ui.offline").forbid_address_lookup()
    # Torch loads while the browser is still fetching the page.
    threading.Timer(0.5, import_module, ["seqlens.search.translator"]).start()
    main(["run", str(app_folder() / "app.py"), *flags], prog_name="streamlit")
