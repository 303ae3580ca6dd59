"""The site's runtime: Pyodide from npm and wheels from PyPI, pinned, fetched once and checked."""

import hashlib
import os
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from seqlens.errors import SeqlensError
from seqlens.storage import home

PYODIDE = "314.0.8"
_PYODIDE_SHA512 = (
    "ef85aad645ce0be08213301fc6e4403bbd359c070230b8dff0daf0bd6a6ef12e"
    "35755317c1798b434e5d601f85e1ee3a01d9c6a34a2aed81d2554a47b286ab2d"
)
_PYODIDE_FILES = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("pyodide-lock.json", "python_stdlib.zip"),
)
_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
WHEELS = Path(__file__).with_name("wheels.txt")
# What no program imports: tests, type stubs, and the tools that compile against NumPy.
_NEEDLESS = re.compile(r"/(tests|f2py|_examples|include|v1)/|\.(pyi|pxd|a)$|/RECORD$")


class Runtime(NamedTuple):
    """The checked files on this computer."""

    pyodide: Path
    wheels: list[Path]

    def interpreter(self) -> Iterator[tuple[str, bytes]]:
        with tarfile.open(self.pyodide) as archive:
            for member in archive:
                name = member.name.removeprefix("package/")
                if name in _PYODIDE_FILES and (file := archive.extractfile(member)):
                    yield name, file.read()

    def libraries(self) -> Iterator[tuple[str, bytes]]:
        """The files of the wheels, by their paths in site-packages."""
        for wheel in self.wheels:
            with zipfile.ZipFile(wheel) as archive:
                for member in archive.infolist():
                    if not (member.is_dir() or _NEEDLESS.search(member.filename)):
                        yield member.filename, archive.read(member)


def runtime_folder() -> Path:
    return home() / "site-runtime"


def find_runtime(folder: Path) -> Runtime | None:
    """The runtime in `folder`, if every file of it is there with the right checksum."""
    pyodide = folder / f"pyodide-{PYODIDE}.tgz"
    wheels = {_digest(wheel, "sha256"): wheel for wheel in folder.glob("*.whl")}
    pinned = re.findall(r"--hash=sha256:(\w+)", WHEELS.read_text("utf-8"))
    has_pyodide = pyodide.is_file() and _digest(pyodide, "sha512") == _PYODIDE_SHA512
    is_whole = has_pyodide and wheels.keys() >= set(pinned)
    return Runtime(pyodide, [wheels[digest] for digest in pinned]) if is_whole else None


def get_runtime(folder: Path, *, may_download: bool = False) -> Runtime:
    if may_download and not find_runtime(folder):
        fetch_from_npm("pyodide", PYODIDE, _PYODIDE_SHA512, folder)
        _fetch_wheels(folder)
    if runtime := find_runtime(folder):
        return runtime
    raise SeqlensError(
        f"The site needs Pyodide and its wheels, which are missing from {folder} or damaged. "
        "Add --download to fetch them from npm and PyPI (15 MB, once)."
    )


def fetch_from_npm(package: str, version: str, sha512: str, folder: Path) -> Path:
    """A package's archive, from the registry that NPM_CONFIG_REGISTRY names, or npm's own."""
    import pooch

    settings = {name.upper(): value for name, value in os.environ.items()}  # npm takes any case
    registry = settings.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
    name = f"{package.rpartition('/')[2]}-{version}.tgz"
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(
            pooch.retrieve(f"{registry}/{package}/-/{name}", f"sha512:{sha512}", name, folder)
        )
    except OSError as error:
        raise SeqlensError(f"{name} could not be downloaded: {error}") from None
    except ValueError as error:
        raise SeqlensError(f"{name} was not kept: {error}") from None


def _fetch_wheels(folder: Path) -> None:
    """Download the wheels with pip, so that the user's index, proxy and certificates hold."""
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *_PLATFORM]
    command += ["--only-binary=:all:", "--require-hashes", "-r", str(WHEELS), "-d", str(folder)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        reason = "\n".join(done.stderr.strip().splitlines()[-5:])
        raise SeqlensError(f"pip could not download the site's wheels:\n{reason}")


def _digest(path: Path, algorithm: str) -> str:
    return hashlib.new(algorithm, path.read_bytes()).hexdigest()
