"""Checks that includes follow the layers one way, and that public headers show no other library."""

import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
PUBLIC_MAY_INCLUDE = re.compile(r"<(drumlin/\w+\.hpp|tl/expected\.hpp|\w+|std\w+\.h)>")


def includes(folder: Path) -> Iterator[tuple[Path, str]]:
    for file in sorted(folder.rglob("*")):
        if file.suffix in (".h", ".hpp", ".cpp"):
            for included in re.findall(r"^#include (\S+)", file.read_text(encoding="utf-8"), re.MULTILINE):
                yield file, included


def against_order(parent: Path, layers: list[str]) -> Iterator[tuple[Path, str]]:
    """What each layer includes from those after it."""
    for place, layer in enumerate(layers):
        later = tuple(f'"{other}/' for other in layers[place + 1:])
        yield from ((file, included) for file, included in includes(parent / layer) if included.startswith(later))


def named_in(folder: Path, pattern: str) -> list[str]:
    return " ".join(re.findall(pattern, (folder / "CMakeLists.txt").read_text(encoding="utf-8"))).split()


def main() -> int:
    viewer = ROOT / "apps" / "viewer"
    faults = [
        *against_order(ROOT / "src", named_in(ROOT, r"set\(\w+_layers (.*)\)")),
        *against_order(viewer, ["scene", *named_in(viewer, r"add_subdirectory\((\w+)\)")]),
        *(pair for pair in includes(ROOT / "include") if not PUBLIC_MAY_INCLUDE.fullmatch(pair[1])),
    ]
    for file, included in faults:
        print(f"{file.relative_to(ROOT)} may not include {included}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
