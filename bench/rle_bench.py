"""Reading and writing a 4096 x 4096 soup as RLE, against bgolly."""

import random
import tempfile
from pathlib import Path

from harness import VIVACE, Command, against_target, race, require, run

SIDE = 4096
TARGET = 3


def body_of(file: Path) -> str:
    """The cells of an RLE file, wherever its lines break."""
    return "".join(line for line in file.read_text().splitlines() if line[0] not in "#x")


def report(task: str, ours: Command, golly: Command) -> tuple[str, str]:
    """Prints one race, and returns what each side printed."""
    mine, theirs = race([ours, golly], rounds=5)
    print(
        f"RLE {task}: vivace {mine.wall_seconds:.3f} s, bgolly {theirs.wall_seconds:.3f} s, "
        f"{against_target(theirs.wall_seconds / mine.wall_seconds, TARGET)}; "
        f"by CPU time {theirs.cpu_seconds / mine.cpu_seconds:.1f}x"
    )
    return mine.stdout, theirs.stdout


def main() -> None:
    raster = random.Random(289).randbytes(SIDE * SIDE // 8)
    population = int.from_bytes(raster, "big").bit_count()
    with tempfile.TemporaryDirectory() as folder:
        board, soup, ours, theirs = (
            Path(folder, name) for name in ("soup.pbm", "soup.rle", "ours.rle", "theirs.rle")
        )
        board.write_bytes(f"P4\n{SIDE} {SIDE}\n".encode() + raster)
        run([VIVACE, "run", board, "-n", 0, "--edges", "none", "-o", soup])

        mine, golly = report("read", [VIVACE, "info", "--json", soup], ["bgolly", "-m", 0, soup])
        require(f'"population":{population},' in mine, "vivace's population")
        require(f"0: {population:,}\n" in golly, "bgolly's population")

        report(
            "read and write",
            [VIVACE, "run", soup, "-n", 0, "-o", ours],
            ["bgolly", "-q", "-q", "-m", 0, "-o", theirs, soup],
        )
        require(body_of(ours) == body_of(theirs), "the two files hold different cells")


if __name__ == "__main__":
    main()
