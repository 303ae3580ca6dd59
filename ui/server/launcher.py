"""Starting the Streamlit server, for `seqlens app`."""

import gc
import sys
import threading
from importlib import import_module

from seqlens.storage import app_folder


def serve(flags: list[str]) -> None:
    """Run the app until it is stopped. `flags` are Streamlit's own."""
    gc.disable()  # what is imported stays, so a collection meanwhile would find nothing
    from streamlit import delta_generator
    from streamlit.web.cli import main

    # To learn that it is not in a REPL, the first element would look up every loaded module's file.
    delta_generator._use_warning_has_been_displayed = True
    sys.path.insert(0, str(app_folder()))  # as Streamlit does, but only once a page runs
    import_module("ui.server.offline").forbid_address_lookup()
    threading.Timer(0.5, _load_torch).start()
    main(["run", str(app_folder() / "app.py"), *flags], prog_name="streamlit")


def _load_torch() -> None:
    """Import torch in the background, while the browser fetches the page."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(10 * interval)  # each hand-over of Python's lock slows the import
    try:
        import_module("seqlens.model.twins")
        import_module("seqlens.search.translator")
    finally:
        sys.setswitchinterval(interval)
        gc.freeze()
        gc.enable()
