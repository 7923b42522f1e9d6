"""`Universe.view` at a cell a pixel, beside `snapshot().to_numpy()`, on each engine."""

import time
from collections.abc import Callable

import numpy as np
from harness import require

import vivace

SIDE = 2048
MOST = 2


def seconds(universe: vivace.Universe, look: Callable[[], object]) -> float:
    """One look at cells that have just advanced."""
    universe.advance(8)
    start = time.perf_counter()
    look()
    return time.perf_counter() - start


def compare(universe: vivace.Universe) -> None:
    """Prints a row."""
    area = (0, 0, SIDE, SIDE)
    turns = [
        (
            seconds(universe, lambda: universe.view(area)),
            seconds(universe, lambda: universe.snapshot().to_numpy(area)),
        )
        for _ in range(7)
    ]
    view, array = (min(side) for side in zip(*turns, strict=True))
    expected = universe.snapshot().to_numpy(area) * 255
    require(np.array_equal(universe.view(area), expected), universe.engine)
    verdict = "met" if view <= MOST * array else "MISSED"
    print(
        f"{universe.engine:8}view {view * 1e3:6.2f} ms  to_numpy {array * 1e3:6.2f} ms  "
        f"{view / array:.2f}x as long (target {MOST}x: {verdict})"
    )


def main() -> None:
    """The same soup as a board and on the plane."""
    board = vivace.Pattern(np.random.default_rng(1).integers(0, 2, (SIDE, SIDE), np.uint8))
    compare(vivace.Universe(board, engine="dense", threads=1))
    compare(vivace.Universe(board.replace(edges="none"), engine="sparse", threads=1))
    compare(vivace.Universe(board.replace(edges="none"), engine="hash", threads=1))


if __name__ == "__main__":
    main()
