"""The requests that a world answers."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _areas, _export, _lazy, _native
from . import _arguments as arguments
from ._arguments import FLOAT32, UINT8, UINT16, FilePath, Numbers, Size
from ._definition import Definition
from ._errors import Error, RequestError
from ._records import RIVER_POINT, River

if TYPE_CHECKING:
    from dask.array.core import Array as DaskArray

Layer = Literal["height", "water_level", "biome", "tile", "color", "weights", "density"]

_LAYER_TYPES: dict[str, np.dtype[Any]] = {"height": FLOAT32, "water_level": FLOAT32, "biome": UINT16, "tile": UINT16,
                                          "color": UINT8, "weights": FLOAT32, "density": FLOAT32}
_THUMBNAIL_SIDE = 512


class World(Definition):
    """A recipe with its seed and params fixed. It never changes, and any threads may share it.

    `recipe` is a file or the name of a built-in recipe. `seed` is a whole number or any text.

    A value depends on its position alone: every request gives the same bits there, on any machine. They share these:

    origin   The north-west corner. By default the region is centred on the world's bounds, or on 0.
    size     Along x and then z. One number is a square. By default the world's bounds, or 1024.
    step     Metres between samples.
    detail   Leaves out features smaller than this many metres. Give about `step` for a wide view of an eroded world.
    out      A C-contiguous array of the result's shape and dtype, to fill and return.
    threads  The most to use: 0 is every core. The GIL is released meanwhile.
    """

    __module__ = "drumlin"

    def grid(self, field: str = "height", origin: Numbers | None = None, size: Size | None = None, step: float = 1, *,
             y: Numbers | None = None, detail: float = 0, out: NDArray[np.float32] | None = None,
             threads: int = 0) -> NDArray[np.float32]:
        """A field at `size` samples, shaped (z, x). With y=(low, high), shaped (y, z, x), with `high` left out."""
        grid = self._engine.region(arguments.region(origin, size, step, y))
        out = arguments.result(out, grid.shape(), FLOAT32)
        self._engine.grid(arguments.text("field", field), arguments.number("detail", detail), grid, out,
                          arguments.thread_count(threads))
        return out

    def axes(self, origin: Numbers | None = None, size: Size | None = None, step: float = 1, *,
             y: Numbers | None = None) -> tuple[NDArray[np.float64], ...]:
        """The exact positions of that grid's samples: the xs and the zs, and then any ys."""
        grid = self._engine.region(arguments.region(origin, size, step, y))
        return tuple(first + np.arange(count, dtype=np.float64) * gap for first, count, gap in reversed(grid.axes()))

    def sample(self, field: str, x: ArrayLike, z: ArrayLike, *, y: ArrayLike | None = None, detail: float = 0,
               out: NDArray[np.float32] | None = None, threads: int = 0) -> NDArray[np.float32]:
        """A field at scattered points, in the shape that the coordinates broadcast to. Numbers give a NumPy scalar."""
        xs, zs = arguments.coordinates("x", x), arguments.coordinates("z", z)
        ys = None if y is None else arguments.coordinates("y", y)
        shape = xs.shape
        if zs.shape != shape or (ys is not None and ys.shape != shape):
            shapes = [array.shape for array in (xs, zs, ys) if array is not None]
            try:
                shape = np.broadcast_shapes(*shapes)
            except ValueError:
                raise RequestError(f"the coordinates' shapes do not match: {', '.join(map(str, shapes))}") from None
        values = arguments.result(out, shape, FLOAT32)
        xs, zs = arguments.dense(xs, shape), arguments.dense(zs, shape)
        ys = None if ys is None else arguments.dense(ys, shape)
        if out is not None and any(array is not None and np.may_share_memory(out, array) for array in (xs, zs, ys)):
            raise RequestError("out shares memory with the coordinates")
        self._engine.sample(arguments.text("field", field), arguments.number("detail", detail), xs, zs, ys, values,
                            arguments.thread_count(threads))
        return values if shape or out is not None else values[()]

    def blocks(self, origin: Size, size: Size, *, out: NDArray[np.uint16] | None = None,
               threads: int = 0) -> NDArray[np.uint16]:
        """Indexes into `block_names`, shaped (y, z, x). `origin`, the lowest corner, and `size` are (x, y, z)."""
        corners = _native.block_grid(*arguments.box(origin, size))
        out = arguments.result(out, corners.shape(), UINT16)
        self._engine.blocks(corners, out, arguments.thread_count(threads))
        return out

    def surface(self, layer: Layer, origin: Numbers | None = None, size: Size | None = None, step: float = 1, *,
                detail: float = 0, out: NDArray[Any] | None = None, threads: int = 0) -> NDArray[Any]:
        """One layer of what covers the ground:

        height, water_level  float32 (z, x). Water stands wherever its level is the higher.
        biome, tile          uint16 (z, x): indexes into `biomes` or `tiles`. Outside the bounds the tile is NO_TILE.
        color                uint8 (z, x, 3): the materials' mixed colours, unlit and without water.
        weights              float32 (material, z, x), which sum to 1 at each sample.
        density              float32 (scatter rule, z, x): about how many instances stand on a square metre.
        """
        if arguments.text("layer", layer) not in _LAYER_TYPES:
            raise RequestError(f"a surface has no layer named '{layer}'", f"the layers are: {', '.join(_LAYER_TYPES)}")
        grid = self._engine.region(arguments.region(origin, size, step))
        flat = grid.shape()
        shape = {"color": (*flat, 3), "weights": (len(self.materials), *flat),
                 "density": (len(self.scatter_rules), *flat)}.get(layer, flat)
        out = arguments.result(out, shape, _LAYER_TYPES[layer])
        self._engine.surface(layer, arguments.number("detail", detail), grid, out, arguments.thread_count(threads))
        return out

    def map(self, origin: Numbers | None = None, size: Size | None = None, step: float = 1, *,
            detail: float | None = None, out: NDArray[np.uint8] | None = None, threads: int = 0) -> NDArray[np.uint8]:
        """A shaded picture in sRGB, shaped (z, x, 3). By default it leaves out what is too small for its step."""
        grid = self._engine.region(arguments.region(origin, size, step))
        out = arguments.result(out, (*grid.shape(), 3), UINT8)
        _areas.paint(self._engine, grid, None if detail is None else arguments.number("detail", detail),
                     out.view(np.ndarray), arguments.thread_count(threads))
        return out

    def scatter(self, origin: Numbers | None = None, size: float | Numbers | None = None, *,
                rules: str | Iterable[str] | None = None, threads: int = 0) -> NDArray[np.void]:
        """The trees, rocks and plants in an area of `size` metres, by rule and then from the north.

        Each is a record of x, y, z, `anchor` (the block at its foot), `rule` (an index into `scatter_rules`),
        `variant`, `turn` (degrees clockwise) and `size`. `rules` names those that are wanted.
        """
        return _areas.scatter(self._engine, self._facts, _areas.area(self.bounds, origin, size), rules,
                              arguments.thread_count(threads))

    def rivers(self, origin: Numbers | None = None, size: float | Numbers | None = None, *, detail: float = 0,
               threads: int = 0) -> list[River]:
        """The streams that erode() makes in an area of `size` metres. A coarser `detail` gives only the main ones."""
        area = _areas.area(self.bounds, origin, size)
        traced = self._engine.rivers(*area, arguments.number("detail", detail), arguments.thread_count(threads))
        return [River(np.frombuffer(points, RIVER_POINT), end) for points, end in traced]

    def export(self, path: FilePath, format: str | None = None, *, field: str | None = None,
               origin: Numbers | None = None, size: Size | None = None, step: float | None = None,
               y: Numbers | None = None, range: Numbers | None = None, detail: float | None = None,
               seeds: Iterable[int | str] | None = None, tile: int | None = None, shard: Sequence[int] | None = None,
               tile_pixels: int | None = None, json: bool = False, form: Literal["mesh", "voxel"] | None = None,
               triangles: int | None = None, max_error: float | None = None, instances: int | None = None,
               gpu_instancing: bool = False, tileset: FilePath | None = None, cliffs: float | None = None,
               slice: int | None = None, threads: int = 0,
               progress: Callable[[float], object] | None = None) -> _export.ExportReport:
        """Writes the files that `drumlin export` does, with its options. `drumlin.formats()` lists the formats.

        `progress` is told the share that is done, from 0 to 1, on the calling thread. If it raises, or at Ctrl-C, an
        export that is not yet complete stops and leaves older files as they were.
        """
        region = arguments.region(origin, size, 1 if step is None else step, y)
        if step is None:
            region = (region[0], region[1], None, region[3])
        options = dict(format=format, field=field, range=range, detail=detail, seeds=seeds, tile=tile, shard=shard,
                       tile_pixels=tile_pixels, json=json, form=form, triangles=triangles, max_error=max_error,
                       instances=instances, gpu_instancing=gpu_instancing, tileset=tileset, cliffs=cliffs, slice=slice)
        return _export.export(self._engine, self._folder, path, region, options, threads, progress)

    def to_dask(self, field: str = "height", origin: Numbers | None = None, size: Size | None = None, step: float = 1,
                *, y: Numbers | None = None, detail: float = 0, chunks: Any = None,
                threads: int = 1) -> DaskArray:
        """What `grid` gives, bit for bit, as a lazy Dask array.

        `chunks` is as Dask takes it, in the order of the array's axes: by default 1024 a side, or 256 with `y`.
        `threads` is for each task, since Dask already runs one on every core.
        """
        field, detail = arguments.text("field", field), arguments.number("detail", detail)
        if self._engine.depends_on_y(field, detail) and y is None:
            raise RequestError(f"the field '{field}' depends on y, but no y is given")
        request = (arguments.region(origin, size, step, y), detail)
        return _lazy.lazy_array(_lazy.FieldSource(self, field, request, arguments.thread_count(threads)), chunks)

    def blocks_to_dask(self, origin: Size, size: Size, *, chunks: Any = None, threads: int = 1) -> DaskArray:
        """Likewise for `blocks`."""
        request = arguments.box(origin, size)
        return _lazy.lazy_array(_lazy.BlockSource(self, "blocks", request, arguments.thread_count(threads)), chunks)

    def _repr_png_(self) -> bytes | None:
        """A notebook shows the world at large, as on a sheet of seeds; or only its repr, if it has no map."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "map.png")
            try:
                self.export(file, "map", size=_THUMBNAIL_SIDE, seeds=[self._facts.seed])
            except Error:
                return None
            return file.read_bytes()
