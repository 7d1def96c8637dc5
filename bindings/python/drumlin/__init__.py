"""Endless terrain from a short recipe and a seed, as NumPy arrays.

    world = drumlin.World("continents", seed=7, params={"relief": 300})
    heights = world.grid("height", origin=(0, 0), size=(1024, 1024))

Space is in metres: x east, y up, z south. Arrays are shaped (z, x) or (y, z, x), with the north row first.
"""

import os

from . import _native
from ._errors import Error, ExportError, RecipeError, RequestError
from ._export import ExportReport
from ._records import NO_TILE, NO_WATER, Area, BlockType, Param, River, ScatterRule, Swatch
from ._world import World

__all__ = [
    "NO_TILE", "NO_WATER", "Area", "BlockType", "Error", "ExportError", "ExportReport", "Param", "RecipeError",
    "RequestError", "River", "ScatterRule", "Swatch", "World", "formats", "recipes",
]
__version__: str = _native.version


def recipes() -> dict[str, str]:
    """The name and summary of each built-in recipe."""
    return _native.recipes()


def formats() -> dict[str, str]:
    """The name and summary of each format that `World.export` writes."""
    return _native.formats()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork_in_child)
