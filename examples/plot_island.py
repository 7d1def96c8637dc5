"""Plots an island with its rivers, and a section through its summit.

    python3 plot_island.py [PICTURE.png]
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import drumlin

world = drumlin.World("island", seed=7)
xs, zs = world.axes(step=4)  # The region is the island's bounds, unless an origin and a size are given.
heights = world.grid("height", step=4, detail=4)
row, column = np.unravel_index(heights.argmax(), heights.shape)

figure, (plan, section) = plt.subplots(2, sharex=True, figsize=(8, 9.6), height_ratios=(5, 1), layout="constrained")
plan.imshow(world.map(step=4), extent=(xs[0], xs[-1], zs[-1], zs[0]), aspect="auto")
for river in world.rivers():
    plan.plot(river.points["x"], river.points["z"], color="#4d9fd4", linewidth=river.points["width"].max() / 6)
plan.axhline(zs[row], color="white", linewidth=0.7, linestyle="--", alpha=0.8)
plan.set(title=f"The island of seed {world.seed}", ylabel="z, metres south")

section.fill_between(xs, heights[row].min(), 0, color="#6fa8d6", linewidth=0)
section.fill_between(xs, heights[row].min(), heights[row], color="#857a62", linewidth=0)
section.annotate(f"{heights.max():.0f} m", (xs[column], heights.max()), (8, -6), textcoords="offset points")
section.set(xlabel="x, metres east", ylabel="height, m", ylim=(heights[row].min(), 1.15 * heights.max()))

figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "island.png", dpi=120)
