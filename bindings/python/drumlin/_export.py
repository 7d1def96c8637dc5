"""The options and the outcome of an export."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import _arguments as arguments
from ._errors import ExportError
from ._native import Engine


@dataclass(frozen=True)
class ExportReport:
    """What an export wrote."""

    format: str
    origin: tuple[float, float]
    size: tuple[int, int]
    step: float
    bytes: int
    advice: str  #: How to import it, or what it lacks. May be empty.
    y: tuple[float, float] | None = None
    range: tuple[float, float] | None = None  #: The values at the ends of its scale, if it has one.
    sidecar: Path | None = None  #: Or a folder's manifest.


def _flag(name: str, value: object) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise arguments.wrong_type(name, "True or False", value)
    return bool(value)


def _form(name: str, value: object) -> str:
    if arguments.text(name, value) not in ("mesh", "voxel"):
        raise ExportError(f"form must be 'mesh' or 'voxel', not {value!r}")
    return str(value)


def _seeds(name: str, values: object) -> list[str]:
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise arguments.wrong_type(name, "a list or a range of seeds", values)
    most = 256
    seeds = [arguments.seed_text(seed) for seed in itertools.islice(values, most + 1)]
    if not 1 <= len(seeds) <= most:
        raise ExportError(f"a sheet takes from 1 to {most} seeds")
    return seeds


def _within(read: Callable[[str, Any], float], low: int, high: int = 2**62) -> Callable[[str, object], float]:
    def checked(name: str, value: object) -> float:
        number = read(name, value)
        if not low <= number <= high:
            raise ExportError(f"{name} cannot be {value}", f"it runs from {low} to {high:g}")
        return number
    return checked


_READERS: dict[str, Callable[[str, Any], object]] = {
    "format": arguments.text,
    "field": arguments.text,
    "range": lambda name, value: arguments.several(name, ("low", "high"), arguments.number, value),
    "detail": arguments.number,
    "seeds": _seeds,
    "tile": arguments.whole,
    "shard": lambda name, value: arguments.several(name, ("index", "count"), arguments.whole, value),
    "tile_pixels": _within(arguments.whole, 1, 256),
    "json": _flag,
    "form": _form,
    "triangles": _within(arguments.whole, 1),
    "max_error": _within(arguments.number, 0),
    "instances": _within(arguments.whole, 0),
    "gpu_instancing": _flag,
    "tileset": arguments.path,
    "cliffs": _within(arguments.number, 0),
    "slice": arguments.whole,
}


def _in_keywords(message: str) -> str:
    """The library names options as the command line does. Quoted text is the user's own, and stays."""
    def keyword(found: re.Match[str]) -> str:
        return f"`{found[1].replace('-', '_')}`" if found[1] else found[0]
    return re.sub(r"'[^']*'|(?<![\w-])--([a-z][a-z-]*)", keyword, message).replace("give -o ", "give `path` ")


def _check_not_input(engine: Engine, folder: bytes, path: bytes) -> None:
    """The library checks this too, but from the working directory, which may have changed since the recipe was read."""
    for name, _, built_in in engine.inputs(False):
        file = os.path.join(folder, name)
        for written in (path, path + b".json"):
            if not built_in and os.path.exists(written) and os.path.exists(file) and os.path.samefile(file, written):
                raise ExportError(f"cannot write '{os.fsdecode(written)}': the recipe reads it", "choose another name")


def export(engine: Engine, folder: bytes, path: object, region: arguments.Region, options: Mapping[str, object],
           threads: object, progress: Callable[[float], object] | None) -> ExportReport:
    """`folder` is where the recipe's relative paths start."""
    target = arguments.path("path", path)
    given = {name: _READERS[name](name, value) for name, value in options.items() if value is not None}
    if progress is not None and not callable(progress):
        raise arguments.wrong_type("progress", "a function", progress)
    _check_not_input(engine, folder, target)
    try:
        facts = engine.export(target, region, given, arguments.thread_count(threads), progress)
    except ExportError as error:
        if error.file is not None:
            raise
        raise ExportError(_in_keywords(error.message), _in_keywords(error.help)) from None
    if progress is not None:
        progress(1.0)
    if "sidecar" in facts:
        facts["sidecar"] = Path(os.fsdecode(facts["sidecar"]))
    return ExportReport(**facts)
