// Takes drumlin.h and Drumlin.cs, and prints C++ that compiles only if the wrapper mirrors the header.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Drumlin;

static class Layouts
{
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    static readonly Dictionary<string, string> Renamed = new Dictionary<string, string>
    {
        { "Position", "Double3" }, { "Color", "Rgb" }, { "Grid", "SampleGrid" }, { "Range", "Interval" },
        { "Key", "PieceKey" },
    };

    static readonly Dictionary<Type, string> Prefixes = new Dictionary<Type, string>
    {
        { typeof(Status), "" }, { typeof(Face), "FACE_" }, { typeof(ParamKind), "PARAM_" }, { typeof(Cover), "COVER_" },
        { typeof(PieceKind), "PIECE_" }, { typeof(Stop), "STOP_" }, { typeof(Parts), "PART_" },
        { typeof(Native.EventKind), "EVENT_" },
    };

    static string Snake(string name) => Regex.Replace(name, "(?<=[a-z])[A-Z]", "_$0").ToLowerInvariant();
    static void Require(string condition) => Console.WriteLine($"static_assert({condition});");
    static IEnumerable<string> Find(string text, string pattern) =>
        Regex.Matches(text, pattern).Cast<Match>().Select(match => match.Groups[1].Value);

    static int SizeOf(Type type) => Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

    static void RequireSame(string c, Type type)
    {
        bool isPointer = !type.IsValueType || type == typeof(IntPtr);
        bool isReal = type == typeof(float) || type == typeof(double);
        Require($"sizeof({c}) == {(isPointer ? IntPtr.Size : SizeOf(type))}");
        Require($"std::is_pointer_v<{c}> == {(isPointer ? 1 : 0)}");
        Require($"std::is_floating_point_v<{c}> == {(isReal ? 1 : 0)}");
        if (type.HasElementType && type != typeof(byte[]))
            RequireSame($"std::remove_pointer_t<{c}>", type.GetElementType());
    }

    static void CheckStruct(string name)
    {
        string own = Renamed.ContainsKey(name) ? Renamed[name] : name;
        Type type = Type.GetType($"Drumlin.Native+{own}") ?? Type.GetType($"Drumlin.{own}", true);
        Require($"sizeof(Drumlin{name}) == {SizeOf(type)}");
        FieldInfo[] fields = type.GetFields(Any & ~BindingFlags.Static);
        if (name == "Reserved") return;
        foreach (FieldInfo field in fields)
        {
            Require($"offsetof(Drumlin{name}, {Snake(field.Name)}) == {Marshal.OffsetOf(type, field.Name)}");
            if (!field.FieldType.IsArray) RequireSame($"decltype(Drumlin{name}::{Snake(field.Name)})", field.FieldType);
        }
        // No member hides in the padding.
        string names = string.Join(", ", fields.Select(field => Snake(field.Name) + "_"));
        Console.WriteLine($"void count(Drumlin{name} all) {{ auto [{names}] = all; }}");
    }

    static void CheckFunction(string name, string wrapper)
    {
        MethodInfo method = typeof(Native).GetMethod(name, Any);
        if (method == null || !Regex.IsMatch(wrapper, $@"Native\.{name}\b"))
            throw new Exception($"{name} is not wrapped");
        ParameterInfo[] parameters = method.GetParameters();
        Require($"std::tuple_size_v<decltype(parameters({name}))> == {parameters.Length}");
        foreach (ParameterInfo one in parameters)
            RequireSame($"std::tuple_element_t<{one.Position}, decltype(parameters({name}))>", one.ParameterType);
        if (method.ReturnType != typeof(void)) RequireSame($"decltype(result({name}))", method.ReturnType);
    }

    static void CheckConstants(string header)
    {
        var values = new Dictionary<string, long>
        {
            { "CHUNK_SIDE", ChunkPos.Side }, { "CHUNK_VOLUME", ChunkPos.Volume }, { "AIR", BlockType.Air },
            { "WATER", BlockType.Water }, { "NO_TILE", Swatch.NoTile }, { "ALL_RULES", Native.AllRules },
        };
        foreach (KeyValuePair<Type, string> kind in Prefixes)
        {
            foreach (object value in Enum.GetValues(kind.Key))
                values.Add(kind.Value + Snake(value.ToString()).ToUpperInvariant(), Convert.ToInt64(value));
        }
        foreach (string name in Find(header, @"DRUMLIN_(\w+) = ").Union(values.Keys))
            Require($"DRUMLIN_{name} == {values[name]}");
    }

    static void Main(string[] paths)
    {
        string header = File.ReadAllText(paths[0]), wrapper = File.ReadAllText(paths[1]);
        Console.WriteLine("#include <drumlin.h>\n#include <tuple>");
        Console.WriteLine("template <class R, class... P> std::tuple<P...> parameters(R (*)(P...));");
        Console.WriteLine("template <class R, class... P> R result(R (*)(P...));");
        foreach (string name in Find(header, @"typedef struct Drumlin(\w+) \{")) CheckStruct(name);
        foreach (string name in Find(header, @"\nDRUMLIN_API [^(]*\b(drumlin_\w+)\(")) CheckFunction(name, wrapper);
        CheckConstants(header);
    }
}
