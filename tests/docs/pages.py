"""Reading a page of the manual: its code blocks, links and headings."""

import re
from dataclasses import dataclass

FENCE = re.compile(r"^ *```(\w*) ?(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)


@dataclass
class Block:
    language: str
    # What follows the language: `file=PATH`, `append=PATH` or `output`.
    purpose: str
    text: str


def blocks(page):
    return [Block(*found) for found in FENCE.findall(page.read_text())]


def links(page):
    targets = re.findall(r"\]\(([^)]+)\)", FENCE.sub("", page.read_text()))
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
