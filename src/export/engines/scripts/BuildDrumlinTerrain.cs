// Builds terrains, trees, water and props from the Drumlin export in the folder above this one.
// Each run makes its assets in a new folder, so it never replaces a terrain that you have edited.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Drumlin.Export_EXPORT_ID
{
    [Serializable] public class Tiles { public int resolution, splat_resolution; public int[] tiles; public float[] size, position; }
    [Serializable] public class Layer { public string name, id; }
    [Serializable] public class Tree { public string name, id; public string[] models; }
    [Serializable] public class Prop { public string name, model; public float[] position; public float turn, scale; }
    [Serializable] public class Manifest { public Tiles unity; public Layer[] layers; public Tree[] trees; public Prop[] props; public string water; }

    public class BuildDrumlinTerrain
    {
        const float TextureMetres = 16;
        // The share of the screen's height under which each of a tree's models gives way to the next.
        static readonly float[] ModelLimits = { 0.12f, 0.03f, 0.004f };

        string folder;
        string built;
        Manifest manifest;
        TerrainLayer[] layers;
        readonly List<TreePrototype> prototypes = new List<TreePrototype>();
        readonly Dictionary<int, int> prototypeOfTree = new Dictionary<int, int>();

        [MenuItem("Tools/Drumlin/Build EXPORT_TITLE")]
        public static void Build()
        {
            try
            {
                new BuildDrumlinTerrain().BuildAll();
            }
            finally
            {
                EditorUtility.ClearProgressBar();
            }
        }

        // As the asset database names it: from the project's folder, with forward slashes.
        static string ExportFolder([CallerFilePath] string script = "")
        {
            string full = Path.GetDirectoryName(Path.GetDirectoryName(Path.GetFullPath(script)));
            return full.Substring(Path.GetFullPath(".").Length + 1).Replace('\\', '/');
        }

        static Vector3 Vector(float[] values) { return new Vector3(values[0], values[1], values[2]); }

        T Load<T>(string name) where T : Object
        {
            T asset = AssetDatabase.LoadAssetAtPath<T>(folder + "/" + name);
            if (asset == null) throw new FileNotFoundException("Unity has not imported " + folder + "/" + name);
            return asset;
        }

        GameObject Place(string model, GameObject parent)
        {
            var placed = (GameObject)PrefabUtility.InstantiatePrefab(Load<GameObject>(model));
            placed.transform.SetParent(parent.transform, false);
            return placed;
        }

        void BuildAll()
        {
            folder = ExportFolder();
            manifest = JsonUtility.FromJson<Manifest>(File.ReadAllText(folder + "/manifest.json"));
            built = AssetDatabase.GUIDToAssetPath(AssetDatabase.CreateFolder(folder, "Terrain"));
            layers = manifest.layers.Select(MakeLayer).ToArray();
            for (int i = 0; i < manifest.trees.Length; i++)
            {
                if (manifest.trees[i].models.Length == 0) continue;
                prototypeOfTree[i] = prototypes.Count;
                prototypes.Add(new TreePrototype { prefab = MakeTree(manifest.trees[i]) });
            }

            var root = new GameObject("EXPORT_TITLE");
            int across = manifest.unity.tiles[0];
            int count = across * manifest.unity.tiles[1];
            for (int i = 0; i < count; i++)
            {
                EditorUtility.DisplayProgressBar("Drumlin", "Building terrains", (float)i / count);
                MakeTerrain(i % across, i / across, root);
            }
            if (!string.IsNullOrEmpty(manifest.water)) Place(manifest.water, root);
            foreach (Prop prop in manifest.props)
            {
                GameObject placed = Place(prop.model, root);
                placed.name = prop.name;
                placed.transform.localPosition = Vector(prop.position);
                placed.transform.localRotation = Quaternion.Euler(0, prop.turn, 0);
                placed.transform.localScale = new Vector3(prop.scale, prop.scale, prop.scale);
            }
            AssetDatabase.SaveAssets();
            Undo.RegisterCreatedObjectUndo(root, "Build Drumlin terrain");
            Selection.activeGameObject = root;
        }

        TerrainLayer MakeLayer(Layer source)
        {
            var layer = new TerrainLayer
            {
                diffuseTexture = Load<Texture2D>("layers/" + source.id + ".png"),
                tileSize = new Vector2(TextureMetres, TextureMetres),
                smoothness = 0,
            };
            AssetDatabase.CreateAsset(layer, built + "/" + source.id + ".terrainlayer");
            return layer;
        }

        // A terrain turns a tree, and takes any material for it, only if it has an LOD group.
        GameObject MakeTree(Tree source)
        {
            var tree = new GameObject(source.id);
            int skipped = ModelLimits.Length - source.models.Length;
            LOD[] levels = source.models
                .Select((model, i) => new LOD(ModelLimits[skipped + i], Place(model, tree).GetComponentsInChildren<Renderer>()))
                .ToArray();
            LODGroup group = tree.AddComponent<LODGroup>();
            group.SetLODs(levels);
            group.RecalculateBounds();
            GameObject prefab = PrefabUtility.SaveAsPrefabAsset(tree, built + "/" + source.id + ".prefab");
            Object.DestroyImmediate(tree);
            return prefab;
        }

        void MakeTerrain(int x, int z, GameObject root)
        {
            string suffix = "_" + x + "_" + z;
            Vector3 size = Vector(manifest.unity.size);
            // The resolution changes the size, and splat maps are kept only by data that is already an asset.
            var data = new TerrainData { heightmapResolution = manifest.unity.resolution };
            data.size = size;
            data.alphamapResolution = manifest.unity.splat_resolution;
            AssetDatabase.CreateAsset(data, built + "/terrain" + suffix + ".asset");
            data.SetHeights(0, 0, ReadHeights(folder + "/height" + suffix + ".raw"));
            data.terrainLayers = layers;
            data.SetAlphamaps(0, 0, ReadWeights(suffix));
            data.treePrototypes = prototypes.ToArray();
            data.SetTreeInstances(ReadTrees(folder + "/trees" + suffix + ".csv").ToArray(), true);
            EditorUtility.SetDirty(data);

            GameObject placed = Terrain.CreateTerrainGameObject(data);
            placed.name = "terrain" + suffix;
            placed.transform.SetParent(root.transform, false);
            placed.transform.localPosition = Vector(manifest.unity.position) + new Vector3(x * size.x, 0, z * size.z);
            Terrain terrain = placed.GetComponent<Terrain>();
            terrain.allowAutoConnect = true;
            terrain.drawInstanced = true;
        }

        float[,] ReadHeights(string path)
        {
            int side = manifest.unity.resolution;
            byte[] bytes = File.ReadAllBytes(path);
            var heights = new float[side, side];
            for (int i = 0; i < side * side; i++) heights[i / side, i % side] = (bytes[2 * i] | bytes[2 * i + 1] << 8) / 65536f;
            return heights;
        }

        // From the files themselves: the imported textures are compressed. Their pixels start from the south.
        float[,,] ReadWeights(string suffix)
        {
            int side = manifest.unity.splat_resolution;
            var weights = new float[side, side, layers.Length];
            for (int first = 0; first < layers.Length; first += 4)
            {
                var splat = new Texture2D(2, 2, TextureFormat.RGBA32, false, true);
                splat.LoadImage(File.ReadAllBytes(folder + "/splat" + first / 4 + suffix + ".png"));
                Color32[] pixels = splat.GetPixels32();
                Object.DestroyImmediate(splat);
                for (int layer = first; layer < Math.Min(first + 4, layers.Length); layer++)
                {
                    for (int i = 0; i < pixels.Length; i++) weights[i / side, i % side, layer] = pixels[i][layer - first] / 255f;
                }
            }
            return weights;
        }

        IEnumerable<TreeInstance> ReadTrees(string path)
        {
            foreach (string line in File.ReadLines(path).Skip(1))
            {
                float[] cells = line.Split(',').Select(cell => float.Parse(cell, CultureInfo.InvariantCulture)).ToArray();
                int prototype;
                if (!prototypeOfTree.TryGetValue((int)cells[0], out prototype)) continue;
                yield return new TreeInstance
                {
                    prototypeIndex = prototype,
                    position = new Vector3(cells[1], cells[2], cells[3]),
                    rotation = cells[4],
                    widthScale = cells[5],
                    heightScale = cells[5],
                    color = new Color32(255, 255, 255, 255),
                    lightmapColor = new Color32(255, 255, 255, 255),
                };
            }
        }
    }
}
