"""Plain descriptions of what a world has."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, Union

import numpy as np
from numpy.typing import NDArray

Color = tuple[int, int, int]
ParamValue = Union[float, bool, str]

#: The tile outside a world's bounds.
NO_TILE = 0xFFFF
#: The water level where there is no water at any depth.
NO_WATER = -2.0**40

INSTANCE = np.dtype([("x", "f8"), ("y", "f8"), ("z", "f8"), ("anchor", "i8", (3,)), ("rule", "u4"), ("variant", "u4"),
                     ("turn", "f4"), ("size", "f4")])
RIVER_POINT = np.dtype([("x", "f8"), ("z", "f8"), ("surface", "f4"), ("width", "f4"), ("catchment", "f4")])


class Area(NamedTuple):
    """A rectangle of ground, in metres."""

    origin: tuple[float, float]  #: The x and z of its north-west corner.
    size: tuple[float, float]


class Param(NamedTuple):
    """A setting that a recipe offers, with the value in force."""

    name: str
    value: ParamValue
    doc: str
    min: float | None
    max: float | None
    step: float | None
    choices: tuple[str, ...]


class Swatch(NamedTuple):
    """A biome, a material or a tile. Its colour is sRGB, from 0 to 255."""

    name: str
    color: Color


class BlockType(NamedTuple):
    name: str
    color: Color
    solid: bool
    see_through: bool
    liquid: bool


class ScatterRule(NamedTuple):
    """One of a recipe's [[scatter]] entries. The radius and height are those of an instance of size 1, in metres."""

    name: str
    color: Color
    spacing: float
    radius: float
    height: float


class River(NamedTuple):
    """The middle of one stream, going down."""

    #: Records of x, z, `surface` (the water's height), `width` (metres) and `catchment` (square kilometres).
    points: NDArray[np.void]
    end: Literal["sea", "lake", "river", "edge"]


def _param(name: str, value: ParamValue, doc: str, low: float | None, high: float | None, step: float | None,
           choices: list[str]) -> Param:
    whole = step == 1 and isinstance(value, float)
    return Param(name, int(value) if whole else value, doc, low, high, step, tuple(choices))


class Facts:
    """All that never changes about a world, from what the native module tells."""

    def __init__(self, told: dict[str, Any]) -> None:
        bounds = told["bounds"]
        self.name: str = told["name"]
        self.seed: str = told["seed"]
        self.settings: tuple[tuple[str, str], ...] = tuple(told["settings"])
        self.fields: tuple[str, ...] = tuple(told["fields"])
        self.sea_level: float | None = told["sea_level"]
        self.bounds = None if bounds is None else Area(bounds[:2], bounds[2:])
        self.params = tuple(_param(*param) for param in told["params"])
        self.biomes = tuple(map(Swatch._make, told["biomes"]))
        self.materials = tuple(map(Swatch._make, told["materials"]))
        self.tiles = tuple(map(Swatch._make, told["tiles"]))
        self.block_types = tuple(map(BlockType._make, told["block_types"]))
        self.scatter_rules = tuple(map(ScatterRule._make, told["scatter_rules"]))
