"""The sparse engine against Golly's QuickLife, on chaos in the unbounded plane. One thread."""

import tempfile
from pathlib import Path
from statistics import geometric_mean

from harness import against_target, race, require
from plane_workloads import chaos_workloads, golly_population, info, population

LEAST_RATIO = 3
MEAN_RATIO = 8


def main() -> None:
    """Times whole commands, reading included."""
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for work in chaos_workloads(Path(folder)):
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
