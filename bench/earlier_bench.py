"""Each engine against itself in the latest release, or in `./dev bench --against COMMIT`."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import (
    NO_SLOWER,
    VIVACE,
    Command,
    against_target,
    golly_pattern,
    race,
    released_programs,
    require,
    run,
)
from plane_workloads import write_soup


def jobs(folder: Path, program: Path) -> Iterator[tuple[str, str, Path, int]]:
    """A name, the engine, the pattern and the generations. `program` makes the boards."""
    for name, engine, side, rule, generations in [
        ("256 x 256", "dense", 256, "B3/S23", 500_000),
        ("4096 x 4096", "dense", 4096, "B3/S23", 3_000),
        ("1024 x 1024, HighLife", "dense", 1024, "B36/S23", 30_000),
        ("1024 x 1024, Hensel", "dense", 1024, "B2-a/S12", 5_000),
        ("256 x 256", "reference", 256, "B3/S23", 200),
    ]:
        board = folder / f"{engine}-{side}-{generations}.pbm"
        options: Command = ["--seed", "race", "--edges", "wrap", "--rule", rule, "-o", board]
        run([program, "soup", side, *options])
        yield name, engine, board, generations
    soup = write_soup(folder, 1024)
    yield "a 1024 x 1024 soup", "sparse", soup, 10_000
    yield "a 1024 x 1024 soup", "auto", soup, 10_000
    for name, engine, generations in [
        ("line-puffer-unstable.rle", "sparse", 16_384),
        ("metapixel-galaxy.mc.gz", "hash", 2**20),
        ("gotts-dots.mc", "hash", 2**32),
        ("Turing-Machine-3-state.rle", "auto", 2**24),
    ]:
        yield name, engine, golly_pattern(name), generations


def main() -> None:
    programs = [released_programs() / "vivace", VIVACE]
    with tempfile.TemporaryDirectory() as folder:
        for name, engine, path, generations in jobs(Path(folder), programs[0]):
            job: Command = ["info", path, "-n", generations, "--engine", engine, "--threads", 1]
            then, now = race([[program, *job, "--json"] for program in programs], rounds=5)
            require(json.loads(then.stdout)["digest"] == json.loads(now.stdout)["digest"], name)
            print(
                f"{engine:10}{name:28} earlier {then.wall_seconds:6.3f} s  now "
                f"{now.wall_seconds:6.3f} s  "
                f"{against_target(then.wall_seconds / now.wall_seconds, NO_SLOWER)}"
            )


if __name__ == "__main__":
    main()
