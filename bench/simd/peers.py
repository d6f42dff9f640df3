"""peers.py life|mandelbrot SIZE TURNS: life.l and examples/mandelbrot.sml, with NumPy."""
import sys

import numpy as np


def life(size: int, generations: int) -> None:
    mixed = (np.arange(size * size, dtype=np.uint32) * np.uint32(0x9E3779B1)).view(np.int32)
    bits = (mixed ^ mixed >> 15).view(np.uint32) * np.uint32(0x85EBCA6B)
    alive = (bits >> 13 & 3 == 0).astype(np.uint8).reshape(size, size)
    for _ in range(generations):
        column = alive + np.roll(alive, 1, 0) + np.roll(alive, -1, 0)
        block = column + np.roll(column, 1, 1) + np.roll(column, -1, 1)
        alive = ((block == 3) | (block == 4) & alive.view(bool)).view(np.uint8)
    text = np.full((size, 2 * size), ord(","), dtype=np.uint8)
    text[:, ::2] = alive + ord("0")
    text[:, -1] = ord("\n")
    sys.stdout.buffer.write(text.tobytes())


def mandelbrot(size: int, most: int) -> None:
    """Points that have escaped are dropped, so that later turns cost less."""
    along = np.arange(size) * (3.0 / size)
    re, im = np.tile(along - 2.25, size), np.repeat(along - 1.5, size)
    x, y = np.zeros_like(re), np.zeros_like(re)
    total = 0
    for _ in range(most):
        total += x.size
        x, y = x * x - y * y + re, 2 * (x * y) + im
        staying = x * x + y * y <= 4
        x, y, re, im = x[staying], y[staying], re[staying], im[staying]
    print(total, "turns")


work = life if sys.argv[1] == "life" else mandelbrot
work(int(sys.argv[2]), int(sys.argv[3]))
