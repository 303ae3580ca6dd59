"""`make run` picks a Python that works, and each release has a version of its own."""

import re
import runpy
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def chosen(installed):
    choose = runpy.run_path(str(ROOT / ".ci" / "create_venv.py"))["choose_python"]
    choose.__globals__["version_of"] = lambda command: installed.get(" ".join(command), "")
    return choose()


def test_a_python_without_wheels_gives_way_to_one_with_them_or_is_refused():
    assert chosen({sys.executable: "3.12", "python3.14": "3.14"}) == [sys.executable]
    assert chosen({sys.executable: "3.15", "python3.12": "3.12"}) == ["python3.12"]
    assert chosen({sys.executable: "3.9", "py -3.13": "3.13"}) == ["py", "-3.13"]
    with pytest.raises(SystemExit, match=r"need Python 3\.11 to 3\.14"):
        chosen({sys.executable: "3.15"})


def test_the_changelog_opens_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)[0] == version
