"""`auto` against the faster of the sparse and hash engines, on chaos and on structure."""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from harness import Command, golly_pattern, race, require, run
from hash_bench import ROWS
from plane_workloads import Workload, chaos_workloads, info

ALLOWED_RATIO = 1.5
# Long enough for the noise of starting a process, and for a first trial, to be a small part.
LEAST_SECONDS = 0.5
MOST_SECONDS = 4 * LEAST_SECONDS
MOST_GENERATIONS = 2**128


def seconds_within(command: Command, patience: float) -> float | None:
    """How long it took, if it finished. The wrong engine may take years, or run out of memory."""
    start = time.perf_counter()
    try:
        words = [str(word) for word in command]
        subprocess.run(words, capture_output=True, timeout=patience, check=True)
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
        return None
    return time.perf_counter() - start


def lengthened(work: Workload) -> tuple[Workload, float]:
    """Multiplies the generations until the job lasts long enough to time, and says how long.

    Some never do, as HashLife takes them any distance at once.
    """
    seconds = run(info(work, "auto")).wall_seconds
    factor = 2
    while seconds < LEAST_SECONDS and work.generations < MOST_GENERATIONS:
        longer = Workload(work.path, factor * work.generations)
        longer_seconds = seconds_within(info(longer, "auto"), MOST_SECONDS)
        if longer_seconds is None:  # A regular pattern can break down, and then take for ever.
            break
        factor = 2 * factor if longer_seconds < 1.2 * seconds else 2
        work, seconds = longer, longer_seconds
    return work, seconds


def compare(work: Workload, seconds: float) -> bool:
    """Prints a row, and says whether it met the target."""
    for patience in (1.5 * seconds, 6 * seconds):
        forced = [name for name in ("sparse", "hash") if seconds_within(info(work, name), patience)]
        if forced:
            break
    require(bool(forced), f"no forced engine finished {work.name} to check auto against")
    auto, *others = race([info(work, name) for name in ("auto", *forced)])
    for other in others:
        require(json.loads(other.stdout)["digest"] == json.loads(auto.stdout)["digest"], work.name)
    best, engine = min(zip((other.wall_seconds for other in others), forced, strict=True))
    ratio = auto.wall_seconds / best
    met = ratio <= ALLOWED_RATIO
    print(
        f"{engine:6} {best:6.3f} s  auto {auto.wall_seconds:6.3f} s {ratio:5.2f}x "
        f"(target {ALLOWED_RATIO}x: {'met' if met else 'MISSED'})  {work.name}",
        flush=True,
    )
    return met


def main() -> None:
    """Times whole commands, reading included, on one thread."""
    with tempfile.TemporaryDirectory() as folder:
        structure = [Workload(golly_pattern(name), 2**exponent) for name, exponent, _ in ROWS]
        jobs = dict.fromkeys(chaos_workloads(Path(folder)) + structure)
        results = [compare(*lengthened(work)) for work in jobs]
    print(f"within {ALLOWED_RATIO}x of the best: {sum(results)} of {len(results)} rows")


if __name__ == "__main__":
    main()
