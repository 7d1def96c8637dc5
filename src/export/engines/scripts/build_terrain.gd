@tool
extends EditorScript
## Builds a Terrain3D with trees, water and props, in the open scene, from the Drumlin export
## beside this script. Each run saves its regions in a new folder, so it never replaces a terrain
## that you have edited.

const TEXTURE_METRES := 16.0
## How far away each of a tree's models gives way to the next, in heights of the tree.
const MODEL_LIMITS: Array[float] = [8.0, 30.0, 200.0]

var _folder: String
var _manifest: Dictionary


func _run() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null:
		push_error("Open a 3D scene first.")
		return
	_folder = get_script().resource_path.get_base_dir()
	_manifest = JSON.parse_string(FileAccess.get_file_as_string(_folder.path_join("manifest.json")))

	var terrain := Terrain3D.new()
	terrain.name = "Terrain3D"
	scene.add_child(terrain, true)
	terrain.owner = scene
	_add_textures(terrain)
	_add_ground(terrain)
	_add_trees(terrain)
	_save_regions(terrain)

	if _manifest["water"] != "":
		_add_model(scene, _manifest["water"], "Water")
	for prop: Dictionary in _manifest["props"]:
		var node := _add_model(scene, prop["model"], prop["name"])
		node.position = Vector3(prop["position"][0], prop["position"][1], prop["position"][2])
		node.basis = _basis(prop["turn"], prop["scale"])
	EditorInterface.mark_scene_as_unsaved()


## The file itself, and not the texture that Godot imports from it.
func _image(file: String) -> Image:
	return Image.load_from_file(ProjectSettings.globalize_path(_folder.path_join(file)))


func _basis(degrees: float, size: float) -> Basis:
	return Basis(Vector3.UP, deg_to_rad(degrees)).scaled(Vector3.ONE * size)


func _add_model(parent: Node, file: String, title: String) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.name = title.validate_node_name()
	node.mesh = load(_folder.path_join(file))
	parent.add_child(node, true)
	node.owner = parent
	return node


func _add_textures(terrain: Terrain3D) -> void:
	var grain := _image("grain.png")
	grain.generate_mipmaps()
	var texture := ImageTexture.create_from_image(grain)
	terrain.material.world_background = Terrain3DMaterial.NONE
	terrain.material.show_checkered = false
	terrain.assets = Terrain3DAssets.new()
	# Versions after 1.0 have the longer name.
	var setter := "set_texture_asset" if terrain.assets.has_method("set_texture_asset") else "set_texture"
	for i: int in _manifest["layers"].size():
		var asset := Terrain3DTextureAsset.new()
		asset.name = _manifest["layers"][i]["name"]
		asset.albedo_texture = texture
		asset.uv_scale = 1.0 / TEXTURE_METRES
		terrain.assets.call(setter, i, asset)


func _add_ground(terrain: Terrain3D) -> void:
	var facts: Dictionary = _manifest["terrain3d"]
	terrain.change_region_size(int(facts["region_size"]))
	var corner := Vector3(facts["import_position"][0], 0, facts["import_position"][1])
	var maps: Array[Image] = [_image("height.exr"), _image("control.exr"), _image("color.png")]
	terrain.data.import_images(maps, corner, 0.0, 1.0)
	# Only now, so that the corner is in whole vertices.
	terrain.vertex_spacing = facts["vertex_spacing"]
	terrain.data.calc_height_range(true)


func _tree_asset(tree: Dictionary) -> Terrain3DMeshAsset:
	var root := Node3D.new()
	var models: Array = tree["models"]
	var height := 1.0
	for i: int in models.size():
		height = maxf(height, _add_model(root, models[i], "MeshLOD%d" % i).mesh.get_aabb().size.y)
	var packed := PackedScene.new()
	packed.pack(root)
	root.free()

	var asset := Terrain3DMeshAsset.new()
	asset.name = tree["name"]
	asset.scene_file = packed
	for i: int in models.size():
		asset.set_lod_range(i, height * MODEL_LIMITS[MODEL_LIMITS.size() - models.size() + i])
	return asset


func _add_trees(terrain: Terrain3D) -> void:
	var placed := {}  # For each kind of tree that has a model.
	for i: int in _manifest["trees"].size():
		if not _manifest["trees"][i]["models"].is_empty():
			terrain.assets.set_mesh_asset(placed.size(), _tree_asset(_manifest["trees"][i]))
			placed[i] = []

	var file := FileAccess.open(_folder.path_join("trees.txt"), FileAccess.READ)
	file.get_line()
	while file.get_position() < file.get_length():
		var cells := file.get_line().split_floats(",")
		if placed.has(int(cells[0])):
			var at := Vector3(cells[1], cells[2], cells[3])
			var ground: float = terrain.data.get_height(at)
			if not is_nan(ground):
				at.y = ground
			placed[int(cells[0])].append(Transform3D(_basis(cells[4], cells[5]), at))

	for id: int in placed.size():
		var transforms: Array[Transform3D] = []
		transforms.assign(placed.values()[id])
		terrain.instancer.add_transforms(id, transforms)


func _save_regions(terrain: Terrain3D) -> void:
	var number := 1
	while DirAccess.dir_exists_absolute(_folder.path_join("regions_%d" % number)):
		number += 1
	var directory := _folder.path_join("regions_%d" % number)
	DirAccess.make_dir_absolute(directory)
	terrain.data_directory = directory
	terrain.data.save_directory(directory)
