"""`auto` on opposed streams of gliders, beside the same on plain HashLife. One thread.

Self-constructing ships are not among Golly's patterns, so the streams here are made up. To time
others, give pairs of a file and a number of generations. On the ships of docs/performance.md, the
targets over release 0.1 are 7 (0hd Demonoid), 14 (10hd), 4 (Orthogonoid) and 0.77 (the other two).
"""

import json
import sys
import tempfile
from pathlib import Path
from random import Random

from harness import against_target, golly_pattern, race, require
from plane_workloads import Workload, info

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]  # On its way south-east.
GLIDERS = 3000
GENERATIONS = 2**17
GAIN = 7
MOST_LOSS = 1.3


def write_streams(folder: Path, mirrored: bool) -> Path:
    """Two streams of unevenly spaced gliders, side by side."""
    random = Random(GLIDERS)
    cells = []
    for sign, lane in (1, 0), (-1, 100):
        place = 0
        for _ in range(GLIDERS):
            place += random.randrange(20, 60)
            cells += [(place + sign * x + lane, place + sign * y) for x, y in GLIDER]
    path = folder / ("streams-mirrored.lif" if mirrored else "streams.lif")
    lines = (f"{-x if mirrored else x} {y}\n" for x, y in cells)
    path.write_text("#Life 1.06\n" + "".join(lines))
    return path


def compare(work: Workload, target: float) -> None:
    """Prints a row."""
    plain, auto = race([info(work, "hash"), info(work, "auto")], rounds=2)
    require(json.loads(plain.stdout)["digest"] == json.loads(auto.stdout)["digest"], work.name)
    print(
        f"{work.name:48}hash {plain.cpu_seconds:6.2f} s {plain.peak_mib:4.0f} MiB  "
        f"auto {auto.cpu_seconds:6.2f} s {auto.peak_mib:4.0f} MiB  "
        f"{against_target(plain.cpu_seconds / auto.cpu_seconds, target)}",
        flush=True,
    )


def main() -> None:
    """The last row has streams that plain HashLife does well on."""
    for name, generations in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        compare(Workload(Path(name), int(generations)), GAIN)
    with tempfile.TemporaryDirectory() as folder:
        for mirrored in False, True:
            compare(Workload(write_streams(Path(folder), mirrored), GENERATIONS), GAIN)
    demonoid = golly_pattern("demonoid-c512-hashlife-friendly.mc.gz")
    compare(Workload(demonoid, 2**20), 1 / MOST_LOSS)


if __name__ == "__main__":
    main()
