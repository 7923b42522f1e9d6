"""`vivace.step` on arrays, against the usual NumPy loop and against the gate limit."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import harness
import numpy as np
from numpy.typing import NDArray

import vivace

Cells = NDArray[np.uint8]
Stepper = Callable[[Cells, int], object]


def numpy_step(cells: Cells, generations: int, wrap: bool = False) -> None:
    """The sum of eight shifted slices, in a padded array that is made only once."""
    margins = [(0, 0)] * (cells.ndim - 2) + [(1, 1), (1, 1)]
    z = np.pad(cells, margins)
    inner = z[..., 1:-1, 1:-1]
    for _ in range(generations):
        if wrap:
            z[..., 0, :], z[..., -1, :] = z[..., -2, :], z[..., 1, :]
            z[..., :, 0], z[..., :, -1] = z[..., :, -2], z[..., :, 1]
        above = z[..., :-2, :-2] + z[..., :-2, 1:-1] + z[..., :-2, 2:]
        count = above + z[..., 1:-1, :-2] + z[..., 1:-1, 2:]
        count = count + z[..., 2:, :-2] + z[..., 2:, 1:-1] + z[..., 2:, 2:]
        inner[...] = (count == 3) | ((inner == 1) & (count == 2))
    cells[...] = inner


def race(
    sides: Sequence[Stepper], start: Cells, generations: int, rounds: int
) -> tuple[list[float], Cells]:
    """Each side's best time, taking turns, and the result on which they must agree."""
    best = [float("inf")] * len(sides)
    results = [start.copy() for _ in sides]
    for _ in range(rounds):
        for index, (side, cells) in enumerate(zip(sides, results, strict=True)):
            cells[...] = start
            begun = time.thread_time()
            side(cells, generations)
            best[index] = min(best[index], time.thread_time() - begun)
        harness.require(all(np.array_equal(results[0], other) for other in results), "sides differ")
    return best, results[0]


def random_cells(*shape: int) -> Cells:
    return np.random.default_rng(289).integers(0, 2, shape, dtype=np.uint8)


def one_board(generations: int, rounds: int, target: float) -> None:
    sides: list[Stepper] = [numpy_step, partial(vivace.step, threads=1)]
    (slow, fast), _ = race(sides, random_cells(1024, 1024), generations, rounds)
    print(
        f"1024x1024 uint8, {generations:>4} generations: NumPy {slow * 1e3:.3f} ms, "
        f"vivace {fast * 1e3:.3f} ms, {harness.against_target(slow / fast, target)}"
    )


def stack_of_tori(boards: int = 10_000, side: int = 64, generations: int = 1000) -> None:
    start = random_cells(boards, side, side)
    step = partial(vivace.step, edges="wrap", threads=1)
    sides: list[Stepper] = [step, partial(step, populations=True)]
    limit = harness.gate_limit()
    seconds, result = race(sides, start, generations, rounds=3)
    limit = max(limit, harness.gate_limit())

    sample = slice(None, None, 101)
    expected = start[sample].copy()
    numpy_step(expected, generations, wrap=True)
    harness.require(np.array_equal(result[sample], expected), "the stack differs from NumPy's")

    plain, counted = (start.size * generations / time for time in seconds)
    print(
        f"{boards:,} tori of {side}x{side}, {generations} generations: {plain / 1e9:.1f}e9 cell "
        f"updates/s; of the gate limit, {harness.against_target(plain / limit, 0.4)}\n"
        f"  with population series: {counted / 1e9:.1f}e9, {counted / limit:.3f}x"
    )


if __name__ == "__main__":
    print(f"One thread, NumPy {np.__version__}")
    one_board(1, rounds=200, target=10)
    one_board(1000, rounds=5, target=150)
    stack_of_tori()
