"""The pages of the manual, and the code that mentions them, point only at files and headings that exist."""

import re

import pytest

from kubedrill.assets import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
# Whatever else lies in the root may be a user's own, such as a folder of results.
SOURCES = (
    "apps",
    "benchmarks",
    "drafts",
    "examples",
    "faults",
    "images",
    "manifests",
    "operator",
    "src",
    "tests",
    "tools",
)


def prose_of(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    """Returns the anchors that GitHub gives to the headings of a page."""
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    return [link for link in re.findall(r"\]\(([^)]+)\)", prose_of(page)) if "://" not in link and not resolves(link)]


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# `--out DIR`\n[1](#--out-dir) [2](a.md) [3](b.md) [4](a.md#comment)\n```sh\n# comment\n```\n")
    assert broken_links(page) == ["b.md", "a.md#comment"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / path for path in re.findall(r"\]\(([^)#]+)", prose_of(ROOT / "README.md"))}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_every_page_that_a_file_mentions_exists():
    files = [path for folder in SOURCES for path in (ROOT / folder).rglob("*") if "__pycache__" not in path.parts]
    mentions = {
        (path.relative_to(ROOT).as_posix(), mention)
        for path in [*PAGES, ROOT / "Makefile", ROOT / "pyproject.toml", *files]
        if path.is_file()
        for mention in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", path.read_text(errors="replace"))
    }
    assert ("tools/generate.py", "docs/reference/catalogue.md") in mentions
    assert {(file, mention) for file, mention in mentions if not (ROOT / mention).exists()} == set()
