"""Opening a world, what it tells, pickling it, and the package's types."""

import ast
import copy
import gc
import pickle
import re
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
from support import HILLS, assert_same_bits, hills, program, python, write_recipe_with_files

import drumlin


def test_a_world_tells_what_it_has(world):
    assert (world.name, world.seed, world.sea_level, world.bounds) == ("<text>", 3, -2, None)
    assert world.fields == ("ramp", "fine", "height", "solid", "root")
    assert repr(dict(world.params)) == "{'relief': 30.0, 'count': 3, 'style': 'ridged', 'caves': True}"
    assert world.param_info["relief"] == drumlin.Param("relief", 30, "Height of the hills", 0, 400, None, ())
    assert world.param_info["style"].choices == ("ridged", "billow")
    assert world.biomes == (("beach", (0xe8, 0xd9, 0xa0)), ("forest", (0x4c, 0x8a, 0x3c)))
    assert [(rule.name, rule.spacing) for rule in world.scatter_rules] == [("oak", 17), ("marker", 40)]
    assert world.block_names[:2] == ("air", "water") and world.block_types[1].liquid
    assert drumlin.World("island").bounds == ((-2048, -2048), (4096, 4096))
    with pytest.raises(TypeError):
        world.params["relief"] = 1


def test_the_lists_and_the_version_are_those_of_the_command_line():
    listed = program("list")
    assert "island" in drumlin.recipes()
    assert all(name in listed and summary in listed for name, summary in drumlin.recipes().items())
    assert {"png", "map", "unity", "glb"} <= set(drumlin.formats())
    assert drumlin.__version__ in program("--version")


def test_seeds_are_numbers_or_text():
    def heights(seed):
        return hills(seed=seed).grid(size=8).tobytes()

    assert heights(7) == heights("7") == heights(np.uint8(7)) != heights(8)
    assert heights(-1) == heights(2**64 - 1)
    assert heights(None) == heights(3) != heights(0)
    assert hills(seed="søster").seed == "søster"


def test_replace_keeps_what_it_is_not_given(world):
    changed = world.replace(params={"relief": np.float32(0.1), "caves": np.False_}).replace("a", {"style": "billow"})
    assert changed == hills(seed="a", params={"style": "billow", "caves": False, "relief": float(np.float32(0.1))})
    assert changed != world == hills() and len({world, hills(), changed}) == 2
    assert repr(world.replace(params={"count": 2})) == "World('<text>', seed=3, params={'count': 2})"
    assert_same_bits(drumlin.World.from_text(changed.recipe_text()).grid(size=16), changed.grid(size=16))


def test_text_as_editors_save_it_gives_the_same_world(world, tmp_path):
    text = "\ufeff" + HILLS.replace("\n", "\r\n")
    (tmp_path / "HILLS.TOML").write_bytes(text.encode())
    for other in (drumlin.World.from_text(text), drumlin.World(tmp_path / "HILLS.TOML")):
        assert_same_bits(other.grid(size=16), world.grid(size=16))


def test_a_text_finds_files_from_the_folder_of_its_name(tmp_path):
    file = write_recipe_with_files(tmp_path)
    assert drumlin.World.from_text(file.read_text(), name=file) == drumlin.World(file)


def test_a_pickle_carries_every_file_to_another_process(tmp_path):
    world = drumlin.World(write_recipe_with_files(tmp_path / "recipe"), seed="s", params={"relief": 1 / 3})
    (tmp_path / "world.pickle").write_bytes(pickle.dumps(world))
    shutil.rmtree(tmp_path / "recipe")
    shown = python("""
        import pickle, numpy
        world = pickle.load(open("world.pickle", "rb"))
        numpy.save("heights.npy", world.grid(size=64))
        print(world, world.replace().__dask_tokenize__())
    """, cwd=tmp_path)
    assert shown == f"{world} {world.__dask_tokenize__()}"
    assert_same_bits(np.load(tmp_path / "heights.npy"), world.grid(size=64))


def test_a_changed_image_makes_another_world(tmp_path):
    file = write_recipe_with_files(tmp_path)
    before = copy.deepcopy(drumlin.World(file))
    np.zeros((64, 64), "u2").tofile(tmp_path / "parts" / "höhe.r16")
    after = copy.deepcopy(drumlin.World(file))
    assert before != after and (before.grid(size=8) != after.grid(size=8)).all()


def test_a_pickle_carries_its_own_version_of_a_built_in_recipe():
    pickled = pickle.dumps(drumlin.World.from_text('extends = "starter"', seed="unpickled once"))
    assert pickle.loads(pickled.replace(b"sea_level = 0", b"sea_level = 9")).sea_level == 9


def test_a_process_keeps_the_last_few_worlds_that_it_was_sent():
    def sent(seed):
        return pickle.loads(pickle.dumps(hills(seed=seed)))._engine

    first = weakref.ref(sent(100))
    assert first() is sent(100)
    for seed in range(drumlin._carrying.MOST_KEPT):
        sent(seed)
    gc.collect()
    assert first() is None


def test_the_stub_has_the_native_modules_names_and_numbers_of_arguments():
    def check(body, owner):
        named = {node.target.id if isinstance(node, ast.AnnAssign) else node.name: node for node in body
                 if isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.AnnAssign))}
        assert set(named) == {name for name in vars(owner) if not name.startswith("_")}
        for name, node in named.items():
            if isinstance(node, ast.ClassDef):
                check(node.body, getattr(owner, name))
            elif isinstance(node, ast.FunctionDef):
                taken = re.findall(r"\b(?:self|arg\d+): ", getattr(owner, name).__doc__)
                assert len(taken) == len(node.args.posonlyargs + node.args.args), name

    package = Path(drumlin.__file__).parent
    assert (package / "py.typed").exists()
    check(ast.parse((package / "_native.pyi").read_text()).body, drumlin._native)
