"""Dask arrays."""

from __future__ import annotations

import hashlib
import numbers
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as arguments
from . import _native
from ._errors import RequestError

if TYPE_CHECKING:
    from dask.array.core import Array as DaskArray

    from ._world import World

_FLAT_CHUNKS = 1024
_SOLID_CHUNKS = 256
#: Dask lists the chunks along each axis before it does anything else.
_MOST_CHUNKS_ALONG = 2**20


class Source(ABC):
    """An array that makes whatever is read from it. A graph holds it once, and every task refers to it."""

    dtype: np.dtype[Any]

    def __init__(self, world: World, label: str, request: tuple[Any, ...], threads: int) -> None:
        self.world, self.label, self.request, self.threads = world, label, request, threads
        self.shape = self.grid().shape()
        self.ndim = len(self.shape)

    @abstractmethod
    def grid(self) -> _native.Grid:
        """The whole array's."""

    @abstractmethod
    def fill(self, part: _native.Grid, out: NDArray[Any]) -> None:
        """Makes a slice of it."""

    def __dask_tokenize__(self) -> str:
        return ascii((type(self).__name__, self.world.__dask_tokenize__(), self.label, self.request, self.threads))

    def __getitem__(self, index: Any) -> Any:
        """Dask folds a user's slices and whole numbers into those of a chunk."""
        keys = index if isinstance(index, tuple) else (index,)
        keys += (slice(None),) * (self.ndim - len(keys))
        spans = []
        within: list[int | slice] = []
        for key, length in zip(keys, self.shape):
            chosen = range(length)[key]
            if isinstance(chosen, int):
                spans.append((chosen, chosen + 1))
                within.append(0)
            else:
                spans.append((min(chosen[0], chosen[-1]), max(chosen[0], chosen[-1]) + 1) if chosen else (0, 0))
                within.append(slice(None, None, chosen.step))
        out = arguments.result(None, tuple(end - begin for begin, end in spans), self.dtype)
        if out.size > 0:
            self.fill(self.grid().slice(spans), out)
        picked = out[tuple(within)]
        return picked if picked.size == out.size else picked.copy()


class FieldSource(Source):
    """Its label is the field, and its request a region and a detail."""

    dtype = arguments.FLOAT32

    def grid(self) -> _native.Grid:
        return self.world._engine.region(self.request[0])

    def fill(self, part: _native.Grid, out: NDArray[Any]) -> None:
        self.world._engine.grid(self.label, self.request[1], part, out, self.threads)


class BlockSource(Source):
    """Its request is an origin and a size."""

    dtype = arguments.UINT16

    def grid(self) -> _native.Grid:
        return _native.block_grid(*self.request)

    def fill(self, part: _native.Grid, out: NDArray[Any]) -> None:
        self.world._engine.blocks(part, out, self.threads)


def _check_chunks(chunks: Any, shape: tuple[int, ...]) -> None:
    for side, length in zip(chunks if isinstance(chunks, (tuple, list)) else (chunks,) * len(shape), shape):
        if not isinstance(side, numbers.Real) or side == -1:
            continue
        if arguments.whole("chunks", side) < 1:
            raise RequestError(f"a chunk's side must be at least 1, or -1 for the whole axis, not {side}")
        if length / float(side) > _MOST_CHUNKS_ALONG:
            raise RequestError(f"{length} samples would be over {_MOST_CHUNKS_ALONG} chunks of {side} along one axis",
                               "use larger chunks, or a smaller size")


def lazy_array(source: Source, chunks: Any) -> DaskArray:
    try:
        from dask.array import core
    except ImportError as error:
        raise ImportError("a lazy array needs Dask: pip install 'dask[array,distributed]'") from error

    if chunks is None:
        chunks = _FLAT_CHUNKS if source.ndim == 2 else _SOLID_CHUNKS
    _check_chunks(chunks, source.shape)
    chunks = core.normalize_chunks(chunks, source.shape, dtype=source.dtype)
    token = hashlib.sha256(ascii((source.__dask_tokenize__(), chunks)).encode()).hexdigest()[:32]
    return core.from_array(source, chunks, name=f"drumlin-{source.label}-{token}", asarray=False, fancy=False,
                           meta=np.empty((0,) * source.ndim, source.dtype))
