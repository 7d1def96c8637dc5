"""`check_page.py PROGRAM PAGE` follows a page of the manual from top to bottom, in an empty folder.

Links must lead somewhere. Each toml block must be a recipe that gives terrain. Each line of a sh block must succeed,
and each `$` line of a console block must also print what is shown after it, where a line of `...` stands for any
lines. A block or a command of a kind that is not listed here is a failure. stand_in.py tells how big jobs shrink.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import Block, anchors_of, blocks_of, links_of, write_recipe

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

# Source code and plain text, which are neither recipes nor commands.
OTHER_BLOCKS = {"text", "c", "cpp", "csharp", "cmake", "python"}
# The programs that a line may call.
RUN = {"drumlin", "./run", "cat", "echo", "head", "mkdir", "printf", "rm", "seq", "xargs"}
# These build, install, test or time the project, which one of its tests cannot do. Its own scripts must exist.
NOT_RUN = re.compile(r"(\./test|\.ci/run|scripts/[\w.-]+|build/release/drumlin_\w+|cmake|cpack|ctest|sudo apt|"
                     r"git clone|pip install|python3 -m build)(?= |$)")

# A reader's own files and folders, and a command that makes one like each. A page gets those that it names.
CUBE = "drumlin export starter --size 4 --y -40,-36 -o"
OWN_FILES = {
    "valley.tif": "drumlin export starter --size 64 --step 64 -o valley.tif",
    "town.png": "drumlin export starter --size 64 -o town.png && rm town.png.json",
    "blocks.png": "drumlin export starter --size 64 --format map -o blocks.png",
    "hut.vox": f"{CUBE} hut.vox",
    "barn.vox": f"{CUBE} barn.vox",
    "MyGame/Assets": "mkdir -p MyGame/Assets",
    "my_game": "mkdir my_game",
    "~/.minetest/worlds": "mkdir -p ~/.minetest/worlds",
}


class Mistake(Exception):
    pass


class Reader:
    """Someone at a shell, with a home folder of their own and no display."""

    def __init__(self, program: str, home: Path) -> None:
        self.folder = home / "work"
        self.recipes: dict[str, str] = {}
        stand_in = shlex.join([sys.executable, "-S", str(HERE / "stand_in.py"), program])
        for script in home / "bin" / "drumlin", self.folder / "run":
            script.parent.mkdir()
            script.write_text(f'#!/bin/sh\nexec {stand_in} "$@"\n')
            script.chmod(0o755)
        hidden = {"DISPLAY", "WAYLAND_DISPLAY", "XDG_DATA_HOME"}
        self.environment = {name: value for name, value in os.environ.items() if name not in hidden} | {
            "HOME": str(home),
            "PATH": f"{home / 'bin'}:{os.environ['PATH']}",
            # Mesa keeps compiled shaders here.
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
            "SLURM_ARRAY_TASK_ID": "1",
        }

    def shell(self, line: str, exact: bool = False, status: int = 0) -> str:
        done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=self.folder, encoding="utf-8",
                              env=self.environment | ({"DOCS_EXACT": "1"} if exact else {}),
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode != status:
            raise Mistake(f"`{line}` ended with {done.returncode}:\n{done.stdout}")
        return done.stdout

    def save(self, block: Block) -> None:
        name = write_recipe(block, self.recipes)
        (self.folder / name).write_text(self.recipes[name], encoding="utf-8")
        report = self.shell(f"drumlin check {name}")
        heights = re.search(r"^  height +2D, about (\S+) to (\S+)$", report, re.MULTILINE)
        if not heights or heights[1] == heights[2]:
            raise Mistake(f"this recipe gives no terrain:\n{report}")

    def type(self, line: str, shown: str = "") -> None:
        if not is_to_be_run(line):
            return
        printed = self.shell(line, exact=bool(shown), status=1 if "error: " in shown else 0)
        pattern = "".join(r"(?:.*\n)*" if row == "..." else re.escape(row) + "\n" for row in shown.splitlines())
        if shown and not re.fullmatch(pattern, printed):
            raise Mistake(f"`{line}` printed:\n{printed}")

    def follow(self, block: Block) -> None:
        text = block.text.replace("\\\n", " ")
        if block.kind == "toml":
            self.save(block)
        elif block.kind == "sh":
            for line in text.splitlines():
                self.type(line)
        elif block.kind == "console" and text.startswith("$ "):
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                self.type(*step.split("\n", 1))
        elif block.kind not in OTHER_BLOCKS:
            raise Mistake(f"a block must be toml, sh, console (from a $) or one of {sorted(OTHER_BLOCKS)}")


def commands_in(line: str) -> list[str]:
    """Each command of a line, without the variables set before it."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="&|;")
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    for word in lexer:
        if word in ("&&", "||", "|", ";"):
            commands.append([])
        elif commands[-1] or not re.match(r"\w+=", word):
            commands[-1].append(word)
    return [" ".join(words) for words in commands if words]


def is_to_be_run(line: str) -> bool:
    commands = commands_in(line)
    if all(command.split()[0] in RUN for command in commands):
        return True
    for command in commands:
        known = NOT_RUN.match(command)
        if not known:
            raise Mistake(f"`{command}` is neither run nor excused by {Path(__file__).name}")
        if known[1].startswith((".", "scripts/")) and not (ROOT / known[1]).exists():
            raise Mistake(f"there is no {known[1]}")
    return False


def broken_links(page: Path, text: str) -> list[str]:
    def resolves(link: str) -> bool:
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in anchors_of(target.read_text(encoding="utf-8")))

    return [link for link in links_of(text) if not link.startswith("https://") and not resolves(link)]


def mistakes_in(program: str, page: Path) -> list[str]:
    text = page.read_text(encoding="utf-8")
    mistakes = [f"{page}: the link to {link} leads nowhere" for link in broken_links(page, text)]
    blocks = blocks_of(text)
    if text.count("```") != 2 * len(blocks):
        mistakes.append(f"{page}: not every fence is part of a block")
    with tempfile.TemporaryDirectory() as home:
        reader = Reader(program, Path(home))
        for name, command in OWN_FILES.items():
            if any(name in block.text for block in blocks):
                reader.shell(command)
        for block in blocks:
            try:
                reader.follow(block)
            except Mistake as mistake:
                mistakes.append(f"{page}:{block.line}: {mistake}")
    return mistakes


if __name__ == "__main__":
    sys.exit("\n".join(mistakes_in(os.path.abspath(sys.argv[1]), Path(sys.argv[2]))) or None)
