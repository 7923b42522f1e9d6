"""Life in plain NumPy, which shares nothing with the engine."""

import numpy as np


def random_cells(*shape, seed=289):
    return np.random.default_rng(seed).integers(0, 2, shape, dtype=np.uint8)


def later(cells, generations=1, *, wrap=False, born=(3,), survives=(2, 3)):
    cells = np.array(cells, dtype=np.uint8)
    height, width = cells.shape[-2:]
    margins = [(0, 0)] * (cells.ndim - 2) + [(1, 1), (1, 1)]
    for _ in range(generations):
        padded = np.pad(cells, margins, mode="wrap" if wrap else "constant")
        windows = (padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3))
        count = sum(windows) - cells
        cells = np.where(cells, np.isin(count, survives), np.isin(count, born)).astype(np.uint8)
    return cells
