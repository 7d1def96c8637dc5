"""Gives the program input just past each limit in the manual, in 1 GB of address space, and expects a clear refusal.

usage: program_test.py PROGRAM [--no-cap]
"""

import pathlib
import resource
import struct
import subprocess
import sys
import tempfile
import zlib

LAND = "[fields]\nheight = 'x / 9'\n"
MEGABYTE = 1 << 20


def listed(count, item):
    return "".join(item.replace("@", str(i)).replace("+1", str(i + 1)) for i in range(count))


def height(expression):
    return f'[fields]\nheight = "{expression}"\n'


def png(width, depth, whole=False):
    """Unless it is whole, it has none of the pixels that its header promises."""

    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", width, depth, 8, 0, 0, 0, 0)
    pixels = zlib.compress(bytes((width + 1) * depth if whole else 0))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def vox(side):
    chunks = b"SIZE" + struct.pack("<5I", 12, 0, side, 1, 1) + b"XYZI" + struct.pack("<3I4B", 8, 0, 1, 0, 0, 0, 1)
    return b"VOX " + struct.pack("<I", 150) + b"MAIN" + struct.pack("<2I", 0, len(chunks)) + chunks


def recipes():
    """Each gives the words expected, a recipe, and perhaps other files. A number stands for a file of that size."""
    yield "1 MB", LAND + "#" * (MEGABYTE + 1 - len(LAND))
    yield "more than 200 deep", height("abs(" * 201 + "x" + ")" * 201)
    doubling = "[functions]\n'f0(a)' = 'a + 1'\n" + listed(30, "'f+1(a)' = 'f@(f@(a))'\n")
    yield "more than 3000000 operations", height("f30(x)") + doubling
    yield "at most 100 arguments", LAND + f"[functions]\n'f({listed(100, 'a@, ')}b)' = 'b'\n"
    chain = {f"r{i}.toml": f"extends = 'r{i + 1}.toml'" for i in range(31)}
    yield "more than 32 recipes", "extends = 'r0.toml'", {**chain, "r31.toml": LAND}
    for name, most in (("biomes", 1024), ("materials", 1024), ("rules", 1024), ("scatter", 1024), ("props", 16384),
                       ("tiles", 16384)):
        yield f"at most {most} of [[{name}]]", LAND + listed(most + 1, f"[[{name}]]\nname = 'n@'\n")
    yield "at most 65535", "blocks = [" + listed(65535 - 42, "{name='@'},") + "]\n" + LAND
    biome = LAND + "[[biomes]]\nname = 'b'\nlayers = "
    yield "at most 64 layers", biome + f"[{listed(65, '{ block = %r },' % 'sand')}]"
    yield "from 0 to 4096", biome + "[{ block = 'sand', depth = 4097 }]"
    yield "32768", LAND + "[world]\ny_range = [0, 32769]"
    yield "from 1 to 32", height("perlin(period = 9, octaves = 33)")
    yield "1000000", height("random_walk(rows = 1000001)")
    yield "to 1000000", height("erode(x, scale = 1000001)")


def scatter_rules():
    rule = LAND + "[[scatter]]\nname = 's'\n"
    yield "from 0.1 to 1000000", rule + "spacing = 0.099"
    yield "from 0.1 to 1000000", rule + "spacing = 1000001"
    yield "at most 32 times", rule + "spacing = 2\nclearance = 64.1"
    yield "from 0 to 1000000", rule + "spacing = 1e6\nclearance = 1000001"
    yield "from 0.25 to 4", rule + "structure = 'oak'\nsize = 4.01"
    yield "from 0.001 to 1000", rule + "size = 1001"
    yield "from 1 to 64", rule + "structure = 'oak'\nvariants = 65"
    yield "from 1 to 65536", rule + "variants = 65537"
    yield "from 1 to 64 files", rule + f"structure = [{listed(65, repr('a.vox') + ',')}]", {"a.vox": vox(1)}
    yield "256", rule + "structure = 'a.vox'", {"a.vox": vox(257)}
    yield "limit of 128 MB", rule + "structure = 'a.vox'", {"a.vox": 128 * MEGABYTE + 1}


def imports():
    image = height("image('a.png')")
    yield "300 million", image, {"a.png": png(20000, 15001)}
    yield "1000000 a side", image, {"a.png": png(1000001, 1)}
    yield "limit of 2048 MB", image, {"a.png": 2048 * MEGABYTE}
    many = {f"{i}.r16": bytes(8) for i in range(4097)}
    yield "more than 4096 files", height(listed(4097, "image('@.r16') + ") + "0"), many
    yield "16384 a side", LAND + "[world]\natlas = 'a.png'", {"a.png": png(16385, 16)}
    prop = LAND + "[[props]]\nname = 'p'\nat = [0, 0]\nmodel = "
    triangles = "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + "f 1 2 3\n" * 2_000_001
    yield "2 million triangles", prop + "'a.obj'", {"a.obj": triangles}
    yield "limit of 512 MB", prop + "'a.glb'", {"a.glb": 512 * MEGABYTE + 1}
    yield "more than 100 deep", prop + "'a.gltf'", {"a.gltf": '{"a":' * 101 + "0" + "}" * 101}
    tileset = LAND + "[world]\ntileset = 'a.tsx'"
    yield "limit of 16 MB", tileset, {"a.tsx": 16 * MEGABYTE + 1}
    sheet = '<tileset tilewidth="1" tileheight="1"><image source="a.png"/>{}</tileset>'
    yield "131072", tileset, {"a.tsx": sheet.format(""), "a.png": png(363, 362, True)}
    terrains = "<wangset name='s'>" + listed(241, "<wangcolor name='@'/>") + "</wangset>"
    yield "4096", tileset, {"a.tsx": sheet.format(f"<wangsets>{terrains * 17}</wangsets>"), "a.png": png(1, 1, True)}


def commands():
    """Each gives the words expected, the arguments, and perhaps files. r.toml is plain land unless they have one."""
    for case in (*recipes(), *scatter_rules(), *imports()):
        yield case[0], "check r.toml", {"r.toml": case[1], **(case[2] if len(case) > 2 else {})}
    export = "export r.toml -o "
    yield "past the limit", export + "a.f32 --origin 1099511627777,0 --size 1"
    yield "at most 2^60", export + "a.f32 --size 1073741824,1073741825"
    yield "2147483647", export + "a.png --size 2147483648,1"
    yield "524288", export + "a.exr --size 524289,1"
    yield "at most 2^32 squares", export + "a.json --size 1000000000", {"r.toml": "extends = 'overworld'"}
    yield "at most 256 seeds", export + "a.png --seeds 0..256"
    yield "at most 1024 pixels", export + "a.png --seeds 1,2 --size 1025"
    yield "at most 16777216 tiles", export + "out --format f32 --tile 2 --size 4098,4097"
    yield "at most 32768 tiles", export + "a.tmx --size 32769,1"
    yield "from 2 to 32769", export + "a.glb --size 32770,2"
    yield "at most 4 GiB", export + "a.glb --size 32769 --max-error 0"
    yield "at most 65535", export + "a.schem --size 65536,1 --y 0,1"
    yield "at most 61440", export + "out --format luanti --size 61441,1 --y 0,1"
    yield "at most 65536 m", export + "a.geojson --size 65538", {"r.toml": height("erode(x / 9)")}
    yield "cannot take a size of 16322", export + "out --format unreal --size 16322"
    yield "cannot take a size of 16385", export + "out --format terrain3d --size 16385"
    materials = {"r.toml": LAND + listed(33, "[[materials]]\nname = 'm@'\ncolor = '#777'\nweight = 0.5\n")}
    yield "at most 32 textures", export + "out --format terrain3d --size 64", materials
    tiles = {"r.toml": LAND + listed(251, "[[tiles]]\nname = 't@'\ncolor = '#777'\n")}
    yield "at most 250", export + "a.tmx --size 8", tiles
    wide = listed(8, "[[scatter]]\nname = 's@'\nspacing = 1\n")
    crowd = "[[scatter]]\nname = 'fine'\nspacing = 0.1\nclearance = 3\n"
    widening = "".join(f"[[scatter]]\nname = 'w{i}'\nspacing = 32\nclearance = 1000\n" for i in range(8))
    yield "4000000 sites", export + "a.json --size 8", {"r.toml": LAND + crowd + widening + wide}
    yield "over 1 MB", "sample r.toml a.csv", {"a.csv": "1,2" + " " * MEGABYTE + "\n"}


def hungry_commands():
    """These are within every limit, but need more memory than there is."""
    yield "memory", "check r.toml", {"r.toml": height("image('a.png')"), "a.png": png(17000, 17000)}
    yield "memory", "check r.toml", {"r.toml": LAND + "[world]\natlas = 'a.png'", "a.png": 1500 * MEGABYTE}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1024 * MEGABYTE, 1024 * MEGABYTE))


def fault_in(program, capped, expected, arguments, files=None):
    """What is wrong with the refusal, if anything."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for file, content in {"r.toml": LAND, **(files or {})}.items():
            with open(folder / file, "wb") as out:
                if isinstance(content, int):
                    out.truncate(content)
                else:
                    out.write(content if isinstance(content, bytes) else content.encode())
        before = set(folder.iterdir())
        # Each thread takes address space of its own.
        done = subprocess.run([program, *arguments.split(), "--threads", "2"], cwd=folder, capture_output=True,
                              text=True, preexec_fn=cap_memory if capped else None, check=False)
        message = "".join(line for line in done.stderr.splitlines() if "error: " in line or line.startswith("help: "))
        if done.returncode not in (1, 2) or expected not in message:
            return f"`{arguments}` should say '{expected}', but gave {done.returncode}: {done.stderr[:400]}"
        return f"`{arguments}` left a file behind" if set(folder.iterdir()) != before else None


def main():
    capped = "--no-cap" not in sys.argv
    cases = [*commands(), *(hungry_commands() if capped else ())]
    faults = [fault for case in cases if (fault := fault_in(sys.argv[1], capped, *case))]
    print(*faults, f"{len(cases) - len(faults)} of {len(cases)} were refused as they should be", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
