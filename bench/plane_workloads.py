"""The runs on the unbounded plane that several benchmarks time."""

import json
from dataclasses import dataclass
from pathlib import Path
from random import Random

from harness import VIVACE, Command, Run, golly_pattern, run


@dataclass(frozen=True)
class Workload:
    """A pattern file, and how far to run it."""

    path: Path
    generations: int

    @property
    def name(self) -> str:
        """For a row of results."""
        return f"{self.path.name}, {self.generations:,}"


def write_soup(folder: Path, side: int) -> Path:
    """A square with half of its cells alive, on the unbounded plane."""
    path = folder / f"soup-{side}.rle"
    board = folder / f"soup-{side}.pbm"
    board.write_bytes(b"P4 %d %d\n" % (side, side) + Random(side).randbytes(side * side // 8))
    run([VIVACE, "run", board, "-n", 0, "--edges", "none", "-o", path])
    return path


def chaos_workloads(folder: Path) -> list[Workload]:
    """Patterns with little that repeats. The soups are written to `folder`."""
    return [
        Workload(golly_pattern("lidka-predecessor.rle"), 30_000),
        Workload(golly_pattern("line-puffer-unstable.rle"), 8_192),
        Workload(golly_pattern("breeder.lif"), 10_000),
        Workload(write_soup(folder, 1024), 10_000),
        Workload(write_soup(folder, 4096), 1_000),
    ]


def info(work: Workload, engine: str) -> Command:
    """Runs `work` on one thread, and describes the result."""
    options: Command = ["--engine", engine, "--threads", 1, "--memory", "4G", "--json"]
    return [VIVACE, "info", work.path, "-n", work.generations, *options]


def population(ours: Run) -> int:
    """From the output of `info`."""
    return int(json.loads(ours.stdout)["population"])


def golly_population(golly: Run) -> int:
    """From the last line of bgolly's output."""
    return int(golly.stdout.split()[-1].replace(",", ""))
