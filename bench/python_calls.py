"""Times requests from Python and from C++ in turn, in one process, and checks that their bits agree.

Each request is repeated, so the world's caches are full: that leaves the least work to hide the cost of a call.

    /usr/bin/python3 bench/python_calls.py [--build build/release] [--threads N] [--seconds S]
"""

import argparse
import ctypes
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

RECIPES = {
    "one noise": '[fields]\nheight = "40 * perlin(period = 200)"',
    "starter": 'extends = "starter"',
    "overworld": 'extends = "overworld"',
}
ROUND_SECONDS = 0.003
FEWEST_ROUNDS = 5


def seconds_each(calls: int, request: Callable[[Any], object], out: object) -> float:
    request(out)  # As in C++, this brings the result into the cache.
    start = time.perf_counter()
    for _ in range(calls):
        request(out)
    return (time.perf_counter() - start) / calls


def race(name: str, ours: Callable[[Any], Any], native: Any, extras: tuple[Any, ...],
         given: argparse.Namespace) -> None:
    """`ours(out)` and the C++ function make the same request. Prints the best time of each."""
    expected = ours(None)
    out = np.zeros_like(expected)
    native.restype = ctypes.c_double

    def theirs(calls: int) -> float:
        return float(native(calls, given.threads, ctypes.c_void_p(out.ctypes.data), *extras))

    if theirs(1) < 0 or out.tobytes() != expected.tobytes():
        sys.exit(f"{name}: Python and C++ differ")
    calls = max(1, round(ROUND_SECONDS / seconds_each(1, ours, out)))
    runners: list[Callable[[], float]] = [lambda: theirs(calls), lambda: seconds_each(calls, ours, out),
                                          lambda: seconds_each(calls, ours, None)]
    rounds: list[list[float]] = []
    end = time.process_time() + given.seconds
    while len(rounds) < FEWEST_ROUNDS or time.process_time() < end:
        # In any order, since each leaves the caches to the next.
        took = {index: runners[index]() for index in random.sample(range(3), 3)}
        rounds.append([took[index] for index in range(3)])
    cpp, reused, fresh = np.min(rounds, axis=0)
    columns = "".join(f"{1e6 * (python - cpp):+11.1f} us {python / cpp:6.3f}x" for python in (reused, fresh))
    print(f"{name:36}{1e6 * cpp:11.1f} us{columns}", flush=True)


def race_world(label: str, world: Any, cpp: ctypes.CDLL, given: argparse.Namespace) -> None:
    threads = given.threads
    corner = (-1024, -1024)  # The overworld has land there, for any seed.
    for side in (1024, 32):
        race(f"{label}: grid {side}x{side}",
             lambda out: world.grid("height", origin=corner, size=(side, side), step=1, out=out, threads=threads),
             cpp.time_grid, (side,), given)
    for count in (100_000, 32):
        xs, zs = np.random.default_rng(count).uniform(-1024, 0, (2, count))
        race(f"{label}: sample {count} points", lambda out: world.sample("height", xs, zs, out=out, threads=threads),
             cpp.time_sample, (count, ctypes.c_void_p(xs.ctypes.data), ctypes.c_void_p(zs.ctypes.data)), given)
    for side, layers in ((128, 256), (32, 32)):
        origin, size = (corner[0], -layers // 2, corner[1]), (side, layers, side)
        race(f"{label}: blocks {side}x{layers}x{side}",
             lambda out: world.blocks(origin=origin, size=size, out=out, threads=threads),
             cpp.time_blocks, (side, layers), given)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build" / "release")
    parser.add_argument("--threads", type=int, default=1, help="0 is every core")
    parser.add_argument("--seconds", type=float, default=2, help="for each line")
    given = parser.parse_args()

    sys.path.insert(0, str(given.build / "python"))
    import drumlin

    cpp = ctypes.CDLL(str(next((given.build / "bench").glob("drumlin_python_calls.*"))))
    seed = random.randrange(1 << 30)
    print(f"{f'seed {seed}, threads {given.threads}':36}{'C++':>14}{'Python with out=':>22}{'with a new array':>22}")
    for label, text in RECIPES.items():
        cpp.open_world(text.encode(), seed)
        race_world(label, drumlin.World.from_text(text, seed), cpp, given)


if __name__ == "__main__":
    main()
