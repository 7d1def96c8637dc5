"""Checks of callers' arguments, which give them as the native module wants them.

They run in every request, so each tries the usual type first.
"""

from __future__ import annotations

import math
import numbers
import os
import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Optional, TypeVar, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import RecipeError, RequestError

Numbers = Union[Sequence[float], NDArray[Any]]
Size = Union[int, Sequence[int], NDArray[Any]]
FilePath = Union[str, "os.PathLike[str]"]
Region = tuple[Optional[tuple[float, ...]], Optional[tuple[int, ...]], Optional[float], Optional[tuple[float, ...]]]

FLOAT32 = np.dtype(np.float32)
FLOAT64 = np.dtype(np.float64)
UINT8 = np.dtype(np.uint8)
UINT16 = np.dtype(np.uint16)

_LARGEST = 2**62
_MOST_THREADS = 2**16
_T = TypeVar("_T")


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {reprlib.repr(value)}")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, "text", value)
    value.encode()  # Raises for a lone surrogate.
    return value


def number(name: str, value: Any) -> float:
    kind = type(value)
    if kind is not float and kind is not int and (kind is bool or not isinstance(value, numbers.Real)):
        raise wrong_type(name, "a number", value)
    try:
        return float(value)
    except OverflowError:
        raise RequestError(f"{name} is far too large") from None


def whole(name: str, value: Any) -> int:
    if type(value) is not int and not number(name, value).is_integer():
        raise RequestError(f"{name} must be a whole number, not {value}")
    if not -_LARGEST <= value <= _LARGEST:
        raise RequestError(f"{name} is far too large")
    return int(value)


def several(name: str, parts: Sequence[str], read: Callable[[str, Any], _T], value: Any) -> tuple[_T, ...]:
    """One value for each of `parts`."""
    if type(value) is not tuple and not _is_list(value):
        raise wrong_type(name, f"({', '.join(parts)})", value)
    if len(value) != len(parts):
        raise RequestError(f"{name} must be ({', '.join(parts)}), not {reprlib.repr(value)}")
    return (read(name, value[0]), read(name, value[1])) if len(parts) == 2 else tuple([read(name, v) for v in value])


def _is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, (str, bytes, bytearray))


def sides(parts: Sequence[str], read: Callable[[str, Any], _T], size: object) -> tuple[_T, ...]:
    """Likewise for a size, where one number stands for every side."""
    if type(size) is int or (type(size) is not tuple and not _is_list(size)):
        return (read("size", size),) * len(parts)
    return several("size", parts, read, size)


def region(origin: object, size: object, step: object, y: object = None) -> Region:
    layers = None if y is None else several("y", ("low", "high"), number, y)
    if layers is not None and not layers[0] < layers[1]:
        raise RequestError(f"there are no layers from y = {layers[0]:g} up to {layers[1]:g}",
                           "the upper end is left out: y=(0, 1) is one layer")
    return (None if origin is None else several("origin", "xz", number, origin),
            None if size is None else sides("xz", whole, size),
            number("step", step),
            layers)


def box(origin: object, size: object) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return several("origin", "xyz", whole, origin), sides("xyz", whole, size)


def thread_count(threads: object) -> int:
    if type(threads) is int and 0 <= threads <= _MOST_THREADS:
        return threads
    count = whole("threads", threads)
    if count < 0:
        raise RequestError(f"threads must be a count, or 0 for every core, not {count}")
    return min(count, _MOST_THREADS)


def path(name: str, value: object) -> bytes:
    if not isinstance(value, (str, bytes, os.PathLike)):
        raise wrong_type(name, "text or a path", value)
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{name} holds a null character")
    return encoded


def seed_text(seed: object) -> str:
    if isinstance(seed, str):
        return text("seed", seed)
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral):
        raise wrong_type("seed", "a whole number or text", seed)
    if int(seed).bit_length() > 64:
        raise RecipeError("the seed does not fit in 64 bits", "use a number from -2**63 to 2**64 - 1, or any text")
    return str(int(seed))


def settings(params: object) -> list[tuple[str, str]]:
    if params is None:
        return []
    if not isinstance(params, Mapping):
        raise wrong_type("params", "a dict of names and values", params)
    return [(text("a param's name", name), _param_text(name, value)) for name, value in params.items()]


def _param_text(name: str, value: object) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, str):
        return text(name, value)
    return repr(number(f"the param '{name}'", value)).removesuffix(".0")


def coordinates(name: str, values: ArrayLike) -> NDArray[Any]:
    if type(values) is not np.ndarray and np.ma.is_masked(values):  # type: ignore[no-untyped-call]
        raise RequestError(f"{name} has masked values, which are not positions")
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        if array.ndim == 0:
            raise wrong_type(name, "a number or an array of them", values)
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def dense(array: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.float64]:
    """The array itself if the library can read it as it is, and otherwise a copy."""
    flags = array.flags
    if array.dtype == FLOAT64 and array.shape == shape and flags.c_contiguous and flags.aligned:
        return array
    copy = np.empty(shape)
    copy[...] = array
    return copy


def result(out: NDArray[Any] | None, shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """`out` if the library can write straight into it, or a new array if there is none."""
    if out is None:
        try:
            return np.empty(shape, dtype)
        except (MemoryError, ValueError):
            gigabytes = math.prod(shape) * dtype.itemsize / 1e9
            raise MemoryError(f"an array of shape {shape} needs {gigabytes:,.0f} GB: "
                              "ask for less, or use export() or to_dask()") from None
    if not isinstance(out, np.ndarray) or (type(out) is not np.ndarray and isinstance(out, np.ma.MaskedArray)):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    if out.dtype != dtype:
        raise TypeError(f"out must be of {dtype}, not {out.dtype}")
    if out.shape != shape:
        raise RequestError(f"out must have the shape {shape}, not {out.shape}", "x is an array's last axis")
    flags = out.flags
    if not flags.writeable:
        raise RequestError("out is read-only")
    if not (flags.c_contiguous and flags.aligned):
        raise RequestError("out must be C-contiguous and aligned", "assign the result to it instead: out[...] = ...")
    return out
