"""`auto` against the faster of the sparse and hash engines, on chaos and on structure."""

import json
import subprocess
import tempfile
from pathlib import Path

from harness import Command, golly_pattern, race, require, run
from hash_bench import ROWS
from plane_workloads import Workload, chaos_workloads, info

ALLOWED_RATIO = 1.5
# Long enough for the noise of starting a process, and for a first trial, to be a small part.
LEAST_SECONDS = 0.75
MOST_DOUBLINGS = 100


def finishes_within(command: Command, seconds: float) -> bool:
    """The wrong engine may take years, or run out of memory."""
    try:
        words = [str(word) for word in command]
        return (
            subprocess.run(words, capture_output=True, timeout=seconds, check=False).returncode == 0
        )
    except subprocess.TimeoutExpired:
        return False


def lengthened(work: Workload) -> Workload:
    """Doubles the generations until the job lasts long enough to time."""
    for _ in range(MOST_DOUBLINGS):
        if run(info(work, "auto")).wall_seconds >= LEAST_SECONDS:
            break
        work = Workload(work.path, 2 * work.generations)
    return work


def compare(work: Workload) -> bool:
    """Prints a row, and says whether it met the target."""
    patience = 2 * run(info(work, "auto")).wall_seconds + 0.1
    forced = [name for name in ("sparse", "hash") if finishes_within(info(work, name), patience)]
    require(bool(forced), f"no forced engine finished {work.name} to check auto against")
    auto, *others = race([info(work, name) for name in ("auto", *forced)])
    for other in others:
        require(json.loads(other.stdout)["digest"] == json.loads(auto.stdout)["digest"], work.name)
    best, engine = min(zip((other.wall_seconds for other in others), forced, strict=True))
    allowed = ALLOWED_RATIO * best
    met = auto.wall_seconds <= allowed
    print(
        f"{work.name:48}{engine:>6} {best:6.3f} s  auto {auto.wall_seconds:6.3f} s"
        f"{auto.wall_seconds / best:6.2f}x (target {allowed:.3f} s: {'met' if met else 'MISSED'})",
        flush=True,
    )
    return met


def main() -> None:
    """Times whole commands, reading included, on one thread."""
    with tempfile.TemporaryDirectory() as folder:
        structure = [Workload(golly_pattern(name), 2**exponent) for name, exponent, _ in ROWS]
        jobs = map(lengthened, chaos_workloads(Path(folder)) + structure)
        results = [compare(work) for work in dict.fromkeys(jobs)]
    print(f"within {ALLOWED_RATIO}x of the best: {sum(results)} of {len(results)} rows")


if __name__ == "__main__":
    main()
