"""Runs Biome, after fetching its makers' binary once, so that the checks need no Node.js."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import pooch

VERSION = "2.6.11"
SHA512 = {
    "linux-x64": (
        "8a26e0db68772bb2fcfd0ca829bc3e695477b7822cfe4fe7d0093606efa4c6a9"
        "5584abe1ae4d740d992fc803fac7137b5c95ed262d1f1b628f806f1b9ac5709b"
    ),
    "linux-arm64": (
        "d21d24847ab5004e6d28761c0f1004db5e4b02ff35a5be9922fbdea7afe5cedf"
        "28410216ed5049d33744f89b56502bc441ab7e2a539ec29759fb33a0b463288e"
    ),
    "darwin-x64": (
        "434593fe81b39fc0ce1ea751fa65709288855121c9458740adccf098923c2657"
        "a06f7c0a5c6501532860802b08ac0693106c02779f0ae652a2b9624f89cc8713"
    ),
    "darwin-arm64": (
        "295e4bcd90d3837b62f0bf275a29a3a59a4fa812c09c9007e5b449a01255ecdc"
        "48b175aa3b573dfdec88ebdc4dc3292ecaaba8d6cffb23fe8063516363f062b9"
    ),
    "win32-x64": (
        "e37ecdc7711fb6fc97d1ce87c0e3e6b5e8668232d1e6c44eb0d122969eec6fee"
        "ab52660f4e322db02e801be0ae869ff16e08b475e310f7e972a3508abf1c0725"
    ),
    "win32-arm64": (
        "22183bd41e769acacaf22a044051ad9e5465e61d1416a6890b227fb1b7f39b65"
        "a0295ca0f682d08c7bc390a221cbeda89115a1c295b1c22e3ce4f6e13b9c21d2"
    ),
}


def fetch() -> Path:
    processor = "arm64" if platform.machine().lower() in ("arm64", "aarch64") else "x64"
    system = f"{sys.platform}-{processor}"
    registry = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
    files = pooch.retrieve(
        f"{registry}/@biomejs/cli-{system}/-/cli-{system}-{VERSION}.tgz",
        f"sha512:{SHA512[system]}",
        path=Path(sys.prefix, "biome"),
        processor=pooch.Untar(),
    )
    return next(path for path in map(Path, files) if path.stem == "biome")


if __name__ == "__main__":
    sys.exit(subprocess.call([fetch(), *sys.argv[1:]]))
