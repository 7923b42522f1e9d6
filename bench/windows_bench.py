"""Each engine of vivace.exe, under Wine, against itself on Linux.

The times are the engines' own, without starting Wine or reading the pattern.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

from earlier_bench import jobs
from harness import ROOT, VIVACE, Command, against_target, require, run

MOST_SLOWDOWN = 1.2
ROUNDS = 5


def main() -> None:
    if "VIVACE_WINE_BIN" not in os.environ:
        script = str(ROOT / "tools/windows/windows.sh")
        os.execv(script, [str(script), "with", sys.executable, "-u", __file__])
    programs = [VIVACE, Path(os.environ["VIVACE_WINE_BIN"], "vivace")]
    with tempfile.TemporaryDirectory() as folder:
        states = Path(folder, "states.rle")
        run(
            [
                VIVACE,
                "soup",
                512,
                "--seed",
                "race",
                "--rule",
                "R5,C0,M1,S34..58,B34..45,NM",
                "-o",
                states,
            ]
        )
        every = [*jobs(Path(folder), VIVACE), ("512 x 512, range 5", "blocks", states, 1_000)]
        for name, engine, path, generations in every:
            for threads in (1,) if engine == "reference" else (1, 2):
                job: Command = ["info", path, "-n", generations, "--engine", engine, "--json"]
                turns = [
                    json.loads(run([program, *job, "--threads", threads]).stdout)
                    for program in programs * ROUNDS
                ]
                require(len({turn["digest"] for turn in turns}) == 1, name)
                linux, wine = (min(turn["seconds"] for turn in turns[side::2]) for side in (0, 1))
                print(
                    f"{engine:10}{name:28} {threads} thread{'s' * (threads > 1):1}  Linux "
                    f"{linux:6.3f} s  Wine {wine:6.3f} s  "
                    f"{against_target(linux / wine, 1 / MOST_SLOWDOWN)}"
                )


if __name__ == "__main__":
    main()
