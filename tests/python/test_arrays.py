"""Requests give the right values in the right places, and the bits that the command line does."""

import io
import json
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from support import assert_same_bits, program

import drumlin


def whole(request, *arguments, **options):
    """Only the main thread makes a long request in pieces."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(request, *arguments, **options).result()


def test_a_grid_runs_x_fastest_from_its_origin(world):
    assert_same_bits(world.grid("ramp", origin=(10, -1), size=(3, 2), step=2),
                     np.float32([[1010, 1012, 1014], [-990, -988, -986]]))


@pytest.mark.parametrize("x", [0, -70.25, 10**12])
def test_a_grid_has_the_bits_of_the_command_line(tmp_path, x):
    program("export", "starter", "-o", tmp_path / "a.npy", "--seed", "nad labs", "--set", "relief=123.4",
            "--origin", f"{x},-9", "--size", "70,45", "--step", 1.7)
    world = drumlin.World("starter", seed="nad labs", params={"relief": 123.4})
    assert_same_bits(world.grid("height", origin=(x, -9), size=(70, 45), step=1.7), np.load(tmp_path / "a.npy"))


def test_the_default_region_and_a_detail_are_those_of_the_command_line(tmp_path):
    program("export", "island", "-o", tmp_path / "a.npy", "--step", 64, "--detail", 64)
    assert_same_bits(drumlin.World("island").grid(step=64, detail=64), np.load(tmp_path / "a.npy"))


def test_layers_and_blocks_have_the_bits_of_the_command_line(world, recipe, tmp_path):
    region = ("--origin", "-20,7", "--size", "50,40", "--y", "-30,30")
    program("export", recipe, "-o", tmp_path / "solid.npy", "--field", "solid", *region)
    program("export", recipe, "-o", tmp_path / "blocks.npy", "--format", "blocks", *region)
    assert_same_bits(world.grid("solid", (-20, 7), (50, 40), y=(-30, 30)), np.load(tmp_path / "solid.npy"))
    blocks = world.blocks(origin=(-20, -30, 7), size=(50, 60, 40))
    assert_same_bits(blocks, np.load(tmp_path / "blocks.npy"))
    assert {"air", "stone", "grass"} <= {world.block_names[block] for block in np.unique(blocks)}


def test_points_have_the_bits_of_the_command_line(world, recipe):
    xs, zs = np.random.default_rng(1).uniform(-1e6, 1e6, (2, 50))
    printed = program("sample", recipe, text="".join(f"{x},{z}\n" for x, z in zip(xs.tolist(), zs.tolist())))
    assert_same_bits(world.sample("height", xs, zs), np.loadtxt(io.StringIO(printed), np.float32, delimiter=",")[:, 2])


def test_points_at_a_grids_axes_broadcast_to_that_grid(world):
    region = dict(origin=(1e9 + 0.1, -3.3), size=(31, 17), step=0.7, y=(-9, 9))
    xs, zs, ys = world.axes(**region)
    assert_same_bits(world.sample("solid", xs, zs[:, None], y=ys[:, None, None]), world.grid("solid", **region))
    assert_same_bits(world.sample("fine", xs, zs[:, None]), world.grid("fine", **region)[0])


def test_coordinates_may_be_any_real_numbers_in_any_layout(world):
    xs = np.arange(12.0).reshape(3, 4)
    unaligned = np.frombuffer(b"\0" + xs.tobytes(), np.float64, offset=1).reshape(3, 4)
    for given in (xs.tolist(), xs.astype("i2"), xs.astype(">f8"), xs.astype("f4"), np.asfortranarray(xs), unaligned,
                  np.repeat(xs, 2, axis=1)[:, ::2]):
        assert_same_bits(world.sample("ramp", given, np.ones((3, 4))), np.float32(xs - 1000))
    one = world.sample("ramp", 5, 2)
    assert type(one) is np.float32 and one == -1995
    assert world.sample("ramp", [], []).shape == (0,)


def test_out_is_filled_and_returned(world, tmp_path):
    requests = [lambda **out: world.grid(size=(9, 7), **out), lambda **out: world.blocks((0, -9, 0), 20, **out),
                lambda **out: world.sample("height", [1, 2], [3, 4], **out), lambda **out: world.map(size=9, **out),
                lambda **out: world.surface("color", size=(9, 7), **out)]
    for index, request in enumerate(requests):
        expected = request()
        out = np.memmap(tmp_path / str(index), expected.dtype, "w+", shape=(3, *expected.shape))
        out[...] = 77
        middle = out[1]
        assert request(out=middle) is middle
        assert_same_bits(middle, expected)
        assert (out[::2] == 77).all()


def test_no_array_is_copied(world):
    xs = pickle.loads(pickle.dumps(np.zeros(1 << 20)))  # As it comes from another process, with a dtype of its own.
    out = np.empty(xs.shape, np.float32)
    tracemalloc.start()
    world.sample("ramp", xs, xs, out=out)
    with_out = tracemalloc.get_traced_memory()[1]
    grid = world.grid("ramp", size=1024)
    without = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert with_out < 50_000 and without < grid.nbytes + 50_000
    assert grid.flags.owndata and grid.flags.writeable


@pytest.mark.parametrize("size, y", [((1500, 1100), None), ((40_000, 70), None), ((2_500_000, 1), None),
                                     ((1100, 1000), (0, 0.25)), ((1, 1), (0, 1.7e6))])
def test_a_grid_made_in_pieces_is_the_same(world, size, y):
    options = dict(origin=(1e9 + 0.1, 0.3), size=size, step=0.1, y=y)
    assert_same_bits(world.grid("fine", **options), whole(world.grid, "fine", **options))


def test_other_requests_made_in_pieces_are_the_same(world):
    xs, zs = np.random.default_rng(1).uniform(-1e6, 1e6, (2, 1_200_000))
    for request in (lambda: world.sample("fine", xs, zs), lambda: world.blocks((-7, -50, 3), (300, 300, 200)),
                    lambda: world.surface("weights", size=(1100, 1000)),
                    lambda: world.surface("color", size=(17_000, 65))):
        assert_same_bits(request(), whole(request))


def test_threads_change_nothing_and_may_share_a_world(world):
    expected = world.grid(size=400, threads=1), world.blocks((0, -20, 0), 48, threads=1)
    with ThreadPoolExecutor(6) as pool:
        for grid, blocks in pool.map(lambda count: (world.grid(size=400, threads=count),
                                                    world.blocks((0, -20, 0), 48, threads=count)), [0, 1, 2, 999] * 3):
            assert_same_bits(grid, expected[0])
            assert_same_bits(blocks, expected[1])


def test_a_surface_agrees_with_the_fields(world):
    region = dict(origin=(-90, 40), size=(200, 100))
    height = world.grid("height", **region)
    assert_same_bits(world.surface("height", **region), height)
    assert (world.surface("water_level", **region) == -2).all()
    for name in ("biome", "tile", "water_level"):
        assert (world.grid(name, **region) == world.surface(name, **region)).all()
    biome = world.surface("biome", **region)
    assert_same_bits(biome, np.uint16(height >= 0))
    assert set(np.unique(biome)) == {0, 1}
    assert_same_bits(world.surface("tile", **region), biome)
    weights = world.surface("weights", **region)
    assert weights.shape == (2, 100, 200) and np.allclose(weights.sum(axis=0), 1)
    assert {tuple(color) for color in world.surface("color", **region)[weights[1] == 1]} == {world.biomes[1].color}
    density = world.surface("density", **region)
    assert (density[0][biome == 0] == 0).all() and (density[0][biome == 1] > 0).all()
    assert drumlin.World("starter").surface("density", size=4).shape == (0, 4, 4)


@pytest.mark.parametrize("threads", [0, 1])
def test_a_map_has_the_pixels_of_the_command_line(world, recipe, tmp_path, threads):
    program("export", recipe, "-o", tmp_path / "map.png", "--format", "map", "--size", "150,300", "--step", 2)
    assert_same_bits(world.map(size=(150, 300), step=2, threads=threads), np.asarray(Image.open(tmp_path / "map.png")))


def test_scatter_is_that_of_the_command_line(world, recipe, tmp_path):
    program("export", recipe, "-o", tmp_path / "a.json", "--format", "points", "--origin", "-100,50", "--size", 300)
    expected = [(one["rule"], one["x"], one["y"], one["z"], np.float32(one["turn"]), np.float32(one["size"]),
                 one["variant"]) for one in json.loads((tmp_path / "a.json").read_text())]
    found = world.scatter(origin=(-100, 50), size=300)
    assert len(found) > 50
    assert sorted((world.scatter_rules[one["rule"]].name, *one[["x", "y", "z", "turn", "size", "variant"]])
                  for one in found) == sorted(expected)
    assert (found["anchor"][:, 0] == np.floor(found["x"])).all()
    assert_same_bits(world.scatter((-100, 50), 300, rules="marker"), found[found["rule"] == 1])
    assert len(world.scatter((0, 0), 0)) == len(drumlin.World("starter").scatter()) == 0


def test_scatter_made_in_bands_is_the_same(world, monkeypatch):
    area = dict(origin=(-200.3, -300.7), size=(500.2, 700.9))
    expected = world.scatter(**area)
    monkeypatch.setattr(drumlin._areas, "_BAND_SQUARE_METRES", 1)
    assert_same_bits(world.scatter(**area), expected)


def test_slope_is_a_field_of_a_recipe_that_uses_it():
    world = drumlin.World.from_text("[fields]\nheight = 'x'\nsteep = 'slope > 30'")
    assert np.allclose(world.grid("slope", size=3), 45)


def test_rivers_run_down_along_their_water():
    island = drumlin.World("island")
    rivers = island.rivers(origin=(-1600, -400), size=800)
    assert len(rivers) > 1 and {river.end for river in rivers} <= {"sea", "lake", "river", "edge"}
    for points, _ in rivers:
        assert len(points) >= 2 and (np.diff(points["surface"]) <= 0).all() and (points["catchment"] > 0).all()
        assert (island.sample("river_distance", points["x"][1:-1], points["z"][1:-1]) < points["width"][1:-1]).all()
    assert drumlin.World("starter").rivers() == []
