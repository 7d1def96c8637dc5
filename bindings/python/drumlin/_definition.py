"""A world as a value: opening it, what it has, comparing and pickling."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, TypeVar

from . import _arguments as arguments
from . import _carrying, _native
from ._native import Engine
from ._records import Area, BlockType, Facts, Param, ParamValue, ScatterRule, Swatch

_Self = TypeVar("_Self", bound="Definition")


def _optional_seed(seed: object) -> str | None:
    return None if seed is None else arguments.seed_text(seed)


def _working_folder() -> bytes:
    try:
        return os.getcwdb()
    except FileNotFoundError:
        return b""


class Definition:
    """The part of `World` that asks for no terrain."""

    def __init__(self, recipe: arguments.FilePath, seed: int | str | None = None,
                 params: Mapping[str, ParamValue] | None = None) -> None:
        name = arguments.path("recipe", recipe)
        if b"\n" in name:
            raise ValueError("recipe must be a file or a built-in name: for a recipe's text, use World.from_text")
        self._adopt(Engine.open(name, _optional_seed(seed), arguments.settings(params)), _working_folder())

    def _adopt(self: _Self, engine: Engine, folder: bytes, digest: str | None = None) -> _Self:
        self._engine = engine
        self._facts = Facts(engine.facts())
        self._folder = folder  # Where the recipe's relative paths start.
        self._known_digest = digest
        return self

    @classmethod
    def from_text(cls: type[_Self], text: str, seed: int | str | None = None,
                  params: Mapping[str, ParamValue] | None = None, *, name: arguments.FilePath = "<text>") -> _Self:
        """The world of a recipe's text. `name` appears in errors, and files are looked for from its folder."""
        engine = Engine.parse(arguments.path("name", name), arguments.text("text", text).encode(),
                              _optional_seed(seed), arguments.settings(params))
        return cls.__new__(cls)._adopt(engine, _working_folder())

    def replace(self: _Self, seed: int | str | None = None, params: Mapping[str, ParamValue] | None = None) -> _Self:
        """Another world of the same recipe, which is not read again. What is not given stays as it is here."""
        engine = self._engine.derive(self._facts.seed if seed is None else arguments.seed_text(seed),
                                     [*self._facts.settings, *arguments.settings(params)])
        return type(self).__new__(type(self))._adopt(engine, self._folder)

    @property
    def name(self) -> str:
        """The recipe's file, or its name if it is built in."""
        return self._facts.name

    @property
    def seed(self) -> int | str:
        text = self._facts.seed
        return int(text) if re.fullmatch(r"[-+]?[0-9]{1,99}", text) else text

    @property
    def params(self) -> Mapping[str, ParamValue]:
        """The values in force. To change one, use `replace`."""
        return MappingProxyType({param.name: param.value for param in self._facts.params})

    @property
    def param_info(self) -> Mapping[str, Param]:
        """Those with their ranges, choices and descriptions."""
        return MappingProxyType({param.name: param for param in self._facts.params})

    @property
    def fields(self) -> tuple[str, ...]:
        """The recipe's own. biome, tile and water_level can be sampled too, and slope if the recipe uses it."""
        return self._facts.fields

    @property
    def sea_level(self) -> float | None:
        return self._facts.sea_level

    @property
    def bounds(self) -> Area | None:
        return self._facts.bounds

    @property
    def biomes(self) -> tuple[Swatch, ...]:
        return self._facts.biomes

    @property
    def materials(self) -> tuple[Swatch, ...]:
        return self._facts.materials

    @property
    def tiles(self) -> tuple[Swatch, ...]:
        return self._facts.tiles

    @property
    def scatter_rules(self) -> tuple[ScatterRule, ...]:
        return self._facts.scatter_rules

    @property
    def block_types(self) -> tuple[BlockType, ...]:
        """By id. Air is 0 and water is 1 in every world."""
        return self._facts.block_types

    @property
    def block_names(self) -> tuple[str, ...]:
        """By id."""
        return tuple(block.name for block in self._facts.block_types)

    def recipe_text(self) -> str:
        """The recipe, comments and all, with the seed and params in force written in as its own."""
        return self._engine.recipe_text()

    def _packed(self) -> _carrying.Packed:
        return _carrying.Packed(tuple(self._engine.inputs(True)), self._facts.seed, self._facts.settings)

    def _digest(self) -> str:
        if self._known_digest is None:
            self._known_digest = self._packed().digest()
        return self._known_digest

    def __getstate__(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name not in ("_engine", "_facts")}
        return {**own, "_known_digest": self._digest(), "_packed": tuple(self._packed())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: value for name, value in state.items() if name != "_packed"})
        digest = state["_known_digest"]
        self._adopt(_carrying.unpack(digest, _carrying.Packed(*state["_packed"])), state["_folder"], digest)

    def __dask_tokenize__(self) -> str:
        return f"drumlin {_native.version} {self._digest()}"

    def __eq__(self, other: object) -> bool:
        """Whether it has the same files by the same names, the same seed, and the same params set."""
        if not isinstance(other, Definition):
            return NotImplemented
        return self._digest() == other._digest()

    def __hash__(self) -> int:
        return hash(self._digest())

    def __repr__(self) -> str:
        values = self.params
        changed = {name: values[name] for name, _ in self._facts.settings}
        return f"{type(self).__name__}({self.name!r}, seed={self.seed!r}{f', params={changed}' if changed else ''})"
