"""Exports, and a notebook's picture."""

import io
import threading

import numpy as np
import pytest
from PIL import Image
from support import program, write_recipe_with_files

import drumlin


def files_in(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize("name, options, flags", [
    ("höhe.png", dict(origin=(5, -7), size=(40, 30), step=2.5, range=(-90, 90)),
     "--origin 5,-7 --size 40,30 --step 2.5 --range -90,90"),
    ("a.npy", dict(field="solid", size=16, y=(-8, 8), detail=4), "--field solid --size 16 --y -8,8 --detail 4"),
    ("sheet.png", dict(seeds=[1, "two"], size=32), "--seeds 1,two --size 32"),
    ("bake", dict(format="f32", size=65, tile=33, shard=(1, 2)), "--format f32 --size 65 --tile 33 --shard 1/2"),
    ("unity", dict(format="unity", size=33), "--format unity --size 33"),
    ("a.txt", dict(format="points", size=99, json=np.True_), "--format points --size 99 --json"),
    ("a.png", dict(format="tiles", size=9, tile_pixels=3), "--format tiles --size 9 --tile-pixels 3"),
    ("a.glb", dict(size=65, triangles=500, instances=3, gpu_instancing=True),
     "--size 65 --triangles 500 --instances 3 --gpu-instancing"),
    ("a.glb", dict(size=33, max_error=0.5), "--size 33 --max-error 0.5"),
    ("a.glb", dict(size=16, form="voxel"), "--size 16 --form voxel"),
    ("a.tmx", dict(size=16, cliffs=3), "--size 16 --cliffs 3"),
    ("a.tmx", dict(size=16, slice=5), "--size 16 --slice z=5"),
])
def test_the_files_are_those_of_the_command_line(recipe, tmp_path, name, options, flags):
    for folder in ("ours", "theirs"):
        (tmp_path / folder).mkdir()
    drumlin.World(recipe).export(tmp_path / "ours" / name, **options)
    program("export", recipe, "-o", tmp_path / "theirs" / name, *flags.split())
    assert files_in(tmp_path / "ours") == files_in(tmp_path / "theirs") != {}


def test_a_tileset_is_read_from_its_file(world, tmp_path):
    with pytest.raises(drumlin.ExportError, match="missing.tsx"):
        world.export(tmp_path / "a.tmx", size=16, tileset=tmp_path / "missing.tsx")


def test_the_report_tells_what_was_written(world, tmp_path):
    report = world.export(tmp_path / "a.r16", size=(40, 30))
    heights = world.grid(size=(40, 30))
    assert report == drumlin.ExportReport("r16", (-20, -15), (40, 30), 1, 2400, report.advice,
                                          range=(heights.min(), heights.max()), sidecar=tmp_path / "a.r16.json")


def test_errors_name_options_as_python_does(world, tmp_path):
    with pytest.raises(drumlin.ExportError, match="the png format cannot take `max_error`"):
        world.export(tmp_path / "a.png", max_error=1)
    with pytest.raises(drumlin.ExportError, match="--odd/a.png"):
        world.export(tmp_path / "--odd" / "a.png")


def test_a_file_of_the_recipe_is_safe_from_any_working_directory(tmp_path, monkeypatch):
    write_recipe_with_files(tmp_path)
    before = files_in(tmp_path)
    monkeypatch.chdir(tmp_path)
    world = drumlin.World("top.toml")
    monkeypatch.chdir(tmp_path / "parts")
    with pytest.raises(drumlin.ExportError, match="the recipe reads it"):
        world.export("höhe.r16", size=8)
    assert files_in(tmp_path) == before


def test_progress_rises_to_one_on_the_calling_thread(world, tmp_path):
    told = []
    world.export(tmp_path / "a.f32", size=300, progress=lambda done: told.append((done, threading.get_ident())))
    assert told == sorted(told) and told[-1][0] == 1 and {thread for _, thread in told} == {threading.get_ident()}


def test_an_exception_from_progress_stops_the_export_and_harms_no_older_file(world, tmp_path):
    world.export(tmp_path / "a.png", size=8)
    before = files_in(tmp_path)
    with pytest.raises(ZeroDivisionError):
        world.export(tmp_path / "a.png", size=30_000, progress=lambda done: 1 / 0)
    assert files_in(tmp_path) == before


def test_a_notebook_shows_a_map_with_land_and_water():
    pixels = np.asarray(Image.open(io.BytesIO(drumlin.World("starter")._repr_png_()))).astype(int)
    assert min(pixels.shape[:2]) >= 512
    red, green, blue = pixels[8:520, 8:520].T
    assert (blue > green + 10).mean() > 0.1 and (green > blue + 10).mean() > 0.1


def test_a_world_with_no_ground_has_no_picture():
    assert drumlin.World.from_text("[fields]\nwet = 'x'")._repr_png_() is None
