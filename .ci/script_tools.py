"""Runs biome or tsc, after fetching its makers' binary once, so that the checks need no Node.js."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import pooch


def fetch(name: str) -> Path:
    tool = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))[name]
    processor = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
    system = f"{sys.platform}-{processor}"
    package = f"{tool['package']}-{system}"
    registry = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
    files = pooch.retrieve(
        f"{registry}/{package}/-/{package.partition('/')[2]}-{tool['version']}.tgz",
        f"sha512:{tool['sha512'][system]}",
        path=Path(sys.prefix, name),
        processor=pooch.Untar(),
    )
    return next(path for path in map(Path, files) if path.name in (name, f"{name}.exe"))


if __name__ == "__main__":
    sys.exit(subprocess.call([fetch(sys.argv[1]), *sys.argv[2:]]))
