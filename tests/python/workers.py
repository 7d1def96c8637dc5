"""What test_dask.py runs in its workers."""

import os
import signal

from dask.distributed import WorkerPlugin

import drumlin

_seen = {"made": 0, "requests": []}


def process_id():
    return os.getpid()


def watch_engines():
    """Counts the worlds that this process makes, and notes the threads of each request."""
    engine = drumlin._native.Engine
    restore, grid = engine.restore, engine.grid

    def counted(*arguments):
        _seen["made"] += 1
        return restore(*arguments)

    def noted(*arguments):
        _seen["requests"].append(arguments[-1])
        return grid(*arguments)

    engine.restore, engine.grid = staticmethod(counted), noted


def seen():
    return _seen


class DieMidway(WorkerPlugin):
    """Kills the first worker that starts a task once `count` tiles are written. It leaves a note."""

    def __init__(self, tiles, count, note):
        self.tiles, self.count, self.note = tiles, count, note

    def transition(self, key, start, finish, **details):
        written = len(list(self.tiles.glob("*.npy")))
        if finish != "executing" or written < self.count:
            return
        try:
            with self.note.open("x") as note:
                note.write(f"{os.getpid()} {written}")
        except FileExistsError:
            return
        os.kill(os.getpid(), signal.SIGKILL)
