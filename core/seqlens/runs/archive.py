"""A run or its model as a zip. Importing copies only a run's files, and reads each as data."""

import io
import os
import re
import shutil
import tempfile
import time
import zipfile
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO

from seqlens.corpora.readers.archives import ARCHIVE_FAULTS
from seqlens.errors import DamagedError, SeqlensError
from seqlens.model.checkpoint import CONFIG, COUNTS, TIDYING, VOCABULARIES, WEIGHTS
from seqlens.model.folders import load_trained, save_model
from seqlens.runs.library import free_name, library_lock
from seqlens.runs.privacy import is_private
from seqlens.runs.run import MIXED_PAIRS, PAIRS, RUN, STATUS, Run
from seqlens.runs.training_corpus import check_copies
from seqlens.storage import runs_folder
from seqlens.training import store
from seqlens.training.fine_tuning import load_parent
from seqlens.training.recipe import PARENT

MAX_BYTES = 1_000_000_000  # unpacked
_MAX_MEMBERS = 2_000
# In the opposite order to a checkpoint's writes, so that the zip of a run at work is whole.
_MODEL_FILES = (CONFIG, COUNTS, f"{COUNTS}.gz", TIDYING, f"{TIDYING}.gz", WEIGHTS, *VOCABULARIES)
_FILES = (
    *(STATUS, store.RESUME, store.METRICS, RUN, store.RECIPE, PAIRS, *MIXED_PAIRS),
    *_MODEL_FILES,
    *(f"{PARENT}/{name}" for name in _MODEL_FILES),
)
_SNAPSHOT = re.compile(rf"{store.SNAPSHOTS}/[0-9]{{8,12}}\.safetensors")


def export_model(run: Run) -> bytes:
    """A run's model alone, as the bytes of a zip. It lists no sentences of a private corpus."""
    model = load_trained(run.folder)
    if is_private(run):
        model = replace(model, data=model.data.replace(examples=()), counts=None)
    with tempfile.TemporaryDirectory() as temporary:
        save_model(model, Path(temporary))
        return _zip(run.name, _read(Run(Path(temporary)), _MODEL_FILES))


def export_run(run: Run) -> bytes:
    """All that resuming needs, the run's copies of its corpora among it, as the bytes of a zip."""
    return _zip(run.name, _read(run, chain(_FILES, _snapshots(run))))


def _snapshots(run: Run) -> Iterator[str]:
    """The snapshots' names, listed lazily so that they cover the log that was read before."""
    for path in sorted((run.folder / store.SNAPSHOTS).glob("[0-9]*.safetensors")):
        yield f"{store.SNAPSHOTS}/{path.name}"


def _read(run: Run, names: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    return ((n, (run.folder / n).read_bytes()) for n in names if (run.folder / n).is_file())


def _zip(root: str, files: Iterable[tuple[str, bytes]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files:
            # Weights hardly shrink, and take long over it.
            method = zipfile.ZIP_STORED if name.endswith(".safetensors") else zipfile.ZIP_DEFLATED
            archive.writestr(f"{root}/{name}", content, method)
    return packed.getvalue()


def import_run(stream: IO[bytes], file_name: str) -> Run:
    """Add a zipped run or model to the library, as private, once all of it has been checked."""
    runs_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".import-", dir=runs_folder()) as temporary:
        run = Run(Path(temporary) / "run")
        try:
            name = _unpack(stream, run.folder) or PurePosixPath(file_name).stem
            if run.exists():
                _check(run)
                _adopt(run)
            else:
                load_trained(run.folder)
        except SeqlensError as error:
            reason = str(error).replace(f"{run.folder}{os.sep}", "")
            reason = reason.replace(str(run.folder), "the zip")
            raise SeqlensError(f"{file_name} cannot be imported: {reason}") from None
        except ARCHIVE_FAULTS:
            raise SeqlensError(
                f"{file_name} cannot be imported: it is damaged, encrypted or not a zip."
            ) from None
        with library_lock():
            return Run(run.folder.rename(runs_folder() / free_name(name)))


def _unpack(stream: IO[bytes], folder: Path) -> str:
    """Copy a run's files out of a zip. Gives the name of its folder there, if it has one."""
    with zipfile.ZipFile(stream) as archive:
        members = _members(archive)
        root = _root(members)
        is_run = root / RUN in members
        folder.mkdir()
        for path, member in members.items():
            name = path.relative_to(root).as_posix() if path.is_relative_to(root) else ""
            if name in _MODEL_FILES or (is_run and (name in _FILES or _SNAPSHOT.fullmatch(name))):
                (folder / name).parent.mkdir(exist_ok=True)
                with archive.open(member) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
        return root.name


def _root(paths: Collection[PurePosixPath]) -> PurePosixPath:
    """The folder of the zip's one run, or else of its one model."""
    is_run = any(path.name in (RUN, store.RESUME) for path in paths)
    roots = [path.parent for path in paths if path.name == (RUN if is_run else CONFIG)]
    if len(roots) != 1:
        kind = "runs" if is_run else "runs or models"
        raise SeqlensError(f"it holds {len(roots) or 'no'} {kind}, and must hold one.")
    return roots[0]


def _members(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """A zip's files, once their sizes and paths are checked. zipfile holds to the stated sizes."""
    listed = archive.infolist()
    if len(listed) > _MAX_MEMBERS or sum(member.file_size for member in listed) > MAX_BYTES:
        raise SeqlensError(
            f"the limit is {MAX_BYTES // 10**6:,} MB unpacked, in {_MAX_MEMBERS:,} files. "
            f"Unpack it into {runs_folder()} instead."
        )
    members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in listed if not m.is_dir()}
    for path in members:
        if path.is_absolute() or ".." in path.parts:
            raise SeqlensError(f"{path} points outside the run's folder.")
    return members


def _check(run: Run) -> None:
    folder = run.folder
    check_copies(run)
    load_parent(store.load_recipe(folder), folder)
    measurements = store.load_measurements(folder)
    if measurements or any((folder / name).exists() for name in (CONFIG, WEIGHTS)):
        load_trained(folder)
    for measurement in measurements:
        load_trained(folder, store.snapshot_path(folder, measurement.update))
    if (folder / store.RESUME).exists():
        store.read_state(folder)
    if run.stored_status().state == "finished" and not measurements:
        raise DamagedError(f"{store.METRICS} is missing.")


def _adopt(run: Run) -> None:
    """Forget the other machine's process and GPU. The file was the owner's, so it is private."""
    setup, status = run.setup(), run.stored_status()
    device = "cpu" if setup.device == "cpu" else "auto"
    run.save_setup(setup.replace(created=time.time(), device=device, private=True))
    state = "stopped" if status.active else status.state
    run.report(state=state, launched=None, seconds_left=None)
