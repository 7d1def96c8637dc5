"""Bakes a large world to .npy tiles on a Dask cluster. Workers need Drumlin and the folder, but not the recipe.

    python3 bake_dask.py overworld tiles --size 65536 --scheduler tcp://HOST:8786

Without --scheduler it starts workers on this machine. A lost worker's tiles are made again by the others.
"""

import argparse
import uuid
from pathlib import Path

import dask
import numpy as np
from dask.distributed import Client
from numpy.typing import NDArray

import drumlin


def write_tile(heights: NDArray[np.float32], file: Path) -> None:
    """A tile appears only when it is complete."""
    draft = file.with_name(f".{file.name}.{uuid.uuid4().hex}.draft")
    with draft.open("wb") as stream:
        np.save(stream, heights)
    draft.replace(file)


def bake(world: drumlin.World, folder: Path, size: int, tile: int) -> None:
    folder.mkdir(parents=True)  # Refuses an older one, whose tiles may be another world's.
    tiles = world.to_dask("height", size=size, chunks=tile).to_delayed()
    dask.compute(*(dask.delayed(write_tile)(tiles[row, column], folder / f"height_x{column}_y{row}.npy")
                   for row, column in np.ndindex(tiles.shape)))
    for draft in folder.glob(".*.draft"):  # Those of workers that were lost.
        draft.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipe")
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--seed")
    parser.add_argument("--size", type=int, default=16384, help="samples along the side of the whole")
    parser.add_argument("--tile", type=int, default=2048, help="samples along the side of a tile")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    given = parser.parse_args()

    world = drumlin.World(given.recipe, seed=given.seed)
    with Client(given.scheduler) if given.scheduler else Client(host="127.0.0.1", dashboard_address=None):
        bake(world, given.folder.resolve(), given.size, given.tile)
    print(f"baked {world} into {given.folder}")


if __name__ == "__main__":
    main()
