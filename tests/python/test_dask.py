"""Lazy arrays, in this process and on a cluster of two workers that listen on the loopback interface alone."""

import pickle
import shutil
import subprocess
import sys

import dask
import numpy as np
import pytest
import workers
from dask.distributed import Client, LocalCluster
from support import EXAMPLES, assert_same_bits, hills, python, write_recipe_with_files

import drumlin

# Moving the origin to each chunk's corner would round these positions differently.
AWKWARD = dict(origin=(1e9 + 0.1, -0.3), size=(130, 90), step=0.1)


@pytest.mark.parametrize("chunks", [None, 37, (7, 130), (-1, 1), "auto", ((1, 89), (100, 30))])
def test_any_chunks_give_the_bits_of_one_request(world, chunks):
    assert_same_bits(world.to_dask("fine", chunks=chunks, **AWKWARD).compute(), world.grid("fine", **AWKWARD))


def test_layers_and_blocks_do_too(world):
    region = dict(origin=(3, -9), size=(40, 30), y=(-20, 20))
    assert_same_bits(world.to_dask("solid", chunks=17, **region).compute(), world.grid("solid", **region))
    box = (3, -20, -9), (40, 50, 30)
    assert_same_bits(world.blocks_to_dask(*box, chunks=(25, 16, 33)).compute(), world.blocks(*box))


@pytest.mark.parametrize("index", [np.s_[5], np.s_[-1, 70], np.s_[3:80:7, 50:], np.s_[::-3, 100:2:-9], np.s_[4:4],
                                   np.s_[[3, 60, 2]], np.s_[None, :, 9], np.s_[..., ::200]])
def test_slices_are_those_of_the_whole(world, index):
    assert_same_bits(world.to_dask("fine", chunks=40, **AWKWARD)[index].compute(), world.grid("fine", **AWKWARD)[index])


def test_nothing_is_made_until_it_is_asked_for(world):
    vast = world.to_dask("root", origin=(-1000, 0), size=10**6)
    assert (vast.shape, vast.dtype, vast.chunksize) == ((10**6, 10**6), np.float32, (1024, 1024))
    assert vast[900_000, 1000 + 700**2].compute() == 700
    with pytest.raises(drumlin.RequestError, match="NaN"):
        vast[0, 0].compute()


def test_names_follow_all_that_decides_the_values_and_nothing_else(world):
    assert python("import support; print(support.hills().to_dask().name)") == world.to_dask().name
    arrays = [world.to_dask(), world.to_dask("fine"), world.to_dask(origin=(1e-9, 0)), world.to_dask(size=9),
              world.to_dask(step=2), world.to_dask(y=(0, 1)), world.to_dask(detail=8), world.to_dask(chunks=99),
              hills(seed=4).to_dask(), hills(params={"relief": 31}).to_dask(), world.blocks_to_dask((0, 0, 0), 4),
              world.blocks_to_dask((0, 1, 0), 4)]
    assert len({array.name for array in arrays}) == len(arrays)


def test_a_graph_holds_its_world_once(world):
    [array] = dask.optimize((world.to_dask(size=100, chunks=10) + 1)[5:])
    holding = [task for task in dict(array.dask).values() if b"Height of the hills" in pickle.dumps(task)]
    assert len(holding) == 1


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with dask.config.set({"temporary-directory": str(tmp_path_factory.mktemp("dask"))}):
        with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0",
                          scheduler_kwargs={"dashboard": False}) as cluster, Client(cluster) as client:
            yield client


def test_each_worker_makes_a_world_once_without_its_files_and_starts_no_threads(client, tmp_path):
    world = drumlin.World(write_recipe_with_files(tmp_path / "recipe"))
    shutil.rmtree(tmp_path / "recipe")
    client.run(workers.watch_engines)
    for field in ("height", "land"):
        assert_same_bits(world.to_dask(field, size=400, chunks=100).compute(), world.grid(field, size=400))
    seen = list(client.run(workers.seen).values())
    assert sum(len(one["requests"]) for one in seen) >= 32
    for one in seen:
        assert one["made"] <= 1 and set(one["requests"]) <= {1}


def test_a_workers_error_comes_back_whole(client, world):
    with pytest.raises(drumlin.RequestError) as caught:
        world.to_dask("root", origin=(-1, 0), size=1).compute()
    assert "sqrt" in caught.value.help


def test_the_bake_example_loses_nothing_when_a_worker_is_killed_midway(client, world, recipe, tmp_path):
    tiles, note = tmp_path / "tiles", tmp_path / "killed"
    client.register_worker_plugin(workers.DieMidway(tiles, 12, note))
    before = set(client.run(workers.process_id).values())
    subprocess.run([sys.executable, EXAMPLES / "bake_dask.py", recipe, tiles, "--size", "1000", "--tile", "128",
                    "--scheduler", client.scheduler.address], check=True, timeout=300)

    killed, written = map(int, note.read_text().split())
    assert killed in before and 12 <= written < 64
    assert len(list(tiles.iterdir())) == 64
    baked = np.block([[np.load(tiles / f"height_x{x}_y{y}.npy") for x in range(8)] for y in range(8)])
    assert_same_bits(baked, world.grid(size=1000))
