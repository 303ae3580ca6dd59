"""Create .venv with a Python that the pinned packages have wheels for."""

import shutil
import subprocess
import sys
from pathlib import Path

VERSIONS = ("3.14", "3.13", "3.12", "3.11")


def version_of(command: "list[str]") -> str:
    if not shutil.which(command[0]):
        return ""
    script = "import sys; print('%d.%d' % sys.version_info[:2])"
    return subprocess.run([*command, "-c", script], capture_output=True, text=True).stdout.strip()


def choose_python() -> "list[str]":
    """The one that runs this script if it will do, else another on the PATH."""
    others = [command for v in VERSIONS for command in ([f"python{v}"], ["py", f"-{v}"])]
    for command in ([sys.executable], *others):
        if version_of(command) in VERSIONS:
            return command
    sys.exit(
        f"seqlens's pinned packages need Python {VERSIONS[-1]} to {VERSIONS[0]}, but this is "
        f"{sys.version.split()[0]}. Install one of those, or name it: make PYTHON=/path/to/python3"
    )


if __name__ == "__main__":
    # A .venv whose installation failed may be of the wrong Python.
    clear = [] if Path(".venv/.installed").exists() else ["--clear"]
    sys.exit(subprocess.call([*choose_python(), "-m", "venv", *clear, ".venv"]))
