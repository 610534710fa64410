"""Every link in the manual leads to a file, and to a heading in it if it names one. Every page is in the README."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = sorted((ROOT / "docs").glob("*.md"))


def links_of(page):
    return re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text())


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        target = page.parent / (path or page.name)
        assert target.is_file(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert {ROOT / path for path, _ in links_of(ROOT / "README.md")} >= set(PAGES)
