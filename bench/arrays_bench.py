"""Jobs that look at the cells as they run, and small stacks, against the bare run or NumPy."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import harness
import numpy as np
from numpy.typing import NDArray

import vivace

Cells = NDArray[np.uint8]


def race(*sides: Callable[[], Any], rounds: int = 3) -> tuple[list[float], list[Any]]:
    """Each side's best time, taking turns, and its result."""
    best = [float("inf")] * len(sides)
    results: list[Any] = [None] * len(sides)
    for _ in range(rounds):
        for index, side in enumerate(sides):
            results[index] = None
            begun = time.thread_time()
            results[index] = side()
            best[index] = min(best[index], time.thread_time() - begun)
    return best, results


def report_at_most(job: str, seconds: float, other: float, target: float) -> None:
    ratio = seconds / other
    verdict = "met" if ratio <= target else "MISSED"
    print(f"{job}: {seconds * 1e3:.1f} ms, {ratio:.2f}x as long (target {target}x: {verdict})")


def random_cells(*shape: int) -> Cells:
    return np.random.default_rng(289).integers(0, 2, shape, dtype=np.uint8)


step_torus = partial(vivace.step, edges="wrap", threads=1)


def stepped(start: Cells, generations: int, rule: str | list[str] = "Life") -> Cells:
    out = np.empty_like(start)
    step_torus(start, generations, rule=rule, out=out)
    return out


def eight_rolls(cells: Cells) -> Cells:
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    count: Any = sum(np.roll(cells, shift, (-2, -1)) for shift in shifts)
    return np.asarray((count == 3) | ((cells == 1) & (count == 2))).view(np.uint8)


def populations(*shape: int) -> None:
    start = random_cells(*shape)
    expected, cells = start.copy(), start.copy()
    (bare, active, counted), (_, activity, series) = race(
        lambda: step_torus(start, 1000, out=expected),
        lambda: step_torus(start, 1000, out=cells, activity=True),
        lambda: step_torus(start, 1000, out=cells, populations=True),
    )
    harness.require(np.array_equal(cells, expected), "counting changes the cells")
    for generation, board in (1, eight_rolls(start)), (1000, cells):
        harness.require(np.array_equal(series[..., generation], board.sum((-1, -2))), "populations")
    report_at_most(f"populations=True on {shape}, over none", counted, bare, 2)
    changed = (eight_rolls(start) != start).sum((-1, -2))
    harness.require(np.array_equal(activity[..., 0], changed), "activity")
    report_at_most(f"activity=True on {shape}, over none", active, bare, 2)


def universe_loop() -> None:
    board = vivace.soup(4096, edges="wrap")

    def population_after(calls: int) -> int:
        universe = vivace.Universe(board, threads=1)
        for _ in range(calls):
            universe.advance(1000 // calls)
            population = universe.population
        return population

    (once, loop), (expected, found) = race(
        lambda: population_after(1), lambda: population_after(1000)
    )
    harness.require(found == expected, "the loop's population")
    report_at_most("advance(1) and population on 4096x4096, over one call", loop, once, 3)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "torus.pbm"
        board.save(file)
        info: harness.Command = [harness.VIVACE, "info", file, "-n", 1000, "--threads", 1]
        last, each = harness.race([info, [*info, "--every", 1]])
    harness.require(f"1000,{expected}," in each.stdout.splitlines()[-1], "info --every")
    report_at_most("info --every 1 on 4096x4096, over none", each.cpu_seconds, last.cpu_seconds, 3)


def view(side: int) -> None:
    universe = vivace.Universe(vivace.soup(side), threads=1)
    universe.advance(10)
    (array, picture), (cells, pixels) = race(
        lambda: universe.snapshot().to_numpy(), lambda: universe.view((0, 0, side, side)), rounds=9
    )
    harness.require(np.array_equal(cells * 255, pixels), "the view")
    report_at_most(f"view of {side}x{side}, over to_numpy()", picture, array, 2)


def small_stack(*shape: int) -> None:
    start = random_cells(*shape)
    (slow, fast), (expected, cells) = race(lambda: eight_rolls(start), lambda: stepped(start, 1))
    harness.require(np.array_equal(cells, expected), "the stack differs from NumPy's")
    print(f"One generation of {shape}, over eight rolls: {harness.against_target(slow / fast, 5)}")


def narrow_array(height: int, width: int) -> None:
    tall = random_cells(height, width)
    wide = np.ascontiguousarray(tall.T)
    (slow, fast), (cells, turned) = race(lambda: stepped(tall, 1), lambda: stepped(wide, 1))
    harness.require(np.array_equal(cells, turned.T), "the narrow array")
    report_at_most(f"One generation of {tall.shape}, over its transpose", slow, fast, 3)


def small_trajectory(*shape: int) -> None:
    """Frames this small stay in the cache, so `numpy.ones` is no measure for them."""
    small, large = random_cells(*shape), random_cells(1024, 1024)
    generations = 20 * large.size // small.size
    record = partial(vivace.trajectory, edges="wrap", threads=1)
    (few, many), (frames, _) = race(lambda: record(small, generations), lambda: record(large, 20))
    harness.require(np.array_equal(frames[..., 1, :, :], eight_rolls(small)), "the trajectory")
    report_at_most(f"trajectory of {shape}, over as many cells of 1024x1024", few, many, 3)


def trajectory(*shape: int) -> None:
    start = random_cells(*shape)
    (ones, recorded), (_, frames) = race(
        lambda: np.ones((*shape[:-2], 201, *shape[-2:]), np.uint8),
        lambda: vivace.trajectory(start, 200, edges="wrap", threads=1),
    )
    for frame in 0, 77, 199:
        follows = eight_rolls(frames[..., frame, :, :])
        harness.require(np.array_equal(frames[..., frame + 1, :, :], follows), "the trajectory")
    report_at_most(f"trajectory of {shape}, over numpy.ones", recorded, ones, 3)


def rule_for_each_board(boards: int = 2048) -> None:
    def counts(bits: int) -> str:
        return "".join(str(count) for count in range(9) if bits >> count & 1)

    chosen = np.random.default_rng(289).integers(0, 512, (boards, 2)).tolist()
    rules = [f"B{counts(births & ~1)}/S{counts(survivals)}" for births, survivals in chosen]
    start = random_cells(boards, 64, 64)
    (one, each), (_, cells) = race(
        lambda: stepped(start, 1000, rule="B36/S23"), lambda: stepped(start, 1000, rule=rules)
    )
    for index in range(0, boards, 97):
        alone = stepped(start[index], 1000, rule=rules[index])
        harness.require(np.array_equal(cells[index], alone), rules[index])
    print(f"A rule for each of {boards} 64x64, of one: {harness.against_target(one / each, 0.5)}")


if __name__ == "__main__":
    print(f"One thread, tori, NumPy {np.__version__}")
    for board_shape in (1024, 1024), (4096, 4096), (1024, 128, 128), (256, 256, 256):
        populations(*board_shape)
    universe_loop()
    view(1024)
    view(4096)
    small_stack(100_000, 16, 16)
    small_stack(30_000, 32, 32)
    trajectory(1000, 32, 32)
    trajectory(1024, 1024)
    small_trajectory(30, 30)
    small_trajectory(4, 32, 32)
    narrow_array(10**6, 3)
    narrow_array(200_000, 16)
    rule_for_each_board()
