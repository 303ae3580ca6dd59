"""Which runs come from the owner's own files, and which of those she has shared."""

from seqlens.errors import SeqlensError
from seqlens.runs.run import Run
from seqlens.training.recipe import PARENT

# A file of its own, as a worker may be writing run.json. No archive carries it.
_SHARED = ".shared"


def is_private(run: Run) -> bool:
    """Whether a run may hold something of the owner's files, shared or not. In doubt, it does."""
    try:
        setup = run.setup()
    except SeqlensError:  # damaged, or a model without its run
        return True
    if any(origin.sha256 for origin in (setup.origin, *setup.mixed)):
        return True
    return (run.folder / PARENT).exists() if setup.private is None else setup.private


def is_open_to_visitors(run: Run) -> bool:
    return (run.folder / _SHARED).exists() or not is_private(run)


def set_shared(run: Run, *, is_shared: bool) -> None:
    if is_shared:
        (run.folder / _SHARED).touch()
    else:
        (run.folder / _SHARED).unlink(missing_ok=True)
