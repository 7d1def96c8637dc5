"""The plot, and the code in the manual. test_dask.py runs the bake."""

import re
import subprocess
import sys

import numpy as np
from PIL import Image
from support import EXAMPLES, python


def test_the_island_is_plotted_with_land_inside_sea(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "plot_island.py", tmp_path / "island.png"], check=True)
    pixels = np.asarray(Image.open(tmp_path / "island.png").convert("RGB").resize((20, 24))).astype(int)
    greener_than_blue = pixels[..., 1] > pixels[..., 2]
    assert greener_than_blue[6:14, 7:15].mean() > 0.7 and not greener_than_blue[2, 3] and not greener_than_blue[17, 18]


def test_the_manuals_code_runs(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (EXAMPLES.parent / "docs" / "python.md").read_text("utf-8"), re.DOTALL)
    assert len(blocks) > 3
    python("\n".join(blocks), cwd=tmp_path)
