"""Timing whole commands on a noisy machine: the sides take turns, and the best of each counts."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
LATEST_RELEASE = "c6cd6ec"
BIN = Path(os.environ.get("VIVACE_BIN", ROOT / "build/release/bin"))
VIVACE = BIN / "vivace"
GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
# Two runs of one program differ by about this much, even as the best of several.
NO_SLOWER = 0.95

Command = Sequence[str | Path | int]


@dataclass(frozen=True)
class Run:
    """What one command cost, and what it printed."""

    wall_seconds: float
    cpu_seconds: float
    peak_mib: float
    stdout: str


def run(command: Command) -> Run:
    """Runs a command, which must succeed."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode != 0:
            sys.exit(f"{' '.join(words)} failed: {stderr.read().decode(errors='replace')}")
        text = stdout.read().decode(errors="replace")
    return Run(wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, text)


def race(sides: Sequence[Command], rounds: int = 3) -> list[Run]:
    """Each side's fastest run."""
    turns = [[run(side) for side in sides] for _ in range(rounds)]
    return [min(runs, key=lambda one: one.wall_seconds) for runs in zip(*turns, strict=True)]


def released_programs(release: str = LATEST_RELEASE) -> Path:
    """The `bin` folder of a release, or of the commit that VIVACE_AGAINST names.

    The first call builds it under build/earlier, from the history.
    """
    name = os.environ.get("VIVACE_AGAINST", release)
    commit = run(["git", "-C", ROOT, "rev-parse", "--verify", f"{name}^{{commit}}"]).stdout.strip()
    tree = ROOT / "build/earlier" / commit
    programs = tree / "build/release/bin"
    if not (programs / "vivace").exists():
        print(f"building {name} in {tree}", file=sys.stderr)
        tree.mkdir(parents=True, exist_ok=True)
        run(["git", "-C", ROOT, "archive", "--output", tree / "source.tar", commit])
        run(["tar", "-xf", tree / "source.tar", "-C", tree])
        run([tree / "dev", "run", "glider"])  # Which installs what that commit needs.
    return programs


def gate_limit() -> float:
    """Cell updates per second that one core's logic units allow."""
    return float(run([BIN / "bench-gate"]).stdout.split()[0])


def golly_pattern(name: str) -> Path:
    """Finds a file of Golly's collection by its name."""
    for path in GOLLY_PATTERNS.rglob(name):
        return path
    sys.exit(f"{name} is not under {GOLLY_PATTERNS}; install the golly package")


def against_target(ratio: float, target: float) -> str:
    """Such as `1.92x (target 1.8x: met)`."""
    return f"{ratio:#.3g}x (target {target:.3g}x: {'met' if ratio >= target else 'MISSED'})"


def require(is_right: bool, what: str) -> None:
    """Ends the benchmark with an error unless a timed result was right."""
    if not is_right:
        sys.exit(f"wrong result: {what}")
