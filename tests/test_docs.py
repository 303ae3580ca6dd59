"""The manual's Python runs, and its links lead somewhere."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

import seqlens

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("checkpoints/*/README.md")]
every_page = pytest.mark.parametrize(
    "page", sorted(PAGES), ids=lambda page: page.relative_to(ROOT).as_posix()
)


@every_page
def test_its_examples_run_and_its_names_exist(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("glossary.csv").write_text("English,Note,French\ncat,pet,chat\ndog,pet,chien\n")
    text, names = page.read_text("utf-8"), {"seqlens": seqlens}
    for example in re.findall(r"^```python\n(.*?)^```", text, re.M | re.S):
        exec(example, names)
    for name in re.findall(r"`(seqlens(?:\.\w+)+)", text):
        assert resolve_name(name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_its_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
