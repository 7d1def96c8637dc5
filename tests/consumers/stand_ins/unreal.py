"""Stands in for Unreal's module: it takes any call, and prints the layers, trees and actors that a script makes."""

import os
from unittest.mock import MagicMock


class StaticMesh:
    def __init__(self, path):
        self.name = os.path.basename(path)


class Properties(dict):
    set_editor_property = dict.__setitem__
    get_editor_property = dict.__getitem__


def _import(tasks):
    for task in tasks:
        assert os.path.isfile(task["filename"])
        task["imported_object_paths"] = [task["filename"]]


def _expression(*_):
    def note(name, value):
        if name == "parameter_name":
            print("layer", value)

    return MagicMock(set_editor_property=note)


def _spawn(mesh, _):
    return MagicMock(set_actor_transform=lambda where, sweep, teleport: print("actor", mesh.name, *where))


def _plant(_, kind, transforms):
    for where in transforms:
        print("tree", kind["mesh"].name, *where)


def Vector(x, y, z):
    return x, y, z


def Rotator(roll, pitch, yaw):
    return yaw


def Transform(location, rotation, scale):
    return *location, rotation, scale[2]


def get_editor_subsystem(_):
    return MagicMock(spawn_actor_from_object=_spawn)


load_asset = StaticMesh
AssetImportTask = Properties
_tools = MagicMock(import_asset_tasks=_import, create_asset=lambda *_: Properties())
AssetToolsHelpers = MagicMock(get_asset_tools=lambda: _tools)
EditorAssetLibrary = MagicMock(does_directory_exist=lambda _: False)
InstancedFoliageActor = MagicMock(add_instances=_plant)
MaterialEditingLibrary = MagicMock(create_material_expression=_expression)


def __getattr__(name):
    return MagicMock(name=name)
