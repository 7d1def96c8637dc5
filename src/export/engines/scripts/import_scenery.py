"""Makes a landscape material, and puts the trees, water and props of the Drumlin export beside this script in the open
level. Python cannot create the landscape itself: how-to-import.txt has the numbers for that.

Each run makes its assets in a new folder under /Game/Drumlin, so it never replaces any that you have edited.
"""

import csv
import itertools
import json
from pathlib import Path

import unreal

FOLDER = Path(__file__).resolve().parent
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
EDITING = unreal.MaterialEditingLibrary


def linear_color(text):
    channels = [value / 255 for value in bytes.fromhex(text[1:])]
    return unreal.LinearColor(*[c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels], 1)


def node(material, kind, x, y, **properties):
    made = EDITING.create_material_expression(material, kind, x, y)
    for name, value in properties.items():
        made.set_editor_property(name, value)
    return made


def constant(material, value, pin, y):
    EDITING.connect_material_property(node(material, unreal.MaterialExpressionConstant, -200, y, r=value), "", pin)


def make_landscape_material(assets, layers):
    material = TOOLS.create_asset("M_Landscape", assets, unreal.Material, unreal.MaterialFactoryNew())
    total = None
    for i, layer in enumerate(layers):
        color = node(material, unreal.MaterialExpressionConstant3Vector, -800, 220 * i, constant=linear_color(layer["color"]))
        weight = node(material, unreal.MaterialExpressionLandscapeLayerWeight, -500, 220 * i, parameter_name=layer["id"])
        EDITING.connect_material_expressions(color, "", weight, "Layer")
        if total:
            EDITING.connect_material_expressions(total, "", weight, "Base")
        total = weight
    EDITING.connect_material_property(total, "", unreal.MaterialProperty.MP_BASE_COLOR)
    constant(material, 0.9, unreal.MaterialProperty.MP_ROUGHNESS, 200)
    EDITING.recompile_material(material)


def import_model(assets, name):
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


def transform(position, yaw, scale):
    return unreal.Transform(unreal.Vector(*position), unreal.Rotator(roll=0, pitch=0, yaw=yaw), unreal.Vector(scale, scale, scale))


def plant_trees(assets, trees):
    placed = [[] for _ in trees]
    with open(FOLDER / "trees.csv", newline="") as file:
        for row in csv.DictReader(file):
            position = [float(row[axis]) for axis in "XYZ"]
            placed[int(row["Tree"])].append(transform(position, float(row["Yaw"]), float(row["Scale"])))
    world = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    for tree, transforms in zip(trees, placed):
        if not tree["models"]:
            continue
        kind = TOOLS.create_asset(
            "FT_" + tree["id"], assets, unreal.FoliageType_InstancedStaticMesh, unreal.FoliageType_InstancedStaticMeshFactory()
        )
        kind.set_editor_property("mesh", import_model(assets, tree["models"][0]))
        if transforms:
            unreal.InstancedFoliageActor.add_instances(world, kind, transforms)


def place(mesh, label, where):
    actor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).spawn_actor_from_object(mesh, unreal.Vector(0, 0, 0))
    actor.set_actor_label(label)
    actor.set_actor_transform(where, False, True)
    return actor


def main():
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
