"""What the manual refers to exists: pages, headings, files and messages."""

import re

import pytest
from binding import ROOT
from manual import PAGES, prose_of

EVERY_PAGE = [*PAGES, *sorted((ROOT / "docs" / "course").glob("*.md"))]


def links_of(page):
    """The path and the anchor of each link within the project."""
    text = re.sub(r"`[^`]*`", "", prose_of(page))
    targets = re.findall(r"\]\(([^)\s]+)", text) + re.findall(r'(?:src|href)="(.*?)"', text)
    for name, _, anchor in (target.partition("#") for target in targets if "://" not in target):
        yield (page.parent / name).resolve() if name else page, anchor


def anchors_of(page):
    """As GitHub makes them."""
    return {
        re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
        for title in re.findall(r"(?m)^#+ (.*)", prose_of(page))
    }


@pytest.mark.parametrize("page", EVERY_PAGE, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {path for path, _ in links_of(ROOT / "README.md")}


def test_the_messages_under_troubleshooting_are_the_librarys():
    sources = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.[ch]"))
    sources = re.sub(r'"\s+"', "", sources)
    tables = re.findall(r"\| Message \|.*\n.*\n((?:\|.*\n)+)", prose_of(ROOT / "docs" / "troubleshooting.md"))
    messages = [text for row in "".join(tables).splitlines() for text in re.findall(r"`(.*?)`", row.split("|")[1])]
    assert len(messages) > 20
    patterns = {text: ".*".join(re.escape(part.strip()) for part in text.split("…") if part) for text in messages}
    assert [text for text, pattern in patterns.items() if not re.search(pattern, sources)] == []
