#!/usr/bin/env python3
"""Draws the images of the example `edges`: discs and bars that hide one another. Run it from the project's root."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIDE = 64
FINENESS = 4


def scene(random: np.random.Generator) -> NDArray[np.uint8]:
    y, x = np.mgrid[: SIDE * FINENESS, : SIDE * FINENESS] / FINENESS
    shades = np.full(x.shape, 0.5)
    for _ in range(30):
        dx, dy = x - random.uniform(-8, SIDE + 8), y - random.uniform(-8, SIDE + 8)
        size, angle = random.uniform(6, 22), random.uniform(0, np.pi)
        along, across = dx * np.cos(angle) + dy * np.sin(angle), dy * np.cos(angle) - dx * np.sin(angle)
        is_disc = random.random() < 0.3
        shades[np.hypot(dx, dy) < size if is_disc else (abs(along) < 2 * size) & (abs(across) < size / 2)] = (
            random.random()
        )
    return np.asarray(np.round(255 * shades.reshape(SIDE, FINENESS, SIDE, FINENESS).mean(axis=(1, 3))), np.uint8)


def main() -> None:
    folder = Path("resources/examples/drawn")
    folder.mkdir(exist_ok=True)
    random = np.random.default_rng(1)
    for number in range(1, 32):
        Image.fromarray(scene(random)).save(folder / f"{number:02}.png", optimize=True)


if __name__ == "__main__":
    main()
