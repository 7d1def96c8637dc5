"""Scatter and map pictures. Large ones are made in bands, between which Ctrl-C is noticed."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as arguments
from ._errors import RequestError
from ._native import Engine, Grid
from ._records import INSTANCE, Area, Facts

_CORES = os.cpu_count() or 1
_BAND_SQUARE_METRES = 2**20 * _CORES
_BAND_ROWS = 128
_MOST_SITES = 1e8


def area(bounds: Area | None, origin: object, size: object) -> Area:
    """By default the bounds or 1024 m a side, about the middle of the bounds or about 0."""
    usual = bounds or Area((-512, -512), (1024, 1024))
    width, depth = usual.size if size is None else arguments.sides("xz", arguments.number, size)
    if not (0 <= width < math.inf and 0 <= depth < math.inf):
        raise RequestError(f"an area cannot be {width:g} by {depth:g} metres")
    if origin is None:
        origin = [start + (side - new) / 2 for start, side, new in zip(usual.origin, usual.size, (width, depth))]
    x, z = arguments.several("origin", "xz", arguments.number, origin)
    return Area((x, z), (width, depth))


def _rule_indexes(facts: Facts, rules: str | Iterable[str] | None) -> list[int]:
    names = [rule.name for rule in facts.scatter_rules]
    if rules is None:
        return list(range(len(names)))
    if not isinstance(rules, Iterable):
        raise arguments.wrong_type("rules", "a name or a list of names", rules)
    chosen = {arguments.text("a rule's name", name) for name in ([rules] if isinstance(rules, str) else rules)}
    if unknown := chosen.difference(names):
        raise RequestError(f"there is no scatter rule named '{min(unknown)}'",
                           f"the rules are: {', '.join(names)}" if names else "the recipe has no [[scatter]]")
    return [index for index, name in enumerate(names) if name in chosen]


def _span_within(asked: Area, bounds: Area | None, axis: int) -> tuple[float, float]:
    low, high = asked.origin[axis], asked.origin[axis] + asked.size[axis]
    if bounds is None:
        return low, high
    low = max(low, math.floor(bounds.origin[axis]))
    return low, max(low, min(high, math.ceil(bounds.origin[axis] + bounds.size[axis])))


def scatter(engine: Engine, facts: Facts, asked: Area, rules: str | Iterable[str] | None,
            threads: int) -> NDArray[np.void]:
    indexes = _rule_indexes(facts, rules)

    def place(chosen: Sequence[int], z: float, depth: float) -> NDArray[np.void]:
        instances: Any = engine.scatter(chosen, (asked.origin[0], z), (asked.size[0], depth), threads)
        return np.frombuffer(instances, INSTANCE)

    none = place([], asked.origin[1], asked.size[1])  # Checks the area.
    west, east = _span_within(asked, facts.bounds, 0)
    north, south = _span_within(asked, facts.bounds, 1)
    square_metres = (east - west) * (south - north)
    if sum(square_metres / facts.scatter_rules[index].spacing**2 for index in indexes) > _MOST_SITES:
        raise RequestError(f"{square_metres / 1e6:,.0f} square kilometres hold too many instances for one request",
                           "ask for it in parts, or export it as points")
    if not indexes:
        return none
    if square_metres <= _BAND_SQUARE_METRES:
        return place(indexes, asked.origin[1], asked.size[1])

    # Bands are cut at whole metres, so that no sum is rounded.
    depth = max(math.ceil(_BAND_SQUARE_METRES / (east - west)), _BAND_ROWS)
    last = math.ceil(south)
    bands = [place(indexes, z, min(depth, last - z)) for z in range(math.floor(north), last, depth)]
    runs = []
    for index in indexes:
        for band in bands:
            run = band[slice(*np.searchsorted(band["rule"], [index, index + 1]))]
            runs.append(run[slice(*np.searchsorted(run["z"], [north, south]))].view(np.uint8))
    return np.concatenate(runs).view(INSTANCE)


def paint(engine: Engine, grid: Grid, detail: float | None, out: NDArray[np.uint8], threads: int) -> None:
    style = engine.map_style(grid, detail)

    def band(first: int) -> None:
        rows = out[first:first + _BAND_ROWS]
        engine.paint(grid, style, first, len(rows), rows)

    firsts = range(0, len(out), _BAND_ROWS)
    if threads == 1 or len(firsts) == 1:
        for first in firsts:
            band(first)
        return
    with ThreadPoolExecutor(min(threads or _CORES, _CORES)) as pool:
        list(pool.map(band, firsts))
