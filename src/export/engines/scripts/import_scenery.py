"""Makes a landscape material, and puts the trees, water and props of the Drumlin export beside this script in the open
level. Python cannot create the landscape itself: how-to-import.txt has the numbers for that.

Each run makes its assets in a new folder under /Game/Drumlin, so it never replaces any that you have edited.
"""

from __future__ import annotations

import csv
import itertools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import unreal

FOLDER = Path(__file__).resolve().parent
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
EDITING = unreal.MaterialEditingLibrary


def linear_color(text: str) -> unreal.LinearColor:
    channels = [value / 255 for value in bytes.fromhex(text[1:])]
    return unreal.LinearColor(*[c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels], 1)


def node(material: unreal.Material, kind: type, x: int, y: int, **properties: object) -> unreal.MaterialExpression:
    made = EDITING.create_material_expression(material, kind, x, y)
    for name, value in properties.items():
        made.set_editor_property(name, value)
    return made


def constant(material: unreal.Material, value: float, pin: unreal.MaterialProperty, y: int) -> None:
    EDITING.connect_material_property(node(material, unreal.MaterialExpressionConstant, -200, y, r=value), "", pin)


def make_landscape_material(assets: str, layers: list[dict[str, Any]]) -> None:
    material = TOOLS.create_asset("M_Landscape", assets, unreal.Material, unreal.MaterialFactoryNew())
    total = None
    for i, layer in enumerate(layers):
        y = 220 * i
        color = node(material, unreal.MaterialExpressionConstant3Vector, -800, y, constant=linear_color(layer["color"]))
        weight = node(material, unreal.MaterialExpressionLandscapeLayerWeight, -500, y, parameter_name=layer["id"])
        EDITING.connect_material_expressions(color, "", weight, "Layer")
        if total:
            EDITING.connect_material_expressions(total, "", weight, "Base")
        total = weight
    EDITING.connect_material_property(total, "", unreal.MaterialProperty.MP_BASE_COLOR)
    constant(material, 0.9, unreal.MaterialProperty.MP_ROUGHNESS, 200)
    EDITING.recompile_material(material)


def import_model(assets: str, name: str) -> unreal.StaticMesh:
    task = unreal.AssetImportTask()
    task.set_editor_property("filename", str(FOLDER / name))
    task.set_editor_property("destination_path", f"{assets}/{Path(name).stem}")
    task.set_editor_property("automated", True)
    TOOLS.import_asset_tasks([task])
    for path in task.get_editor_property("imported_object_paths"):
        asset = unreal.load_asset(path)
        if isinstance(asset, unreal.StaticMesh):
            return asset
    raise RuntimeError(f"Unreal made no mesh from {name}")


def transform(position: Sequence[float], yaw: float, scale: float) -> unreal.Transform:
    turn = unreal.Rotator(roll=0, pitch=0, yaw=yaw)
    return unreal.Transform(unreal.Vector(*position), turn, unreal.Vector(scale, scale, scale))


def plant_trees(assets: str, trees: list[dict[str, Any]]) -> None:
    placed: list[list[unreal.Transform]] = [[] for _ in trees]
    with open(FOLDER / "trees.csv", newline="") as file:
        for row in csv.DictReader(file):
            position = [float(row[axis]) for axis in "XYZ"]
            placed[int(row["Tree"])].append(transform(position, float(row["Yaw"]), float(row["Scale"])))
    world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    for tree, transforms in zip(trees, placed):
        if not tree["models"]:
            continue
        factory = unreal.FoliageType_InstancedStaticMeshFactory()
        kind = TOOLS.create_asset("FT_" + tree["id"], assets, unreal.FoliageType_InstancedStaticMesh, factory)
        kind.set_editor_property("mesh", import_model(assets, tree["models"][0]))
        if transforms:
            unreal.InstancedFoliageActor.add_instances(world, kind, transforms)


def place(mesh: unreal.StaticMesh, label: str, where: unreal.Transform) -> unreal.Actor:
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
    actor = actors.spawn_actor_from_object(mesh, unreal.Vector(0, 0, 0))
    actor.set_actor_label(label)
    actor.set_actor_transform(where, False, True)
    return actor


def main() -> None:
    manifest = json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))
    folders = (f"/Game/Drumlin/Export{number}" for number in itertools.count(1))
    assets = next(name for name in folders if not unreal.EditorAssetLibrary.does_directory_exist(name))

    make_landscape_material(assets, manifest["layers"])
    plant_trees(assets, manifest["trees"])
    if manifest["water"]:
        water = place(import_model(assets, manifest["water"]), "Water", transform([0, 0, 0], 0, 1))
        water.set_actor_enable_collision(False)
    meshes = {name: import_model(assets, name) for name in {prop["model"] for prop in manifest["props"]}}
    for prop in manifest["props"]:
        place(meshes[prop["model"]], prop["name"], transform(prop["position"], prop["turn"], prop["scale"]))
    unreal.EditorAssetLibrary.save_directory(assets)


main()
