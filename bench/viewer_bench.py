"""Frames a second that Chromium paints of a 2048 x 2048 soup, with no GPU, in a 1080p window."""

import json
import tempfile
from pathlib import Path

from harness import VIVACE, against_target, require, run

BENCH = Path(__file__).parent
TARGET = 30


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        soup = Path(folder) / "soup.pbm"
        run([VIVACE, "soup", "2048x2048", "--seed", "viewer", "-o", soup])
        shown = json.loads(run(["node", BENCH / "viewer_frames.js", soup, 5]).stdout)
        info = [VIVACE, "info", soup, "--json", "--engine", "dense", "-n", shown["generation"]]
        population = json.loads(run(info).stdout)["population"]
    require(shown["population"] == population, "the population on the page")
    rate = shown["frames"] / shown["seconds"]
    print(f"{rate:.1f} frames a second; against {TARGET}: {against_target(rate / TARGET, 1)}")


if __name__ == "__main__":
    main()
