"""Taking a world to another process."""

from __future__ import annotations

import hashlib
import os
import threading
from collections import OrderedDict
from typing import NamedTuple

from ._native import Engine

#: A worker gets the same world again and again, and should not solve its erosion each time.
MOST_KEPT = 4


class Packed(NamedTuple):
    """All that a world is made from."""

    inputs: tuple[tuple[bytes, bytes, bool], ...]
    seed: str
    settings: tuple[tuple[str, str], ...]

    def digest(self) -> str:
        """The same on every machine and in every run."""
        outline = [(name, len(content), built_in) for name, content, built_in in self.inputs]
        digest = hashlib.sha256(ascii((outline, self.seed, self.settings)).encode())
        for _, content, _ in self.inputs:
            digest.update(content)
        return digest.hexdigest()


_kept: OrderedDict[str, Engine] = OrderedDict()
_lock = threading.Lock()


def unpack(digest: str, packed: Packed) -> Engine:
    """The engine that this process last made for that digest, with its caches, or else a new one."""
    with _lock:
        if digest not in _kept:
            _kept[digest] = Engine.restore(*packed)
        _kept.move_to_end(digest)
        if len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
        return _kept[digest]


def _renew_lock() -> None:
    global _lock
    _lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)
