"""The sparse engine against Golly's QuickLife, on chaos in the unbounded plane. One thread."""

import tempfile
from pathlib import Path
from statistics import geometric_mean

from harness import against_target, golly_pattern, race, require
from plane_workloads import (
    Workload,
    chaos_workloads,
    golly_population,
    info,
    population,
    write_soup,
)

LEAST_RATIO = 6
MEAN_RATIO = 12

# Each runs for about as long as it lives; the arks never settle.
METHUSELAHS = [
    ("iwona.rle", 30_000),
    ("justyna.rle", 30_000),
    ("blom.rle", 24_000),
    ("rabbits-relation-17465.rle", 18_000),
    ("ark1.rle", 20_000),
    ("ark2.rle", 20_000),
]


def workloads(folder: Path) -> list[Workload]:
    methuselahs = [Workload(golly_pattern(name), steps) for name, steps in METHUSELAHS]
    soups = [Workload(write_soup(folder, side), 20_000) for side in (256, 512)]
    return methuselahs + soups + chaos_workloads(folder)


def main() -> None:
    """Times whole commands, reading included."""
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for work in workloads(Path(folder)):
            steps = work.generations
            golly, ours = race(
                [["bgolly", "-M", 4096, "-m", steps, "-i", steps, work.path], info(work, "sparse")]
            )
            require(population(ours) == golly_population(golly), work.name)
            ratios.append(golly.wall_seconds / ours.wall_seconds)
            print(
                f"{work.name:40} QuickLife {golly.wall_seconds:6.3f} s  "
                f"sparse {ours.wall_seconds:6.3f} s  {against_target(ratios[-1], LEAST_RATIO)}"
            )
    print(f"geometric mean: {against_target(geometric_mean(ratios), MEAN_RATIO)}")


if __name__ == "__main__":
    main()
