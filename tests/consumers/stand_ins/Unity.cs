// As little of Unity as the exported script needs, behaving as Unity's manual says. Running it chooses the script's
// menu item, then prints the scene in Unity's own coordinates.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;

namespace UnityEngine
{
    public struct Vector2 { public Vector2(float x, float y) {} }
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
    }
    public struct Quaternion
    {
        internal float yaw;
        public static Quaternion Euler(float x, float y, float z) => new Quaternion { yaw = y };
    }
    public struct Color32
    {
        public byte r, g, b, a;
        public Color32(byte r, byte g, byte b, byte a) { this.r = r; this.g = g; this.b = b; this.a = a; }
        public byte this[int index] => new[] { r, g, b, a }[index];
    }

    public class Object
    {
        public string name;
        internal string path;  // Of an asset.
        public static void DestroyImmediate(Object doomed) { GameObject.Scene.RemoveAll(one => one == doomed || one.transform.parent?.owner == doomed); }
    }
    public class Transform
    {
        public Vector3 localPosition, localScale = new Vector3(1, 1, 1);
        public Quaternion localRotation;
        internal Transform parent;
        internal GameObject owner;
        public void SetParent(Transform parent, bool worldPositionStays) { this.parent = parent; }
    }
    public class GameObject : Object
    {
        internal static readonly List<GameObject> Scene = new List<GameObject>();
        internal readonly List<object> components = new List<object>();
        public readonly Transform transform = new Transform();
        public GameObject() {}
        public GameObject(string name) { this.name = name; transform.owner = this; Scene.Add(this); }
        public T AddComponent<T>() where T : new() { components.Add(new T()); return GetComponent<T>(); }
        public T GetComponent<T>() => components.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>() => components.OfType<T>().ToArray();
    }
    public class Renderer {}
    public struct LOD
    {
        internal float height;
        public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) { height = screenRelativeTransitionHeight; }
    }
    public class LODGroup
    {
        public void SetLODs(LOD[] lods) { StandIn.Check(lods.Zip(lods.Skip(1), (a, b) => a.height > b.height).All(falls => falls), "LOD order"); }
        public void RecalculateBounds() {}
    }

    public enum TextureFormat { RGBA32 }
    public class Texture2D : Object
    {
        internal Color32[] pixels;
        public Texture2D() {}
        public Texture2D(int width, int height, TextureFormat format, bool mipChain, bool linear) {}
        public Color32[] GetPixels32() => pixels;
    }
    public static class ImageConversion
    {
        // For RGBA rows with the Up filter. A texture starts from its bottom row.
        public static bool LoadImage(this Texture2D texture, byte[] png)
        {
            Func<int, int> number = at => png[at] << 24 | png[at + 1] << 16 | png[at + 2] << 8 | png[at + 3];
            var packed = new MemoryStream();
            for (int at = 8; at < png.Length; at += 12 + number(at))
                if (png[at + 4] == 'I' && png[at + 5] == 'D') packed.Write(png, at + 8, number(at));
            packed.Position = 2;
            var plain = new BinaryReader(new DeflateStream(packed, CompressionMode.Decompress));
            int width = number(16), height = number(20);
            var row = new byte[4 * width];
            texture.pixels = new Color32[width * height];
            for (int y = height - 1; y >= 0; y--)
            {
                StandIn.Check(plain.ReadByte() == 2, "PNG filter");
                for (int i = 0; i < row.Length; i++) row[i] += plain.ReadByte();
                for (int x = 0; x < width; x++) texture.pixels[y * width + x] = new Color32(row[4 * x], row[4 * x + 1], row[4 * x + 2], row[4 * x + 3]);
            }
            return true;
        }
    }

    // Unity has this component too, so a script must not take the name for granted.
    public class Tree {}
    public class TerrainLayer : Object { public Texture2D diffuseTexture; public Vector2 tileSize; public float smoothness; }
    public class TreePrototype { public GameObject prefab; }
    public struct TreeInstance { public Vector3 position; public float widthScale, heightScale, rotation; public Color32 color, lightmapColor; public int prototypeIndex; }
    public class TerrainData : Object
    {
        int resolution = 33;
        internal float[,] heights;
        internal float[,,] weights;
        internal TreeInstance[] trees;
        public Vector3 size;
        public int alphamapResolution;
        public TerrainLayer[] terrainLayers;
        public TreePrototype[] treePrototypes;
        public int heightmapResolution
        {
            get { return resolution; }
            set
            {
                StandIn.Check(value >= 33 && value <= 4097 && (value - 1 & value - 2) == 0, "height map resolution");
                size = new Vector3(size.x * (value - 1) / (resolution - 1), size.y, size.z * (value - 1) / (resolution - 1));
                resolution = value;
            }
        }
        public void SetHeights(int x, int y, float[,] values) { StandIn.Check(values.Length == resolution * resolution, "height count"); heights = values; }
        public void SetAlphamaps(int x, int y, float[,,] values)
        {
            StandIn.Check(path != null && terrainLayers.All(layer => layer.path != null), "weights need assets");
            StandIn.Check(values.Length == alphamapResolution * alphamapResolution * terrainLayers.Length, "weight count");
            weights = values;
        }
        public void SetTreeInstances(TreeInstance[] instances, bool snapToHeightmap)
        {
            StandIn.Check(instances.All(tree => treePrototypes[tree.prototypeIndex].prefab.GetComponent<LODGroup>() != null), "tree prefab");
            trees = instances;
        }
    }
    public class Terrain
    {
        internal TerrainData data;
        public bool allowAutoConnect, drawInstanced;
        public static GameObject CreateTerrainGameObject(TerrainData data)
        {
            var made = new GameObject("Terrain");
            made.AddComponent<Terrain>().data = data;
            return made;
        }
    }

    public static class JsonUtility
    {
        public static T FromJson<T>(string json)
        {
            var tokens = Regex.Matches(json, @"""(\\.|[^""\\])*""|[\[\]{}]|[^\s,:\[\]{}]+").Cast<Match>().Select(match => match.Value);
            return (T)Read(new Queue<string>(tokens), typeof(T));
        }

        // Skips the value if `type` is null.
        static object Read(Queue<string> tokens, Type type)
        {
            string token = tokens.Dequeue();
            if (token == "{")
            {
                StandIn.Check(type == null || type.IsSerializable, "serializable");
                object made = type == null ? null : Activator.CreateInstance(type);
                for (string key; (key = tokens.Dequeue()) != "}";)
                {
                    var field = type?.GetField(key.Trim('"'));
                    object value = Read(tokens, field?.FieldType);
                    field?.SetValue(made, value);
                }
                return made;
            }
            if (token == "[")
            {
                var items = new ArrayList();
                while (tokens.Peek() != "]") items.Add(Read(tokens, type?.GetElementType()));
                tokens.Dequeue();
                return type == null ? null : items.ToArray(type.GetElementType());
            }
            if (type == typeof(string)) return Regex.Unescape(token.Substring(1, token.Length - 2));
            return type == null ? null : Convert.ChangeType(token, type, CultureInfo.InvariantCulture);
        }
    }
}

namespace UnityEditor
{
    using Object = UnityEngine.Object;

    public class MenuItem : Attribute { internal string path; public MenuItem(string itemName) { path = itemName; } }
    public static class Selection { public static GameObject activeGameObject; }
    public static class Undo { public static void RegisterCreatedObjectUndo(Object made, string name) {} }
    public static class EditorUtility
    {
        public static void DisplayProgressBar(string title, string info, float progress) {}
        public static void ClearProgressBar() {}
        public static void SetDirty(Object target) {}
    }
    public static class AssetDatabase
    {
        public static string CreateFolder(string parent, string name)
        {
            string path = parent + "/" + name;
            for (int copy = 1; Directory.Exists(path); copy++) path = parent + "/" + name + " " + copy;
            Directory.CreateDirectory(path);
            return "guid:" + path;
        }
        public static string GUIDToAssetPath(string guid) => guid.Substring("guid:".Length);
        public static void CreateAsset(Object asset, string path)
        {
            StandIn.Check(path.StartsWith("Assets/") && !File.Exists(path), "asset path " + path);
            File.WriteAllText(asset.path = path, "");
        }
        public static T LoadAssetAtPath<T>(string path) where T : Object
        {
            if (!path.StartsWith("Assets/") || !File.Exists(path)) return null;
            T asset = Activator.CreateInstance<T>();
            asset.path = path;
            return asset;
        }
        public static void SaveAssets() {}
    }
    public static class PrefabUtility
    {
        public static Object InstantiatePrefab(Object asset) => new GameObject(Path.GetFileNameWithoutExtension(asset.path));
        public static GameObject SaveAsPrefabAsset(GameObject root, string path)
        {
            var prefab = new GameObject { name = root.name };
            prefab.components.AddRange(root.components);
            AssetDatabase.CreateAsset(prefab, path);
            return prefab;
        }
    }
}

static class StandIn
{
    public static void Check(bool holds, string what) { if (!holds) throw new InvalidOperationException(what); }

    static void Print(params object[] words) { Console.WriteLine(string.Join(" ", words.Select(word => Convert.ToString(word, CultureInfo.InvariantCulture)))); }

    static void PrintTerrain(Vector3 corner, TerrainData data)
    {
        Vector3 size = data.size;
        for (int side = data.heightmapResolution, i = 0; i < side * side; i++)
            Print("height", corner.x + size.x * (i % side) / (side - 1), corner.y + size.y * data.heights[i / side, i % side], corner.z + size.z * (i / side) / (side - 1));
        for (int side = data.alphamapResolution, i = 0; i < side * side; i += 37)
        {
            var where = new object[] { "weights", corner.x + size.x * (i % side) / (side - 1), corner.z + size.z * (i / side) / (side - 1) };
            Print(where.Concat(data.terrainLayers.Select((_, layer) => (object)data.weights[i / side, i % side, layer])).ToArray());
        }
        foreach (TreeInstance tree in data.trees)
        {
            Print("tree", data.treePrototypes[tree.prototypeIndex].prefab.name, corner.x + size.x * tree.position.x, corner.y + size.y * tree.position.y,
                  corner.z + size.z * tree.position.z, tree.rotation * 180 / Math.PI, tree.heightScale);
        }
    }

    // Chooses the menu item that is named, under a locale with decimal commas.
    static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE");
        typeof(StandIn).Assembly.GetTypes().SelectMany(type => type.GetMethods())
            .Single(method => method.GetCustomAttributes(false).OfType<MenuItem>().Any(item => item.path == arguments[0]))
            .Invoke(null, null);
        foreach (GameObject one in GameObject.Scene)
        {
            Transform at = one.transform;
            if (one.GetComponent<Terrain>() != null) PrintTerrain(at.localPosition, one.GetComponent<Terrain>().data);
            else if (at.parent != null) Print("object", one.name, at.localPosition.x, at.localPosition.y, at.localPosition.z, at.localRotation.yaw, at.localScale.y);
        }
    }
}
