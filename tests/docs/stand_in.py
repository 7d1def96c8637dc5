"""What `drumlin` and `./run` are to the manual's commands: the real program, with the same arguments but for these.

- A --size above 2049 becomes 257, and the --tile that goes with it 129.
- `render` draws 160 by 90 pixels at low quality.
- `view` opens its window on an X server of its own, and is stopped once it has shown the world with no error.

With DOCS_EXACT set, as for a command whose output is shown, sizes stay as they are.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LARGEST_SIZE = 2049
PATIENCE_SECONDS = 300


def value_of(arguments: list[str], option: str) -> str | None:
    return arguments[arguments.index(option) + 1] if option in arguments else None


def replace(arguments: list[str], option: str, value: str) -> None:
    if option in arguments:
        arguments[arguments.index(option) + 1] = value


def scale_down(arguments: list[str]) -> None:
    if any(int(side) > LARGEST_SIZE for side in (value_of(arguments, "--size") or "0").split(",")):
        replace(arguments, "--size", "257")
        replace(arguments, "--tile", "129")
    if arguments[:1] == ["render"]:
        for option, value in ("--pixels", "160,90"), ("--quality", "low"):
            if option not in arguments:
                arguments += [option, value]
            replace(arguments, option, value)


def facts_in(report: Path) -> dict[str, str]:
    text = report.read_text(encoding="utf-8") if report.exists() else ""
    return dict(line.split("\t", 1) for line in text.splitlines())


def watch(command: list[str], display: str, report: Path) -> str | None:
    """Returns what went wrong."""
    environment = os.environ | {"DISPLAY": display, "DRUMLIN_VIEWER_REPORT": str(report)}
    deadline = time.monotonic() + PATIENCE_SECONDS
    with subprocess.Popen(command, env=environment) as viewer:
        try:
            while (facts := facts_in(report)).get("state", "waiting") == "waiting" and not facts.get("error"):
                if viewer.poll() is not None or time.monotonic() > deadline:
                    return "the viewer showed no world"
                time.sleep(0.02)
        finally:
            viewer.terminate()
    stopped = viewer.returncode in (-signal.SIGTERM, 128 + signal.SIGTERM)
    return facts.get("error") or (None if stopped else f"the viewer ended with {viewer.returncode}")


def view(command: list[str]) -> str | None:
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x400x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            assert xvfb.stdout
            with tempfile.TemporaryDirectory() as folder:
                return watch(command, ":" + xvfb.stdout.readline().strip(), Path(folder) / "report")
        finally:
            xvfb.terminate()


def main() -> None:
    program, *arguments = sys.argv[1:]
    if "DOCS_EXACT" not in os.environ:
        scale_down(arguments)
    if arguments[:1] in ([], ["view"]) and "--help" not in arguments:
        sys.exit(view([program, *arguments]))
    os.execv(program, [program, *arguments])


if __name__ == "__main__":
    main()
