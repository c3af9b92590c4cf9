"""The manual's pages, and the fenced blocks in them."""

import re
import textwrap
from typing import NamedTuple

from binding import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)


class Block(NamedTuple):
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(text):
        yield Block(page.name, text.count("\n", 0, fence.start()) + 1, fence[1], textwrap.dedent(fence[2]))


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


BLOCKS = [block for page in PAGES for block in blocks_of(page)]


def block_at(place):
    """A place is a page and some words that only one of its blocks has, as in "loops.md: scramble"."""
    page, words = place.split(": ", 1)
    found = [block for block in BLOCKS if block.page == page and words in block.text]
    assert len(found) == 1, f"{len(found)} blocks of {page} have '{words}'"
    return found[0]
