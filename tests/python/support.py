"""What the tests share. Worker processes import it too."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import drumlin

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

HILLS = """
seed = 3

[params]
relief = { value = 30, min = 0, max = 400, doc = "Height of the hills" }
count  = { value = 3, min = 1, max = 8, step = 1 }
style  = { value = "ridged", choices = ["ridged", "billow"] }
caves  = true

[fields]
ramp   = "x - 1000 * z"
fine   = "perlin(period = 0.37)"
height = "relief * perlin(period = 90, octaves = count) + 4 * perlin(period = 30, octaves = 2, fractal = style)"
solid  = "y < height and not (caves and perlin3(period = 20) > 0.4)"
root   = "sqrt(x)"

[world]
sea_level = -2

[[biomes]]
name = "beach"
when = "height < 0"
color = "#e8d9a0"
layers = [{ block = "sand", depth = 4 }]

[[biomes]]
name = "forest"
color = "#4c8a3c"

[[scatter]]
name = "oak"
when = "biome == 'forest'"
spacing = 17
structure = "oak"

[[scatter]]
name = "marker"
spacing = 40
"""


def hills(**options):
    return drumlin.World.from_text(HILLS, **options)


def assert_same_bits(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    same = actual.tobytes() == expected.tobytes()
    assert same, f"they first differ at {np.argwhere(actual != expected)[:1]}"


def program(*arguments, text=None):
    """Runs the command line, and gives what it prints."""
    return subprocess.run([os.environ["DRUMLIN_PROGRAM"], *map(str, arguments)], input=text, check=True,
                          stdout=subprocess.PIPE, encoding="utf-8").stdout


def python(code, *arguments, cwd=None):
    """Runs code in a new interpreter that can import this file, and gives what it prints."""
    preamble = f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
    done = subprocess.run([sys.executable, "-c", preamble + textwrap.dedent(code), *map(str, arguments)], cwd=cwd,
                          capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, f"status {done.returncode}\n{done.stderr}"
    return done.stdout.strip()


def write_recipe_with_files(folder):
    """A recipe that extends a file, which extends a built-in one and reads an image. Gives its path."""
    (folder / "parts").mkdir(parents=True)
    np.random.default_rng(1).integers(0, 65535, (64, 64), dtype="<u2").tofile(folder / "parts" / "höhe.r16")
    (folder / "parts" / "base.toml").write_text(
        'extends = "starter"\n[fields]\nland = "image(\'höhe.r16\', step = 8, edge = \'mirror\')"\n', encoding="utf-8")
    (folder / "top.toml").write_text('extends = "parts/base.toml"\n[params]\nrelief = 50\n')
    return folder / "top.toml"
