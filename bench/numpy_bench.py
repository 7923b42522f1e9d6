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


def usual_step(cells: Cells, generations: int) -> None:
    """The sum of eight shifted slices, as people write it."""
    for _ in range(generations):
        z = np.pad(cells, 1)
        above = z[:-2, :-2] + z[:-2, 1:-1] + z[:-2, 2:]
        count = above + z[1:-1, :-2] + z[1:-1, 2:] + z[2:, :-2] + z[2:, 1:-1] + z[2:, 2:]
        cells[...] = (count == 3) | ((cells == 1) & (count == 2))


def tuned_step(cells: Cells, generations: int) -> None:
    """The same sum with no temporaries, whose cost depends so much on the allocator."""
    shifts = [(np.s_[1:], np.s_[:-1]), (np.s_[:], np.s_[:]), (np.s_[:-1], np.s_[1:])]
    neighbours = [(rows, columns) for rows in shifts for columns in shifts]
    del neighbours[4]
    count = np.empty_like(cells)
    for _ in range(generations):
        count.fill(0)
        for (to_rows, from_rows), (to_columns, from_columns) in neighbours:
            count[..., to_rows, to_columns] += cells[..., from_rows, from_columns]
        count |= cells  # Now 3 for a birth and for either kind of survival.
        np.equal(count, 3, out=cells.view(np.bool_))


def numpy_step_tori(cells: Cells, generations: int) -> Cells:
    for _ in range(generations):
        padded = np.pad(cells, [(0, 0), (1, 1), (1, 1)], mode="wrap")
        tuned_step(padded, 1)
        cells = padded[:, 1:-1, 1:-1]
    return cells


def race(
    sides: Sequence[Stepper],
    start: Cells,
    generations: int,
    rounds: int,
    agree: Callable[[Cells, Cells], bool] = np.array_equal,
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
        harness.require(all(agree(results[0], other) for other in results), "sides differ")
    return best, results[0]


def random_cells(*shape: int) -> Cells:
    return np.random.default_rng(289).integers(0, 2, shape, dtype=np.uint8)


def one_board(generations: int, rounds: int, target: float) -> None:
    sides: list[Stepper] = [usual_step, tuned_step, partial(vivace.step, threads=1)]
    (slow, tuned, fast), _ = race(sides, random_cells(1024, 1024), generations, rounds)
    print(
        f"1024x1024 uint8, {generations:>4} generations: NumPy {slow * 1e3:.3f} ms, "
        f"vivace {fast * 1e3:.3f} ms, {harness.against_target(slow / fast, target)}\n"
        f"  against NumPy tuned to make no temporaries: {tuned * 1e3:.3f} ms, {tuned / fast:.1f}x"
    )


def stack_of_tori(boards: int = 10_000, side: int = 64, generations: int = 1000) -> None:
    start = random_cells(boards, side, side)
    step = partial(vivace.step, edges="wrap", threads=1)
    sides: list[Stepper] = [step, partial(step, populations=True)]
    limit = harness.gate_limit()
    seconds, result = race(sides, start, generations, rounds=3)
    limit = max(limit, harness.gate_limit())

    sample = slice(None, None, 301)
    expected = numpy_step_tori(start[sample], generations)
    harness.require(np.array_equal(result[sample], expected), "the stack differs from NumPy's")

    plain, counted = (start.size * generations / time for time in seconds)
    print(
        f"{boards:,} tori of {side}x{side}, {generations} generations: {plain / 1e9:.1f}e9 cell "
        f"updates/s; of the gate limit, {harness.against_target(plain / limit, 0.4)}\n"
        f"  with population series: {counted / 1e9:.1f}e9, {counted / limit:.3f}x"
    )


def usual_random_step(cells: Cells, generations: int, synchrony: float, noise: float) -> None:
    """Eight rolls and a float32 mask."""
    rng = np.random.default_rng(1)
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    for _ in range(generations):
        count = sum(np.roll(cells, shift, (0, 1)) for shift in shifts)
        ruled = (count == 3) | ((cells == 1) & (count == 2))
        luck = rng.random(cells.shape, dtype=np.float32)
        cells[...] = ruled ^ (luck < noise) if noise else np.where(luck < synchrony, ruled, cells)


def random_updates(synchrony: float, noise: float, generations: int = 100) -> None:
    """The sides draw different numbers, so it is their densities that must agree."""
    sides: list[Stepper] = [
        partial(usual_random_step, synchrony=synchrony, noise=noise),
        partial(vivace.step, edges="wrap", synchrony=synchrony, noise=noise, rng=1, threads=1),
    ]
    (slow, fast), _ = race(
        sides,
        random_cells(1024, 1024),
        generations,
        3,
        lambda a, b: abs(a.mean() - b.mean()) < 0.003,
    )
    print(
        f"1024x1024, synchrony {synchrony}, noise {noise}, {generations} generations: NumPy "
        f"{slow * 1e3:.0f} ms, vivace {fast * 1e3:.1f} ms, "
        f"{harness.against_target(slow / fast, 25)}"
    )


if __name__ == "__main__":
    print(f"One thread, NumPy {np.__version__}")
    one_board(1, rounds=200, target=10)
    one_board(1000, rounds=3, target=150)
    stack_of_tori()
    random_updates(synchrony=0.9, noise=0)
    random_updates(synchrony=1, noise=1e-4)
