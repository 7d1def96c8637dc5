// Drumlin for C#: add this one file to a Unity, Godot or other .NET project, with the native library beside it.
// docs/c.md is the manual, and drumlin.h has each contract in full.
//
// Space is right-handed and in metres: x east, y up, z south. Unity's z runs north: see Double3.FlipZ and
// MeshOptions.ForUnity. Arrays over a grid or a box run x fastest, then z, then y. Any thread may use any object.

#pragma warning disable 169, 649 // The native library fills these fields.

namespace Drumlin
{
    // Outside the namespace these would lose to a game's own global Attribute or Type.
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Runtime.InteropServices;
    using System.Text;

    public enum Status { Ok, Failed, Misuse, ShortBuffer, OutOfMemory }
    public enum Face { None = -1, West, East, Down, Up, North, South }
    public enum ParamKind { Number, Switch, Choice }
    public enum Cover { Tiles, Biomes, Materials }
    public enum PieceKind { Chunk, Heights, Tiles, Model }
    /// <summary>Which blocks stop a ray. Air never does.</summary>
    public enum Stop { NotLiquid, Solid, Any }
    /// <summary>The parts of a piece, which want different materials.</summary>
    [Flags] public enum Parts : uint { Opaque = 1, SeeThrough = 2, Plants = 4, Liquids = 8 }

    /// <summary>Its message is as a compiler would print it: the place, the cause, the marked line and help.</summary>
    public sealed class DrumlinException : Exception
    {
        public Status Status { get; }
        public string Cause { get; }
        /// <summary>Empty, with a line and column of 0, unless a file is at fault.</summary>
        public string File { get; }
        public int Line { get; }
        public int Column { get; }

        internal DrumlinException(Status status, Native.Error error, Exception inner)
            : base(Native.Text(error.text).TrimEnd('\n'), inner)
        {
            Status = status;
            Cause = Native.Text(error.message);
            File = Native.Text(error.file);
            Line = (int)error.line;
            Column = (int)error.column;
        }
    }

    // Plain values. Their layouts are those of drumlin.h, and their names keep clear of Unity's and Godot's.

    public struct Double3
    {
        public double X, Y, Z;
        public Double3(double x, double y, double z) { X = x; Y = y; Z = z; }
        /// <summary>To Unity's axes, or back.</summary>
        public Double3 FlipZ() => new Double3(X, Y, -Z);
    }

    public struct Float3 { public float X, Y, Z; }
    public struct Float2 { public float X, Y; }
    public struct Rgb { public byte Red, Green, Blue; }
    public struct Rgba { public byte Red, Green, Blue, Alpha; }
    public struct Interval { public double Low, High; }

    /// <summary>A half-open rectangle of ground, from its north-west corner.</summary>
    public struct Area
    {
        public double X, Z, Width, Depth;
        public Area(double x, double z, double width, double depth) { X = x; Z = z; Width = width; Depth = depth; }
    }

    /// <summary>The i-th of Count samples lies at Origin + (First + i) * Step.</summary>
    public struct Axis
    {
        public double Origin, Step;
        public long Count, First;
        public Axis(double origin, long count, double step = 1, long first = 0)
        {
            Origin = origin; Step = step; Count = count; First = first;
        }
    }

    /// <summary>It is flat if Y.Count is 0.</summary>
    public struct SampleGrid
    {
        public Axis X, Z, Y;
        public static SampleGrid Flat(double x, double z, long width, long depth, double step = 1) =>
            Native.drumlin_flat_grid(x, z, width, depth, step);
        internal int Length => Native.Length(X.Count, Z.Count, Y.Count == 0 ? 1 : Y.Count);
    }

    public struct BlockPos : IEquatable<BlockPos>
    {
        public long X, Y, Z;
        public BlockPos(long x, long y, long z) { X = x; Y = y; Z = z; }
        public bool Equals(BlockPos other) => X == other.X && Y == other.Y && Z == other.Z;
        public override bool Equals(object other) => other is BlockPos && Equals((BlockPos)other);
        public override int GetHashCode() => Native.Hash(X, Y, Z);
    }

    public struct BlockBox
    {
        public BlockPos Origin, Size;
        public BlockBox(BlockPos origin, BlockPos size) { Origin = origin; Size = size; }
        internal int Length => Native.Length(Size.X, Size.Y, Size.Z);
    }

    /// <summary>Chunk (x, y, z) starts at block 32 * (x, y, z).</summary>
    public struct ChunkPos : IEquatable<ChunkPos>
    {
        public const int Side = 32, Volume = 32768;
        public long X, Y, Z;
        public ChunkPos(long x, long y, long z) { X = x; Y = y; Z = z; }
        public static ChunkPos Of(BlockPos block) => new ChunkPos(block.X >> 5, block.Y >> 5, block.Z >> 5);
        public bool Equals(ChunkPos other) => X == other.X && Y == other.Y && Z == other.Z;
        public override bool Equals(object other) => other is ChunkPos && Equals((ChunkPos)other);
        public override int GetHashCode() => Native.Hash(X, Y, Z);
    }

    /// <summary>Names a chunk, whose level is 0, or a square of ground, whose y is 0.</summary>
    public struct PieceKey : IEquatable<PieceKey>
    {
        public long X, Y, Z;
        public int Level;
        public static PieceKey Square(long x, long z, int level = 0) => new PieceKey { X = x, Z = z, Level = level };
        public bool Equals(PieceKey other) => X == other.X && Y == other.Y && Z == other.Z && Level == other.Level;
        public override bool Equals(object other) => other is PieceKey && Equals((PieceKey)other);
        public override int GetHashCode() => Native.Hash(X, Y + Level, Z);
    }

    /// <summary>A tree, a rock or a plant. Its turn is in degrees clockwise, seen from above.</summary>
    public struct Instance
    {
        public Double3 At;
        public BlockPos Anchor;
        public int Rule, Variant;
        public float Turn, Size;
    }

    public struct PieceInfo
    {
        public PieceKey Key;
        /// <summary>Its mesh's positions start here.</summary>
        public Double3 Origin;
        public double Side;
        public Interval Heights;
        public ulong Revision;
        public int Cells;
        public PieceKind Kind;
    }

    public struct Borders { public byte Coarser, Finer; }
    public struct Quad { public uint Shape, Look; }

    public struct RayHit
    {
        /// <summary>The block, and the place outside the face entered, where a new block goes.</summary>
        public BlockPos At, Before;
        public double Distance;
        public Face Face;
        public ushort Block;
        internal byte hit;
    }

    /// <summary>An upright box. Its feet are the middle of its base.</summary>
    public struct Body
    {
        public Double3 Feet, Size;
        public Body(Double3 feet, double width = 0.6, double height = 1.8)
        {
            Feet = feet; Size = new Double3(width, height, width);
        }

        /// <summary>The blocks that it is in.</summary>
        public BlockBox Blocks()
        {
            Native.Check(Native.drumlin_body_blocks(this, out BlockBox box, Native.Err));
            return box;
        }
    }

    public struct Move
    {
        public Double3 Feet;
        byte blockedX, blockedY, blockedZ, onGround, inLiquid, inSolid;
        public bool BlockedX => blockedX != 0;
        public bool BlockedY => blockedY != 0;
        public bool BlockedZ => blockedZ != 0;
        public bool OnGround => onGround != 0;
        public bool InLiquid => inLiquid != 0;
        public bool InSolid => inSolid != 0;
    }

    public struct SaveInfo
    {
        byte hasEdits, unsaved, failing, damaged;
        public bool HasEdits => hasEdits != 0;
        public bool Unsaved => unsaved != 0;
        /// <summary>The last write failed. A flush tries again, and tells why.</summary>
        public bool Failing => failing != 0;
        public bool Damaged => damaged != 0;
    }

    public struct Player
    {
        public Double3 Eye;
        /// <summary>In degrees: clockwise from north, and above the horizon.</summary>
        public double Yaw, Pitch;
        byte flying;
        public bool Flying { get => flying != 0; set => flying = Native.Flag(value); }
    }

    /// <summary>Height meshes also read the altitude, and tile maps the cell, the width and the depth.</summary>
    public struct Focus
    {
        public Double3 At;
        public double Radius, Altitude, Cell, Width, Depth;
    }

    /// <summary>A piece to draw. A tile of heights must be meshed with these borders.</summary>
    public struct Visible
    {
        public PieceKey Key;
        public Interval Morph;
        public Borders Borders;
    }

    public struct StreamStats
    {
        public long Pieces, Bytes, Waiting;
        public ulong Jobs;
        byte overBudget;
        public bool OverBudget => overBudget != 0;
    }

    // Descriptions.

    public sealed class BuiltIn
    {
        public readonly string Name, Summary, Text;
        internal BuiltIn(Native.BuiltIn raw)
        {
            Name = Native.Text(raw.name); Summary = Native.Text(raw.summary); Text = Native.Text(raw.text);
        }
    }

    /// <summary>Its value is the number, 0 or 1 for a switch, or the index of the choice.</summary>
    public sealed class Param
    {
        public readonly string Name, Doc, Text;
        public readonly ParamKind Kind;
        public readonly double Value, Min, Max, Step;
        public readonly IReadOnlyList<string> Choices;
        internal Param(Native.Param raw)
        {
            Name = Native.Text(raw.name); Doc = Native.Text(raw.doc); Text = Native.Text(raw.text);
            Kind = raw.kind; Value = raw.value; Min = raw.min; Max = raw.max; Step = raw.step;
            var choices = new IntPtr[raw.choiceCount];
            if (choices.Length > 0) Marshal.Copy(raw.choices, choices, 0, choices.Length);
            Choices = Array.ConvertAll(choices, choice => Native.Text(choice));
        }
    }

    public sealed class Swatch
    {
        /// <summary>The tile outside a world's bounds.</summary>
        public const ushort NoTile = 65535;
        public readonly string Name;
        public readonly Rgb Color;
        internal Swatch(Native.Swatch raw) { Name = Native.Text(raw.name); Color = raw.color; }
    }

    public sealed class BlockType
    {
        public const ushort Air = 0, Water = 1;
        public readonly string Name;
        public readonly Rgb Color;
        public readonly bool Solid, SeeThrough, Liquid;
        internal BlockType(Native.BlockType raw)
        {
            Name = Native.Text(raw.name); Color = raw.color;
            Solid = raw.solid != 0; SeeThrough = raw.seeThrough != 0; Liquid = raw.liquid != 0;
        }
    }

    public sealed class ScatterRule
    {
        public readonly string Name, Structure;
        public readonly double Spacing, Radius, Height;
        public readonly Interval Sizes;
        public readonly int Variants;
        public readonly Rgb Color;
        internal ScatterRule(Native.ScatterRule raw)
        {
            Name = Native.Text(raw.name); Structure = Native.Text(raw.structure); Spacing = raw.spacing;
            Radius = raw.radius; Height = raw.height; Sizes = raw.sizes; Variants = raw.variants; Color = raw.color;
        }
    }

    // Options, which start with the library's defaults.

    public sealed class WorldOptions
    {
        internal Native.WorldOptions Raw = Native.drumlin_default_world_options();
        /// <summary>A whole number or any text. Null is the recipe's own.</summary>
        public string Seed { get; set; }
        /// <summary>Each is a number, a bool, or the name of a choice.</summary>
        public Dictionary<string, object> Params { get; } = new Dictionary<string, object>();
        /// <summary>The most that one call uses: 0 is every core, and 1 the calling thread alone.</summary>
        public uint Threads { get => Raw.threads; set => Raw.threads = value; }
        public ulong ErosionCacheBytes { get => Raw.erosionCacheBytes; set => Raw.erosionCacheBytes = value; }
    }

    public sealed class MeshOptions
    {
        internal Native.MeshOptions Raw = Native.drumlin_default_mesh_options();
        /// <summary>Place the mesh at its piece's Origin.FlipZ().</summary>
        public static MeshOptions ForUnity() => new MeshOptions { Clockwise = true, LeftHanded = true };
        public static MeshOptions ForGodot() => new MeshOptions { Clockwise = true };
        public Parts Parts { get => Raw.parts; set => Raw.parts = value; }
        public float Morph { get => Raw.morph; set => Raw.morph = value; }
        public Borders Borders { get => Raw.borders; set => Raw.borders = value; }
        public bool Clockwise { get => Raw.clockwise != 0; set => Raw.clockwise = Native.Flag(value); }
        public bool LeftHanded { get => Raw.leftHanded != 0; set => Raw.leftHanded = Native.Flag(value); }
        /// <summary>A chunk's colours are then only its shade.</summary>
        public bool Textured { get => Raw.textured != 0; set => Raw.textured = Native.Flag(value); }
    }

    public sealed class HeightOptions
    {
        internal Native.HeightOptions Raw = Native.drumlin_default_height_options();
        public double Cell { get => Raw.cell; set => Raw.cell = value; }
        public int Cells { get => Raw.cells; set => Raw.cells = value; }
        public int ScatterLevels { get => Raw.scatterLevels; set => Raw.scatterLevels = value; }
    }

    public sealed class TileOptions
    {
        internal Native.TileOptions Raw = Native.drumlin_default_tile_options();
        public double Cell { get => Raw.cell; set => Raw.cell = value; }
        public int Cells { get => Raw.cells; set => Raw.cells = value; }
        public Cover Cover { get => Raw.cover; set => Raw.cover = value; }
    }

    public sealed class VoxelOptions
    {
        internal Native.VoxelOptions Raw = Native.drumlin_default_voxel_options();
        public ulong CacheBytes { get => Raw.cacheBytes; set => Raw.cacheBytes = value; }
    }

    public sealed class SaveOptions
    {
        internal Native.SaveOptions Raw = Native.drumlin_default_save_options();
        /// <summary>As a world's, for one that is opened.</summary>
        public uint Threads { get => Raw.threads; set => Raw.threads = value; }
        /// <summary>Without it the save has no thread: call Flush.</summary>
        public bool Autosave { get => Raw.autosave != 0; set => Raw.autosave = Native.Flag(value); }
    }

    public sealed class StreamOptions
    {
        internal Native.StreamOptions Raw = Native.drumlin_default_stream_options();
        public ulong BudgetBytes { get => Raw.budgetBytes; set => Raw.budgetBytes = value; }
        /// <summary>-1 is one for each core but one. With 0, call Work or Wait.</summary>
        public int Workers { get => Raw.workers; set => Raw.workers = value; }
        public int Levels { get => Raw.levels; set => Raw.levels = value; }
        public double Sharpness { get => Raw.sharpness; set => Raw.sharpness = value; }
        public double Reach { get => Raw.reach; set => Raw.reach = value; }
        public double Ring { get => Raw.ring; set => Raw.ring = value; }
        public int Depth { get => Raw.depth; set => Raw.depth = value; }
        public bool AmbientOcclusion
        {
            get => Raw.ambientOcclusion != 0;
            set => Raw.ambientOcclusion = Native.Flag(value);
        }
    }

    // Objects. Dispose of them in any order: each keeps alive what it needs.

    public abstract class NativeObject : SafeHandle
    {
        internal NativeObject(IntPtr made) : base(IntPtr.Zero, true) { SetHandle(made); }
        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    public sealed class Recipe : NativeObject
    {
        public static string LibraryVersion => Native.Text(Native.drumlin_version());
        /// <summary>With their default values.</summary>
        public IReadOnlyList<Param> Params { get; }

        Recipe(IntPtr made) : base(made)
        {
            Params = Array.ConvertAll(Native.List<Recipe, Native.Param>(this, Native.drumlin_recipe_params),
                raw => new Param(raw));
        }

        public static BuiltIn[] BuiltIns() => Array.ConvertAll(
            Native.List<Native.BuiltIn>(Native.drumlin_built_in_recipes), raw => new BuiltIn(raw));

        public static Recipe BuiltIn(string name)
        {
            Native.Check(Native.drumlin_recipe_built_in(Native.Bytes(name), out IntPtr made, Native.Err));
            return new Recipe(made);
        }

        /// <summary>The recipe in that file or, if there is no such file, the built-in one.</summary>
        public static Recipe Open(string fileOrName)
        {
            Native.Check(Native.drumlin_recipe_open(Native.Bytes(fileOrName), out IntPtr made, Native.Err));
            return new Recipe(made);
        }

        /// <summary>
        /// The files that it names come from read, which gives null for one that it lacks. What that throws becomes the
        /// inner exception. Paths start from the folder in name.
        /// </summary>
        public static Recipe Parse(string text, string name = "recipe.toml", Func<string, byte[]> read = null)
        {
            byte[] toml = Native.Utf8.GetBytes(text);
            var reader = new Reader { Read = read };
            GCHandle user = GCHandle.Alloc(reader);
            try
            {
                Status status = Native.drumlin_recipe_parse(Native.Bytes(name), toml, toml.Length,
                    read == null ? null : Reader.Callback, GCHandle.ToIntPtr(user), out IntPtr made, Native.Err);
                Native.Check(status, reader.Thrown);
                return new Recipe(made);
            }
            finally { user.Free(); }
        }

        protected override bool ReleaseHandle() { Native.drumlin_recipe_destroy(handle); return true; }

        // IL2CPP can call back only a static method with an attribute of this name.
        sealed class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type type) { } }

        sealed class Reader
        {
            internal static readonly Native.Read Callback = Supply;
            internal Func<string, byte[]> Read;
            internal Exception Thrown;

            [MonoPInvokeCallback(typeof(Native.Read))]
            static byte Supply(IntPtr user, IntPtr path, IntPtr file)
            {
                var reader = (Reader)GCHandle.FromIntPtr(user).Target;
                try
                {
                    byte[] bytes = reader.Read(Native.Text(path));
                    return Native.Flag(
                        bytes != null && Native.drumlin_file_append(file, bytes, bytes.Length, null) == Status.Ok);
                }
                catch (Exception thrown)
                {
                    reader.Thrown = thrown;
                    return 0;
                }
            }
        }
    }

    /// <summary>Where World.Surface writes. An array that is null is not computed.</summary>
    public sealed class SurfaceArrays
    {
        public float[] Height, WaterLevel;
        public ushort[] Biome, Tile;
        public Rgb[] Color;
        /// <summary>A whole plane of samples for each material, and for each scatter rule.</summary>
        public float[] Weights, Density;
    }

    /// <summary>A recipe with its seed and params fixed.</summary>
    public sealed class World : NativeObject
    {
        public string Seed { get; }
        public double? SeaLevel { get; }
        public Area? Bounds { get; }
        public IReadOnlyList<Param> Params { get; }
        public IReadOnlyList<string> FieldNames { get; }
        public IReadOnlyList<Swatch> Tiles { get; }
        public IReadOnlyList<Swatch> Biomes { get; }
        public IReadOnlyList<Swatch> Materials { get; }
        public IReadOnlyList<BlockType> BlockTypes { get; }
        public IReadOnlyList<ScatterRule> ScatterRules { get; }

        public World(Recipe recipe, WorldOptions options = null) : this(Create(recipe, options ?? new WorldOptions()))
        {
        }

        internal World(IntPtr made) : base(made)
        {
            Native.Check(Native.drumlin_world_info(this, out Native.WorldInfo info, Native.Err));
            Seed = Native.Text(info.seed);
            if (info.hasSea != 0) SeaLevel = info.seaLevel;
            if (info.hasBounds != 0) Bounds = info.bounds;
            Params = Described<Native.Param, Param>(Native.drumlin_world_params, raw => new Param(raw));
            FieldNames = Described<IntPtr, string>(Native.drumlin_world_field_names, raw => Native.Text(raw));
            Tiles = Swatches(Cover.Tiles);
            Biomes = Swatches(Cover.Biomes);
            Materials = Swatches(Cover.Materials);
            BlockTypes = Described<Native.BlockType, BlockType>(
                Native.drumlin_world_block_types, raw => new BlockType(raw));
            ScatterRules = Described<Native.ScatterRule, ScatterRule>(
                Native.drumlin_world_scatter_rules, raw => new ScatterRule(raw));
        }

        /// <summary>Compiles it: keep it. A detail above 0 may leave out features under that many metres.</summary>
        public Field Field(string name, double detail = 0)
        {
            Native.Check(Native.drumlin_field_create(this, Native.Bytes(name), detail, out IntPtr made, Native.Err));
            return new Field(made);
        }

        /// <summary>Where a visitor's feet start.</summary>
        public Double3 Spawn()
        {
            Native.Check(Native.drumlin_world_spawn(this, out Double3 feet, Native.Err));
            return feet;
        }

        public void Surface(SampleGrid grid, SurfaceArrays into, double detail = 0)
        {
            using (var pins = new Pins())
            {
                var raw = new Native.Surface
                {
                    height = pins.Add(into.Height), waterLevel = pins.Add(into.WaterLevel),
                    biome = pins.Add(into.Biome), tile = pins.Add(into.Tile), color = pins.Add(into.Color),
                    capacity = pins.Shortest,
                    weights = pins.Add(into.Weights), weightsCapacity = into.Weights?.Length ?? 0,
                    density = pins.Add(into.Density), densityCapacity = into.Density?.Length ?? 0,
                };
                Native.Check(Native.drumlin_world_surface(this, grid, detail, ref raw, Native.Err));
            }
        }

        public ushort BlockId(string name)
        {
            Native.Check(Native.drumlin_world_block_id(this, Native.Bytes(name), out ushort block, Native.Err));
            return block;
        }

        /// <summary>A square of RGBA bytes, top row first.</summary>
        public byte[] BlockTexture(ushort block, Face face) =>
            Native.List((byte[] items, long room, out long count, byte[] error) =>
                Native.drumlin_world_block_texture(this, block, face, items, room, out count, error));

        /// <summary>Without edits. It fills and returns into, or else a new array; so do the others like it.</summary>
        public ushort[] Blocks(BlockBox box, ushort[] into = null)
        {
            into = into ?? new ushort[box.Length];
            Native.Check(Native.drumlin_world_blocks(this, box, into, into.Length, Native.Err));
            return into;
        }

        /// <summary>The layers from low up to, but not at, high hold the surface and all that is on it.</summary>
        public void SurfaceLayers(Area area, out long low, out long high) =>
            Native.Check(Native.drumlin_world_surface_layers(this, area, out low, out high, Native.Err));

        /// <summary>The instances of one rule, or of all.</summary>
        public Instance[] Scatter(Area area, int rule = Native.AllRules)
        {
            Instance[] all = null;
            int count = Scatter(area, ref all, rule);
            Array.Resize(ref all, count);
            return all;
        }

        /// <summary>Gives their number. A short buffer is replaced, at the cost of placing them again.</summary>
        public int Scatter(Area area, ref Instance[] buffer, int rule = Native.AllRules)
        {
            buffer = buffer ?? new Instance[1024];
            return Native.Fill(ref buffer, (Instance[] items, long room, out long count, byte[] error) =>
                Native.drumlin_world_scatter(this, area, rule, items, room, out count, error));
        }

        /// <summary>An instance's blocks over box, which is relative to its anchor.</summary>
        public ushort[] Structure(Instance instance, out BlockBox box)
        {
            var extent = new BlockBox();
            ushort[] blocks = Native.List((ushort[] items, long room, out long count, byte[] error) =>
                Native.drumlin_world_structure(this, ref instance, out extent, items, room, out count, error));
            box = extent;
            return blocks;
        }

        /// <summary>What to draw for a rule's instance of size 1. Versions run from 0, far, to 2, near.</summary>
        public Piece Model(int rule, int version = 2)
        {
            Native.Check(Native.drumlin_world_model(this, rule, version, out IntPtr made, Native.Err));
            return new Piece(made);
        }

        protected override bool ReleaseHandle() { Native.drumlin_world_destroy(handle); return true; }

        T[] Described<TRaw, T>(Native.Lister<World, TRaw> list, Converter<TRaw, T> describe)
        {
            T[] all = Array.ConvertAll(Native.List(this, list), describe);
            GC.KeepAlive(this);
            return all;
        }

        Swatch[] Swatches(Cover cover) => Described<Native.Swatch, Swatch>(
            (World self, Native.Swatch[] items, long room, out long count, byte[] error) =>
                Native.drumlin_world_swatches(self, cover, items, room, out count, error),
            raw => new Swatch(raw));

        static IntPtr Create(Recipe recipe, WorldOptions options)
        {
            using (var pins = new Pins())
            {
                var settings = new List<Native.Setting>();
                foreach (KeyValuePair<string, object> param in options.Params)
                {
                    var setting = new Native.Setting { name = pins.Add(Native.Bytes(param.Key)) };
                    if (param.Value == null) throw new ArgumentException($"the param '{param.Key}' is null");
                    string text = param.Value as string;
                    if (param.Value is bool flag) text = flag ? "true" : "false";
                    // By way of text, 0.2f is the 0.2 that was meant.
                    if (param.Value is float single) text = single.ToString("R", CultureInfo.InvariantCulture);
                    if (text == null) setting.number = Convert.ToDouble(param.Value, CultureInfo.InvariantCulture);
                    setting.text = pins.Add(Native.Bytes(text));
                    settings.Add(setting);
                }
                Native.WorldOptions raw = options.Raw;
                raw.seed = pins.Add(Native.Bytes(options.Seed));
                raw.settings = pins.Add(settings.ToArray());
                raw.settingCount = settings.Count;
                Native.Check(Native.drumlin_world_create(recipe, ref raw, out IntPtr made, Native.Err));
                return made;
            }
        }
    }

    public sealed class Field : NativeObject
    {
        public bool DependsOnY { get; }

        internal Field(IntPtr made) : base(made)
        {
            Native.Check(Native.drumlin_field_depends_on_y(this, out byte depends, Native.Err));
            DependsOnY = depends != 0;
        }

        public float[] Grid(SampleGrid grid, float[] into = null)
        {
            into = into ?? new float[grid.Length];
            Native.Check(Native.drumlin_field_grid(this, grid, into, into.Length, Native.Err));
            return into;
        }

        /// <summary>At scattered points. For a flat field, y may be null.</summary>
        public float[] Sample(double[] x, double[] y, double[] z, float[] into = null)
        {
            if (x == null || z == null) throw new ArgumentNullException(x == null ? nameof(x) : nameof(z));
            if (z.Length != x.Length || (y != null && y.Length != x.Length))
                throw new ArgumentException("the arrays of coordinates differ in length");
            into = into ?? new float[x.Length];
            Native.Check(Native.drumlin_field_sample(this, x, y, z, x.Length, into, into.Length, Native.Err));
            return into;
        }

        public float At(double x, double z) =>
            DependsOnY ? throw new InvalidOperationException("the field depends on y") : At(new Double3(x, 0, z));

        public float At(Double3 place)
        {
            Native.Check(Native.drumlin_field_at(this, place, out float value, Native.Err));
            return value;
        }

        /// <summary>Holds every value between the two corners, and may be much wider.</summary>
        public Interval Bounds(Double3 low, Double3 high)
        {
            Native.Check(Native.drumlin_field_bounds(this, low, high, out Interval range, Native.Err));
            return range;
        }

        protected override bool ReleaseHandle() { Native.drumlin_field_destroy(handle); return true; }
    }

    /// <summary>A chunk's faces, a tile of a height mesh, a page of a tile map, or a model.</summary>
    public sealed class Piece : NativeObject
    {
        public PieceInfo Info { get; }

        internal Piece(IntPtr made) : base(made)
        {
            Native.Check(Native.drumlin_piece_info(this, out PieceInfo info, Native.Err));
            Info = info;
        }

        /// <summary>In new arrays of exactly its size. MeshData.Read reuses arrays, of an engine's own types.</summary>
        public MeshData<Float3, Float2, Rgba> Mesh(MeshOptions options = null) =>
            new MeshData<Float3, Float2, Rgba>().Read(this, options);

        public Quad[] Quads(bool liquids = false) =>
            Native.List((Quad[] items, long room, out long count, byte[] error) =>
                Native.drumlin_piece_quads(this, Native.Flag(liquids), items, room, out count, error));
        public Instance[] Scatter() => Native.List<Piece, Instance>(this, Native.drumlin_piece_scatter);
        public ushort[] Tiles() => Native.List<Piece, ushort>(this, Native.drumlin_piece_tiles);

        protected override bool ReleaseHandle() { Native.drumlin_piece_destroy(handle); return true; }
    }

    /// <summary>
    /// Triangles in structs of three floats, two floats, and four bytes or floats: Vector3, Vector2, and Unity's
    /// Color32 or Godot's Color.
    /// The first read makes arrays of exactly the mesh's size. They only grow after that, so mind the counts.
    /// </summary>
    public sealed class MeshData<TVector3, TVector2, TColor>
        where TVector3 : struct where TVector2 : struct where TColor : struct
    {
        public TVector3[] Positions { get; private set; } = new TVector3[0];
        public TVector3[] Normals { get; private set; } = new TVector3[0];
        public TVector2[] Uvs { get; private set; } = new TVector2[0];
        public TColor[] Colors { get; private set; } = new TColor[0];
        public ushort[] Blocks { get; private set; } = new ushort[0];
        public int[] Indices { get; private set; } = new int[0];
        public int VertexCount { get; private set; }
        public int IndexCount { get; private set; }
        readonly bool floatColors = Marshal.SizeOf<TColor>() == 16;

        public MeshData()
        {
            bool colorFits = floatColors || Marshal.SizeOf<TColor>() == 4;
            if (Marshal.SizeOf<TVector3>() != 12 || Marshal.SizeOf<TVector2>() != 8 || !colorFits)
                throw new NotSupportedException("a mesh needs three floats, two floats, and four bytes or floats");
        }

        public MeshData<TVector3, TVector2, TColor> Read(Piece piece, MeshOptions options = null)
        {
            Native.MeshOptions chosen = (options ?? new MeshOptions()).Raw;
            while (!TryRead(piece, ref chosen))
            {
                if (Indices.Length < IndexCount) Indices = new int[IndexCount];
                if (Positions.Length >= VertexCount) continue;
                Positions = new TVector3[VertexCount];
                Normals = new TVector3[VertexCount];
                Uvs = new TVector2[VertexCount];
                Colors = new TColor[VertexCount];
                Blocks = new ushort[VertexCount];
            }
            return this;
        }

        bool TryRead(Piece piece, ref Native.MeshOptions options)
        {
            using (var pins = new Pins())
            {
                var raw = new Native.Mesh
                {
                    positions = pins.Add(Positions), normals = pins.Add(Normals), uvs = pins.Add(Uvs),
                    colors = pins.Add(Colors), blocks = pins.Add(Blocks), vertexCapacity = pins.Shortest,
                    indices = pins.Add(Indices), indexCapacity = Indices.Length,
                };
                Status status = Native.drumlin_piece_mesh(piece, ref options, ref raw, Native.Err);
                VertexCount = (int)raw.vertexCount;
                IndexCount = (int)raw.indexCount;
                if (status != Status.ShortBuffer) Native.Check(status);
                if (VertexCount > raw.vertexCapacity || IndexCount > raw.indexCapacity) return false;
                if (floatColors && VertexCount > 0) BytesToFloats(raw.colors, 4 * VertexCount);
                return true;
            }
        }

        static void BytesToFloats(IntPtr channels, int count)
        {
            var bytes = new byte[count];
            Marshal.Copy(channels, bytes, 0, count);
            Marshal.Copy(Array.ConvertAll(bytes, channel => channel / 255f), 0, channels, count);
        }
    }

    public sealed class HeightMesher : NativeObject
    {
        public HeightMesher(World world, HeightOptions options = null) : base(IntPtr.Zero)
        {
            options = options ?? new HeightOptions();
            Native.Check(Native.drumlin_height_mesher_create(world, ref options.Raw, out handle, Native.Err));
        }

        public Piece Tile(PieceKey key)
        {
            Native.Check(Native.drumlin_height_mesher_tile(this, key, out IntPtr made, Native.Err));
            return new Piece(made);
        }

        protected override bool ReleaseHandle() { Native.drumlin_height_mesher_destroy(handle); return true; }
    }

    /// <summary>A world as pages of tiles, at every zoom.</summary>
    public sealed class TilePager : NativeObject
    {
        public TilePager(World world, TileOptions options = null) : base(IntPtr.Zero)
        {
            options = options ?? new TileOptions();
            Native.Check(Native.drumlin_tile_map_create(world, ref options.Raw, out handle, Native.Err));
        }

        public Piece Page(PieceKey key)
        {
            Native.Check(Native.drumlin_tile_map_page(this, key, out IntPtr made, Native.Err));
            return new Piece(made);
        }

        protected override bool ReleaseHandle() { Native.drumlin_tile_map_destroy(handle); return true; }
    }

    /// <summary>A world's blocks with edits laid over them. A call generates what it needs, on its thread.</summary>
    public sealed class Voxels : NativeObject
    {
        public Voxels(World world, VoxelOptions options = null) : base(IntPtr.Zero)
        {
            options = options ?? new VoxelOptions();
            Native.Check(Native.drumlin_voxels_create(world, ref options.Raw, out handle, Native.Err));
        }

        internal Voxels(IntPtr made) : base(made) { }

        public ushort this[BlockPos at]
        {
            get
            {
                Native.Check(Native.drumlin_voxels_block(this, at, out ushort block, Native.Err));
                return block;
            }
            set { Native.Check(Native.drumlin_voxels_set(this, at, value, Native.Err)); }
        }

        public ushort[] Blocks(BlockBox box, ushort[] into = null)
        {
            into = into ?? new ushort[box.Length];
            Native.Check(Native.drumlin_voxels_blocks(this, box, into, into.Length, Native.Err));
            return into;
        }

        public ushort[] Chunk(ChunkPos at, ushort[] into = null)
        {
            into = into ?? new ushort[ChunkPos.Volume];
            Native.Check(Native.drumlin_voxels_chunk(this, at, into, into.Length, Native.Err));
            return into;
        }

        public Piece Mesh(ChunkPos at, bool ambientOcclusion = true)
        {
            Native.Check(
                Native.drumlin_voxels_mesh(this, at, Native.Flag(ambientOcclusion), out IntPtr made, Native.Err));
            return new Piece(made);
        }

        public void Fill(BlockBox box, ushort block) =>
            Native.Check(Native.drumlin_voxels_fill(this, box, block, Native.Err));
        /// <summary>Puts back what the world generates.</summary>
        public void Revert(BlockBox box) => Native.Check(Native.drumlin_voxels_revert(this, box, Native.Err));
        /// <summary>Replaces a whole chunk.</summary>
        public void Restore(ChunkPos at, ushort[] blocks) =>
            Native.Check(Native.drumlin_voxels_restore(this, at, blocks, blocks?.Length ?? 0, Native.Err));

        /// <summary>Goes up with each edit. Read it before the two calls below, and pass it next time.</summary>
        public ulong Revision
        {
            get
            {
                Native.Check(Native.drumlin_voxels_revision(this, out ulong revision, Native.Err));
                return revision;
            }
        }

        public ChunkPos[] EditedSince(ulong revision) =>
            Native.List((ChunkPos[] items, long room, out long count, byte[] error) =>
                Native.drumlin_voxels_edited_since(this, revision, items, room, out count, error));
        /// <summary>The chunks to mesh again.</summary>
        public ChunkPos[] StaleSince(ulong revision) =>
            Native.List((ChunkPos[] items, long room, out long count, byte[] error) =>
                Native.drumlin_voxels_stale_since(this, revision, items, room, out count, error));

        public RayHit? CastRay(Double3 origin, Double3 direction, double reach = 256, Stop stop = Stop.NotLiquid)
        {
            Native.Check(
                Native.drumlin_voxels_cast_ray(this, origin, direction, reach, stop, out RayHit hit, Native.Err));
            return hit.hit != 0 ? hit : (RayHit?)null;
        }

        /// <summary>Along an axis on which it meets a solid block it stops, and it slides on the others.</summary>
        public Move MoveBody(Body body, Double3 motion)
        {
            Native.Check(Native.drumlin_voxels_move_body(this, body, motion, out Move move, Native.Err));
            return move;
        }

        /// <summary>The lowest feet, up to reach metres higher, at which it is in no solid block.</summary>
        public Double3? LiftClear(Body body, double reach = 4096)
        {
            Native.Check(
                Native.drumlin_voxels_lift_clear(this, body, reach, out Double3 feet, out byte found, Native.Err));
            return found != 0 ? feet : (Double3?)null;
        }

        protected override bool ReleaseHandle() { Native.drumlin_voxels_destroy(handle); return true; }
    }

    /// <summary>A world and its edits in one file. Disposing of it writes what is waiting.</summary>
    public sealed class Save : NativeObject
    {
        /// <summary>These two are disposed of with the save.</summary>
        public World World { get; }
        public Voxels Voxels { get; }

        Save(IntPtr made) : base(made)
        {
            Native.Check(Native.drumlin_save_world(this, out IntPtr world, Native.Err));
            World = new World(world);
            Native.Check(Native.drumlin_save_voxels(this, out IntPtr voxels, Native.Err));
            Voxels = new Voxels(voxels);
        }

        /// <summary>It makes a file in folder after the first edit, unless SaveAs has named one.</summary>
        public static Save Start(World world, string folder, SaveOptions options = null)
        {
            options = options ?? new SaveOptions();
            Native.Check(
                Native.drumlin_save_start(world, Native.Bytes(folder), ref options.Raw, out IntPtr made, Native.Err));
            return new Save(made);
        }

        /// <summary>If the file cannot be written, edits go to a copy in folder. With none, it is only read.</summary>
        public static Save Open(string file, string folder, SaveOptions options = null)
        {
            options = options ?? new SaveOptions();
            Native.Check(Native.drumlin_save_open(
                Native.Bytes(file), Native.Bytes(folder), ref options.Raw, out IntPtr made, Native.Err));
            return new Save(made);
        }

        public void Flush() => Native.Check(Native.drumlin_save_flush(this, Native.Err));
        /// <summary>Carries on with a new file. It never replaces one.</summary>
        public void SaveAs(string file) => Native.Check(Native.drumlin_save_as(this, Native.Bytes(file), Native.Err));

        /// <summary>Empty if it has none yet.</summary>
        public string File => Native.Text(Native.List<Save, byte>(this, Native.drumlin_save_file));
        public string[] Warnings => Native.Text(Native.List<Save, byte>(this, Native.drumlin_save_warnings))
            .Split(new[] { '\n' }, StringSplitOptions.RemoveEmptyEntries);

        public SaveInfo Info
        {
            get
            {
                Native.Check(Native.drumlin_save_info(this, out SaveInfo info, Native.Err));
                return info;
            }
        }

        public Player? GetPlayer()
        {
            Native.Check(Native.drumlin_save_player(this, out Player player, out byte found, Native.Err));
            return found != 0 ? player : (Player?)null;
        }

        public void SetPlayer(Player player) =>
            Native.Check(Native.drumlin_save_set_player(this, ref player, Native.Err));

        protected override void Dispose(bool disposing)
        {
            if (disposing) { Voxels?.Dispose(); World?.Dispose(); }
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle() { Native.drumlin_save_destroy(handle); return true; }
    }

    /// <summary>First forget Removed, and then take Added, whose pieces are yours to dispose of.</summary>
    public sealed class StreamUpdate
    {
        public readonly List<PieceKey> Removed = new List<PieceKey>();
        /// <summary>If you have a piece with the same key, an edit has changed it.</summary>
        public readonly List<Piece> Added = new List<Piece>();
        public readonly Dictionary<PieceKey, string> Failed = new Dictionary<PieceKey, string>();
        /// <summary>Whether the visible pieces may have changed.</summary>
        public bool Redraw;
    }

    /// <summary>Keeps pieces loaded around a moving focus, nearest first.</summary>
    public sealed class Streamer : NativeObject
    {
        readonly object polling = new object();

        public Streamer(Voxels voxels, StreamOptions options = null) : base(IntPtr.Zero)
        {
            options = options ?? new StreamOptions();
            Native.Check(Native.drumlin_stream_voxels(voxels, ref options.Raw, out handle, Native.Err));
        }

        public Streamer(HeightMesher mesher, StreamOptions options = null) : base(IntPtr.Zero)
        {
            options = options ?? new StreamOptions();
            Native.Check(Native.drumlin_stream_heights(mesher, ref options.Raw, out handle, Native.Err));
        }

        public Streamer(TilePager map, StreamOptions options = null) : base(IntPtr.Zero)
        {
            options = options ?? new StreamOptions();
            Native.Check(Native.drumlin_stream_tiles(map, ref options.Raw, out handle, Native.Err));
        }

        public void Focus(Focus focus) => Native.Check(Native.drumlin_streamer_focus(this, ref focus, Native.Err));
        public void Focus(Double3 at, double radius) => Focus(new Focus { At = at, Radius = radius });
        /// <summary>Drops the focus, all work and every piece.</summary>
        public void Cancel() => Native.Check(Native.drumlin_streamer_cancel(this, Native.Err));
        public void Pause(bool paused = true) =>
            Native.Check(Native.drumlin_streamer_pause(this, Native.Flag(paused), Native.Err));
        /// <summary>Works until no job is left, or else until the next poll will show the edits.</summary>
        public void Wait(bool onlyEdits = false) =>
            Native.Check(Native.drumlin_streamer_wait(this, Native.Flag(onlyEdits), Native.Err));

        /// <summary>Does one job on the calling thread. False if there was none to start.</summary>
        public bool Work()
        {
            Native.Check(Native.drumlin_streamer_work(this, out byte worked, Native.Err));
            return worked != 0;
        }

        /// <summary>Never waits for a job. Pass the last update as into, and an idle frame makes no garbage.</summary>
        public StreamUpdate Poll(int most = int.MaxValue, StreamUpdate into = null)
        {
            if (most < 0) throw new ArgumentOutOfRangeException(nameof(most));
            into = into ?? new StreamUpdate();
            into.Removed.Clear();
            into.Added.Clear();
            into.Failed.Clear();
            bool held = false;
            try
            {
                DangerousAddRef(ref held); // The events are the streamer's.
                lock (polling)
                {
                    Native.Check(Native.drumlin_streamer_poll(this, most, out Native.Update update, Native.Err));
                    into.Redraw = update.redraw != 0;
                    for (int i = 0; i < update.eventCount; ++i)
                        Take(update.events + i * Marshal.SizeOf<Native.Event>(), into);
                }
            }
            finally { if (held) DangerousRelease(); }
            return into;
        }

        /// <summary>As of the last poll.</summary>
        public Visible[] Visible()
        {
            lock (polling) return Native.List<Streamer, Visible>(this, Native.drumlin_streamer_visible);
        }

        /// <summary>Whether all within radius of place is delivered and up to date.</summary>
        public bool IsReady(Double3 place, double radius = 0)
        {
            Native.Check(Native.drumlin_streamer_ready(this, place, radius, out byte ready, Native.Err));
            return ready != 0;
        }

        public StreamStats Stats()
        {
            Native.Check(Native.drumlin_streamer_stats(this, out StreamStats stats, Native.Err));
            return stats;
        }

        protected override bool ReleaseHandle() { Native.drumlin_streamer_destroy(handle); return true; }

        static void Take(IntPtr address, StreamUpdate into)
        {
            var news = Marshal.PtrToStructure<Native.Event>(address);
            if (news.kind == Native.EventKind.Removed) into.Removed.Add(news.key);
            if (news.kind == Native.EventKind.Failed) into.Failed[news.key] = Native.Text(news.failure);
            if (news.kind != Native.EventKind.Added) return;
            Native.Check(Native.drumlin_piece_keep(news.piece, out IntPtr kept, Native.Err));
            into.Added.Add(new Piece(kept));
        }
    }

    /// <summary>Holds arrays still while the native library has their addresses.</summary>
    sealed class Pins : IDisposable
    {
        readonly List<GCHandle> held = new List<GCHandle>();
        /// <summary>The least length of those added so far.</summary>
        public long Shortest { get; private set; } = long.MaxValue;

        public IntPtr Add(Array array)
        {
            if (array == null) return IntPtr.Zero;
            Shortest = Math.Min(Shortest, array.Length);
            held.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
            return held[held.Count - 1].AddrOfPinnedObject();
        }

        public void Dispose() { foreach (GCHandle pin in held) pin.Free(); }
    }

    /// <summary>drumlin.h. The library is 64-bit only, so a size_t is a long. A bool is a byte.</summary>
    static class Native
    {
        const string Lib = "drumlin";
        internal const int AllRules = -1;
        internal enum EventKind { Removed, Added, Failed }

        internal struct Error
        {
            public uint line, column;
            [MarshalAs(UnmanagedType.ByValArray, SizeConst = 512)] public byte[] file, message;
            [MarshalAs(UnmanagedType.ByValArray, SizeConst = 2048)] public byte[] text;
        }
        internal struct Reserved { ulong a, b, c, d, e, f, g, h; }
        internal struct BuiltIn { public IntPtr name, summary, text; }
        internal struct Param
        {
            public IntPtr name, doc, text, choices; public long choiceCount;
            public double value, min, max, step; public ParamKind kind;
        }
        internal struct Setting { public IntPtr name, text; public double number; }
        internal struct WorldOptions
        {
            public IntPtr seed, settings; public long settingCount;
            public ulong erosionCacheBytes; public uint threads; Reserved reserved;
        }
        internal struct WorldInfo
        {
            public IntPtr seed; public double seaLevel; public Area bounds; public byte hasSea, hasBounds;
        }
        internal struct Swatch { public IntPtr name; public Rgb color; }
        internal struct Surface
        {
            public IntPtr height, waterLevel, biome, tile, color; public long capacity;
            public IntPtr weights; public long weightsCapacity; public IntPtr density; public long densityCapacity;
        }
        internal struct BlockType { public IntPtr name; public Rgb color; public byte solid, seeThrough, liquid; }
        internal struct ScatterRule
        {
            public IntPtr name, structure; public double spacing, radius, height;
            public Interval sizes; public int variants; public Rgb color;
        }
        internal struct MeshOptions
        {
            public Parts parts; public float morph; public Borders borders;
            public byte clockwise, leftHanded, textured; Reserved reserved;
        }
        internal struct Mesh
        {
            public IntPtr positions, normals, uvs, colors, blocks, indices;
            public long vertexCapacity, indexCapacity, vertexCount, indexCount;
        }
        internal struct HeightOptions { public double cell; public int cells, scatterLevels; Reserved reserved; }
        internal struct TileOptions { public double cell; public int cells; public Cover cover; Reserved reserved; }
        internal struct VoxelOptions { public ulong cacheBytes; Reserved reserved; }
        internal struct SaveOptions { public uint threads; public byte autosave; Reserved reserved; }
        internal struct StreamOptions
        {
            public ulong budgetBytes; IntPtr notify, user; public int workers, levels;
            public double sharpness, reach, ring; public int depth; public byte ambientOcclusion; Reserved reserved;
        }
        internal struct Event { public PieceKey key; public IntPtr piece, failure; public EventKind kind; }
        internal struct Update { public IntPtr events; public long eventCount; public byte redraw; }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        internal delegate byte Read(IntPtr user, IntPtr path, IntPtr file);

        internal static readonly Encoding Utf8 = new UTF8Encoding(false, true);
        [ThreadStatic] static byte[] errorBytes;
        /// <summary>Where this thread's calls describe a failure.</summary>
        internal static byte[] Err => errorBytes ?? (errorBytes = new byte[Marshal.SizeOf<Error>()]);

        internal static void Check(Status status, Exception inner = null)
        {
            if (status == Status.Ok) return;
            using (var pins = new Pins())
                throw new DrumlinException(status, Marshal.PtrToStructure<Error>(pins.Add(Err)), inner);
        }

        internal static byte Flag(bool value) => value ? (byte)1 : (byte)0;
        internal static int Hash(long x, long y, long z) => unchecked((x * 1000003 + y) * 999331 + z).GetHashCode();

        /// <summary>Of an array over such a box. It is 0 for a bad one, which the library then explains.</summary>
        internal static int Length(long x, long y, long z)
        {
            double length = x < 1 || y < 1 || z < 1 ? 0 : (double)x * y * z;
            if (length > int.MaxValue) throw new ArgumentException($"an array cannot hold {length} items");
            return (int)length;
        }

        internal static byte[] Bytes(string text)
        {
            if (text?.IndexOf('\0') >= 0) throw new ArgumentException("a name or a path cannot hold a zero character");
            return text == null ? null : Utf8.GetBytes(text + '\0');
        }

        internal static string Text(byte[] bytes) => Encoding.UTF8.GetString(bytes, 0, Array.IndexOf(bytes, (byte)0));

        internal static string Text(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) ++length;
            var bytes = new byte[length + 1];
            Marshal.Copy(text, bytes, 0, length);
            return Text(bytes);
        }

        internal delegate Status Lister<T>(T[] items, long room, out long count, byte[] error);
        internal delegate Status Lister<TOwner, T>(TOwner owner, T[] items, long room, out long count, byte[] error);

        /// <summary>Another thread may lengthen a list between two calls.</summary>
        internal static int Fill<T>(ref T[] buffer, Lister<T> list)
        {
            while (true)
            {
                Status status = list(buffer, buffer.Length, out long count, Err);
                if (status != Status.ShortBuffer) Check(status);
                if (count <= buffer.Length) return (int)count;
                buffer = new T[count];
            }
        }

        internal static T[] List<T>(Lister<T> list)
        {
            Check(list(null, 0, out long length, Err));
            var items = new T[length];
            int count = Fill(ref items, list);
            Array.Resize(ref items, count);
            return items;
        }

        internal static T[] List<TOwner, T>(TOwner owner, Lister<TOwner, T> list) =>
            List((T[] items, long room, out long count, byte[] error) => list(owner, items, room, out count, error));

        [DllImport(Lib)] internal static extern IntPtr drumlin_version();
        [DllImport(Lib)] internal static extern SampleGrid drumlin_flat_grid(double x, double z, long width, long depth,
            double step);
        [DllImport(Lib)] internal static extern Status drumlin_built_in_recipes([In, Out] BuiltIn[] items, long room,
            out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_recipe_built_in(byte[] name, out IntPtr recipe,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_recipe_open(byte[] fileOrName, out IntPtr recipe,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_file_append(IntPtr file, byte[] bytes, long size,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_recipe_parse(byte[] name, byte[] text, long size,
            Read read, IntPtr user, out IntPtr recipe, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_recipe_destroy(IntPtr recipe);
        [DllImport(Lib)] internal static extern Status drumlin_recipe_params(Recipe recipe, [In, Out] Param[] items,
            long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern WorldOptions drumlin_default_world_options();
        [DllImport(Lib)] internal static extern Status drumlin_world_create(Recipe recipe, ref WorldOptions options,
            out IntPtr world, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_world_destroy(IntPtr world);
        [DllImport(Lib)] internal static extern Status drumlin_world_info(World world, out WorldInfo info,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_params(World world, [In, Out] Param[] items,
            long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_spawn(World world, out Double3 feet,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_field_names(World world, [In, Out] IntPtr[] items,
            long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_field_create(World world, byte[] name, double detail,
            out IntPtr field, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_field_destroy(IntPtr field);
        [DllImport(Lib)] internal static extern Status drumlin_field_depends_on_y(Field field, out byte depends,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_field_grid(Field field, SampleGrid grid,
            [In, Out] float[] items, long room, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_field_sample(Field field, double[] x, double[] y,
            double[] z, long count, [In, Out] float[] items, long room, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_field_at(Field field, Double3 at, out float value,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_field_bounds(Field field, Double3 low, Double3 high,
            out Interval range, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_swatches(World world, Cover cover,
            [In, Out] Swatch[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_surface(World world, SampleGrid grid,
            double detail, ref Surface arrays, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_block_types(World world,
            [In, Out] BlockType[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_block_id(World world, byte[] name,
            out ushort block, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_block_texture(World world, ushort block, Face face,
            [In, Out] byte[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_blocks(World world, BlockBox box,
            [In, Out] ushort[] items, long room, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_surface_layers(World world, Area area,
            out long low, out long high, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_scatter_rules(World world,
            [In, Out] ScatterRule[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_scatter(World world, Area area, int rule,
            [In, Out] Instance[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_structure(World world, ref Instance instance,
            out BlockBox box, [In, Out] ushort[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_piece_info(Piece piece, out PieceInfo info,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_piece_keep(IntPtr piece, out IntPtr kept,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_piece_destroy(IntPtr piece);
        [DllImport(Lib)] internal static extern MeshOptions drumlin_default_mesh_options();
        [DllImport(Lib)] internal static extern Status drumlin_piece_mesh(Piece piece, ref MeshOptions options,
            ref Mesh mesh, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_piece_quads(Piece piece, byte liquids,
            [In, Out] Quad[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_piece_scatter(Piece piece, [In, Out] Instance[] items,
            long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_piece_tiles(Piece piece, [In, Out] ushort[] items,
            long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_world_model(World world, int rule, int version,
            out IntPtr piece, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern HeightOptions drumlin_default_height_options();
        [DllImport(Lib)] internal static extern Status drumlin_height_mesher_create(World world,
            ref HeightOptions options, out IntPtr mesher, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_height_mesher_destroy(IntPtr mesher);
        [DllImport(Lib)] internal static extern Status drumlin_height_mesher_tile(HeightMesher mesher, PieceKey key,
            out IntPtr piece, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern TileOptions drumlin_default_tile_options();
        [DllImport(Lib)] internal static extern Status drumlin_tile_map_create(World world, ref TileOptions options,
            out IntPtr map, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_tile_map_destroy(IntPtr map);
        [DllImport(Lib)] internal static extern Status drumlin_tile_map_page(TilePager map, PieceKey key,
            out IntPtr piece, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern VoxelOptions drumlin_default_voxel_options();
        [DllImport(Lib)] internal static extern Status drumlin_voxels_create(World world, ref VoxelOptions options,
            out IntPtr voxels, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_voxels_destroy(IntPtr voxels);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_block(Voxels voxels, BlockPos at,
            out ushort block, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_blocks(Voxels voxels, BlockBox box,
            [In, Out] ushort[] items, long room, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_chunk(Voxels voxels, ChunkPos at,
            [In, Out] ushort[] items, long room, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_mesh(Voxels voxels, ChunkPos at,
            byte ambientOcclusion, out IntPtr piece, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_set(Voxels voxels, BlockPos at, ushort block,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_fill(Voxels voxels, BlockBox box, ushort block,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_revert(Voxels voxels, BlockBox box,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_restore(Voxels voxels, ChunkPos at,
            ushort[] blocks, long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_revision(Voxels voxels, out ulong revision,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_edited_since(Voxels voxels, ulong revision,
            [In, Out] ChunkPos[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_stale_since(Voxels voxels, ulong revision,
            [In, Out] ChunkPos[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_cast_ray(Voxels voxels, Double3 origin,
            Double3 direction, double reach, Stop stop, out RayHit hit, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_move_body(Voxels voxels, Body body,
            Double3 motion, out Move move, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_voxels_lift_clear(Voxels voxels, Body body, double reach,
            out Double3 feet, out byte found, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_body_blocks(Body body, out BlockBox box,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern SaveOptions drumlin_default_save_options();
        [DllImport(Lib)] internal static extern Status drumlin_save_start(World world, byte[] folder,
            ref SaveOptions options, out IntPtr save, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_open(byte[] file, byte[] folder,
            ref SaveOptions options, out IntPtr save, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_save_destroy(IntPtr save);
        [DllImport(Lib)] internal static extern Status drumlin_save_world(Save save, out IntPtr world,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_voxels(Save save, out IntPtr voxels,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_flush(Save save, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_as(Save save, byte[] file, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_info(Save save, out SaveInfo info,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_file(Save save, [In, Out] byte[] items, long room,
            out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_warnings(Save save, [In, Out] byte[] items,
            long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_player(Save save, out Player player, out byte found,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_save_set_player(Save save, ref Player player,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern StreamOptions drumlin_default_stream_options();
        [DllImport(Lib)] internal static extern Status drumlin_stream_voxels(Voxels voxels, ref StreamOptions options,
            out IntPtr streamer, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_stream_heights(HeightMesher mesher,
            ref StreamOptions options, out IntPtr streamer, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_stream_tiles(TilePager map, ref StreamOptions options,
            out IntPtr streamer, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern void drumlin_streamer_destroy(IntPtr streamer);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_focus(Streamer streamer, ref Focus focus,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_cancel(Streamer streamer,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_pause(Streamer streamer, byte paused,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_work(Streamer streamer, out byte worked,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_wait(Streamer streamer, byte onlyEdits,
            [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_poll(Streamer streamer, long most,
            out Update update, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_visible(Streamer streamer,
            [In, Out] Visible[] items, long room, out long count, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_ready(Streamer streamer, Double3 place,
            double radius, out byte ready, [In, Out] byte[] error);
        [DllImport(Lib)] internal static extern Status drumlin_streamer_stats(Streamer streamer, out StreamStats stats,
            [In, Out] byte[] error);
    }
}
