"""Runs biome or tsc, after fetching its makers' binary once, so that the checks need no Node.js."""

import json
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from seqlens.site.runtime import fetch_from_npm


def fetch(name: str) -> Path:
    tool = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))[name]
    processor = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
    system = f"{sys.platform}-{processor}"
    folder = Path(sys.prefix, name, tool["version"])
    if not (folder / "package").is_dir():
        package = f"{tool['package']}-{system}"
        archive = fetch_from_npm(package, tool["version"], tool["sha512"][system], folder)
        shutil.unpack_archive(archive, folder)
    return next(path for path in folder.rglob("*") if path.name in (name, f"{name}.exe"))


if __name__ == "__main__":
    sys.exit(subprocess.call([fetch(sys.argv[1]), *sys.argv[2:]]))
