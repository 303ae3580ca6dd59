"""Starting the Streamlit server, for `seqlens app`."""

import sys
from importlib import import_module

from streamlit.web.cli import main

from seqlens.storage import app_folder


def serve(flags: list[str]) -> None:
    """Run the app until it is stopped. `flags` are Streamlit's own."""
    sys.path.insert(0, str(app_folder()))  # as Streamlit does, but only once a page runs
    import_module("ui.server.offline").forbid_address_lookup()
    main(["run", str(app_folder() / "app.py"), *flags], prog_name="streamlit")
