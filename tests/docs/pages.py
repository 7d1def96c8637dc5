"""Reads the manual's pages. As a program, `pages.py PAGE PICTURE` prints the recipe that a picture there shows."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    kind: str
    text: str
    line: int
    lead: str  # The paragraph before it.


def blocks_of(page: str) -> list[Block]:
    blocks = []
    end = 0
    for fence in FENCE.finditer(page):
        lead = page[end:fence.start()].strip().split("\n\n")[-1]
        blocks.append(Block(fence[2], fence[3], page.count("\n", 0, fence.start()) + 1, lead))
        end = fence.end()
    return blocks


def write_recipe(block: Block, files: dict[str, str]) -> str:
    """Does to `files` what the sentence before a toml block says, and returns the name of the file.

    After "... `NAME.toml`:" the block is that file, or is added to it ("Add ..."), or replaces the lines that set
    the same keys ("Change ..."). Any other block is a whole recipe of its own.
    """
    sentence = re.split(r"\.\s+(?=[A-Z])", block.lead)[-1]
    named = re.search(r"`([\w-]+\.toml)`[^`]*:$", sentence)
    name = named[1] if named else "example.toml"
    if named and sentence.startswith("Add "):
        files[name] += "\n" + block.text
    elif named and sentence.startswith("Change "):
        for line in block.text.splitlines():
            key = re.escape(line.split("=")[0].strip())
            files[name], count = re.subn(rf"^{key} *=.*$", lambda _: line, files[name], flags=re.MULTILINE)
            if count != 1:
                raise ValueError(f"{name} has {count} lines that '{line}' could replace")
    else:
        files[name] = block.text
    return name


def prose_of(page: str) -> str:
    return FENCE.sub("", page)


def links_of(page: str) -> list[str]:
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))


def anchors_of(page: str) -> set[str]:
    """As GitHub names them."""
    anchors: set[str] = set()
    for heading in re.findall(r"^#+ (.*)$", prose_of(page), re.MULTILINE):
        name = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        anchors.add(next(a for a in [name, *(f"{name}-{i}" for i in range(1, len(anchors) + 2))] if a not in anchors))
    return anchors


def recipe_shown(page: str, picture: str) -> str:
    files: dict[str, str] = {}
    names = [write_recipe(block, files) for block in blocks_of(page[:page.index(f"]({picture})")])
             if block.kind == "toml"]
    return files[names[-1]]


if __name__ == "__main__":
    print(recipe_shown(Path(sys.argv[1]).read_text(encoding="utf-8"), sys.argv[2]), end="")
