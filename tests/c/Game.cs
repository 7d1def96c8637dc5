// Uses the wrapper as a game would. It writes some arrays to files, for comparing with C++.

using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading.Tasks;
using Drumlin;

#pragma warning disable 649

// As Unity declares them.
struct Vector3 { public float x, y, z; }
struct Vector2 { public float x, y; }
[StructLayout(LayoutKind.Explicit)]
struct Color32
{
    [FieldOffset(0)] public int rgba;
    [FieldOffset(3)] public byte a;
}

// As Godot does.
struct Color { public float R, G, B, A; }

// A game's own, with names that System also has.
class Attribute { }
class Convert { }
enum Type { Sword }

static class Game
{
    static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"line {line} does not hold");
    }

    static T Thrown<T>(Action act) where T : Exception
    {
        try { act(); }
        catch (T thrown) { return thrown; }
        throw new Exception($"no {typeof(T)} was thrown");
    }

    static void Write<T>(string file, T[] items)
    {
        var bytes = new byte[items.Length * Marshal.SizeOf<T>()];
        using (var pins = new Pins()) Marshal.Copy(pins.Add(items), bytes, 0, bytes.Length);
        File.WriteAllBytes(file, bytes);
    }

    static void Recipes()
    {
        var error = Thrown<DrumlinException>(
            () => Recipe.Parse("[fields]\nheight = 'perlni(period = 9)'", "älps.toml"));
        Expect(error.Status == Status.Failed && error.File == "älps.toml" && error.Line == 2 && error.Column == 11);
        Expect(error.Cause.Contains("'perlni'") && error.Message.EndsWith("did you mean 'perlin'?"));

        const string Text = "extends = 'bäse.toml'";
        byte[] file = Encoding.UTF8.GetBytes("[params]\nlift = 0\n[fields]\nheight = 'lift'");
        Recipe recipe = Recipe.Parse(Text, "pack/a.toml",
            path => { GC.Collect(); return path == "pack/bäse.toml" ? file : null; });
        Expect(new World(recipe, new WorldOptions { Params = { ["lift"] = 0.2f } }).Params[0].Value == 0.2);
        error = Thrown<DrumlinException>(() => new World(recipe, new WorldOptions { Params = { ["lift"] = true } }));
        Expect(error.Cause.Contains("must be a number"));
        Expect(Thrown<DrumlinException>(() => Recipe.Parse(Text, "a", path => null)).Cause.Contains("bäse.toml"));
        error = Thrown<DrumlinException>(() => Recipe.Parse(Text, "a", File.ReadAllBytes));
        Expect(error.InnerException is IOException);
        Expect(Recipe.BuiltIns().Any(one => one.Name == "starter") && Recipe.BuiltIn("starter").Params[0].Max == 400);
        Expect(Version.Parse(Recipe.LibraryVersion) >= new Version(0, 1));

        Expect(Thrown<DrumlinException>(() => Recipe.Open(null)).Status == Status.Misuse);
        Thrown<ArgumentException>(() => Recipe.Open("starter\0.toml"));
        Thrown<ArgumentNullException>(() => new World(null));
        recipe.Dispose();
        Thrown<ObjectDisposedException>(() => new World(recipe));
    }

    static void Fields(World world)
    {
        Expect(world.Seed == "nad läbs" && world.SeaLevel == 0 && world.Bounds == null);
        Expect(world.FieldNames[1] == "cave");
        Expect(world.Params[0].Doc == "Höhe, m" && world.Params[2].Choices.SequenceEqual(new[] { "smooth", "rough" }));
        Expect(world.Biomes[1].Name == "wood" && world.Biomes[1].Color.Green == 0x80);
        Field height = world.Field("height");
        SampleGrid grid = SampleGrid.Flat(1e12, -70, 40, 30, 2.5);
        float[] heights = height.Grid(grid);
        Write("heights", heights);
        Expect(height.At(1e12 + 2.5, -70) == heights[1] && world.Field("cave").DependsOnY);
        Expect(height.Sample(new[] { 1e12 }, null, new[] { -67.5 })[0] == heights[40]);
        Expect(height.Bounds(new Double3(), new Double3(9, 0, 9)).High >= height.At(3, 3));
        Parallel.For(0, 16, i => Expect(height.Grid(grid).SequenceEqual(heights)));
        var surface = new SurfaceArrays { Biome = new ushort[1200], Height = new float[1200] };
        world.Surface(grid, surface);
        Expect(surface.Height.SequenceEqual(heights));
        Write("biomes", surface.Biome);

        surface.Color = new Rgb[5];
        Expect(Thrown<DrumlinException>(() => world.Surface(grid, surface)).Status == Status.ShortBuffer);
        Expect(Thrown<DrumlinException>(() => height.Grid(grid, new float[1199])).Status == Status.ShortBuffer);
        Expect(Thrown<DrumlinException>(() => height.At(double.NaN, 0)).Cause.Contains("not a number"));
        Thrown<DrumlinException>(() => height.Grid(SampleGrid.Flat(0, 0, -1, 1)));
        Thrown<ArgumentException>(() => height.Grid(SampleGrid.Flat(0, 0, 1 << 20, 1 << 20)));
        Thrown<ArgumentException>(() => height.Sample(new double[2], null, new double[1]));
    }

    static void Things(World world)
    {
        Write("blocks", world.Blocks(new BlockBox(new BlockPos(-9, -45, 3), new BlockPos(20, 90, 10))));
        Expect(world.BlockTypes[BlockType.Water].Liquid && world.BlockTexture(2, Face.Up).Length == 16 * 16 * 4);
        Instance[] scatter = world.Scatter(new Area(-200, -200, 400, 400));
        Write("scatter", scatter);
        Expect(scatter.Length > 1024 && world.ScatterRules[scatter[0].Rule].Name == "oak");
        Expect(world.Structure(scatter[0], out BlockBox box).Length == box.Size.X * box.Size.Y * box.Size.Z);
        Expect(world.Model(0).Mesh().IndexCount > world.Model(0, 0).Mesh().IndexCount);
        Piece tile = new HeightMesher(world, new HeightOptions { Cells = 16 }).Tile(PieceKey.Square(-1, 2, 1));
        Write("ground", tile.Mesh().Positions);
        Expect(tile.Info.Origin.X == -32 && tile.Info.Kind == PieceKind.Heights && tile.Scatter().Length == 0);
        Expect(new TilePager(world, new TileOptions { Cells = 8 }).Page(new PieceKey()).Tiles().Length == 64);

        Piece chunk = new Voxels(world).Mesh(new ChunkPos());
        Write("quads", chunk.Quads());
        var plain = chunk.Mesh();
        var unity = new MeshData<Vector3, Vector2, Color32>().Read(tile).Read(chunk, MeshOptions.ForUnity());
        Expect(unity.VertexCount == plain.Positions.Length && unity.Indices[1] == plain.Indices[2]);
        Expect(Enumerable.Range(0, unity.VertexCount).All(
            i => unity.Positions[i].z == -plain.Positions[i].Z && unity.Colors[i].a == 255));
        var godot = new MeshData<Vector3, Vector2, Color>().Read(chunk, MeshOptions.ForGodot());
        Expect(godot.Colors.Length == plain.VertexCount && plain.VertexCount > 0);
        Expect(godot.Colors.Zip(plain.Colors, (ours, bytes) => ours.A == 1 &&
            Math.Round(255 * ours.R) == bytes.Red && Math.Round(255 * ours.B) == bytes.Blue).All(same => same));
        Thrown<NotSupportedException>(() => new MeshData<Vector2, Vector2, Color32>());
    }

    static void Play(World world, Voxels voxels)
    {
        Double3 spawn = world.Spawn();
        world.SurfaceLayers(new Area(spawn.X, spawn.Z, 1, 1), out long low, out long high);
        var body = new Body(new Double3(spawn.X, high + 5, spawn.Z));
        Move fall = voxels.MoveBody(body, new Double3(0, -500, 0));
        Expect(fall.OnGround && fall.BlockedY && !fall.BlockedX && fall.Feet.Y >= low && body.Blocks().Size.Y == 2);
        Expect(voxels.LiftClear(new Body(new Double3(spawn.X, low - 9, spawn.Z)), 1) == null);
        Expect(voxels.CastRay(body.Feet, new Double3(0, 1, 0)) == null);
        RayHit hit = voxels.CastRay(body.Feet, new Double3(0, -1, 0), 500, Stop.Solid).Value;
        Expect(hit.Face == Face.Up && hit.Before.Y == hit.At.Y + 1 && voxels[hit.At] == hit.Block);

        using (var streamer = new Streamer(voxels, new StreamOptions { Workers = 0, Reach = 8 }))
        {
            streamer.Focus(spawn, 40);
            Parallel.For(0, 3, i => { while (streamer.Work()) { } });
            streamer.Wait();
            StreamUpdate update = streamer.Poll();
            Expect(update.Redraw && update.Added.Count > 3 && update.Added.Count == streamer.Visible().Length);
            Expect(streamer.IsReady(spawn) && streamer.Stats().Waiting == 0);
            Piece kept = update.Added[0];
            ulong revision = voxels.Revision;
            voxels[hit.At] = BlockType.Air;
            Expect(voxels.EditedSince(revision).Single().Equals(ChunkPos.Of(hit.At)));
            streamer.Pause();
            streamer.Wait(onlyEdits: true);
            Expect(streamer.Poll(99, update).Added.Any(piece => piece.Info.Revision > revision));
            streamer.Cancel();
            Expect(streamer.Poll().Removed.Contains(kept.Info.Key));
            Expect(kept.Quads().Length + kept.Quads(true).Length > 0);
        }
        var one = new BlockBox(hit.At, new BlockPos(1, 1, 1));
        ushort[] dug = voxels.Chunk(ChunkPos.Of(hit.At));
        voxels.Revert(one);
        Expect(voxels.Blocks(one)[0] == hit.Block && voxels.StaleSince(0).Length > 0);
        voxels.Restore(ChunkPos.Of(hit.At), dug);
        Expect(voxels[hit.At] == BlockType.Air);
    }

    static void Saves(World world)
    {
        Directory.CreateDirectory("Stände");
        using (Save save = Save.Start(world, "Stände", new SaveOptions { Autosave = false }))
        {
            Play(save.World, save.Voxels);
            Expect(save.File == "" && save.Info.Unsaved && save.GetPlayer() == null);
            save.SaveAs("Stände/城.drumlin");
            save.SetPlayer(new Player { Eye = new Double3(1, 2, 3), Flying = true });
            save.Flush();
            save.Voxels.Fill(new BlockBox(new BlockPos(1, 300, -2), new BlockPos(1, 1, 1)), world.BlockId("sand"));
        }
        using (Save save = Save.Open("Stände/城.drumlin", "Stände"))
            Expect(save.File == "Stände/城.drumlin" && save.Warnings.Length == 0 && save.GetPlayer().Value.Flying);
    }

    static void Main()
    {
        Recipes();
        var options = new WorldOptions
        {
            Seed = "nad läbs", Params = { ["relief"] = 120, ["caves"] = false, ["look"] = "smooth" },
        };
        using (var world = new World(Recipe.Open("Höhen 山.toml"), options))
        {
            Fields(world);
            Things(world);
            Saves(world);
        }
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine("done");
    }
}
