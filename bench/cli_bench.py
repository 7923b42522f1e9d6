"""The whole program: its start-up, and its memory on a board that could fill the machine."""

import json
import tempfile
from pathlib import Path

from harness import VIVACE, Command, race, require, run

EXAMPLE = Path(__file__).parent.parent / "examples/board.json"
SIDE = 65536


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def report_start_up() -> None:
    example, nothing = race([[VIVACE, "run", EXAMPLE], ["true"]], rounds=30)
    expected = [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    require(json.loads(example.stdout) == expected, "the example")
    print(
        f"the small example: {example.wall_seconds * 1e3:.1f} ms, where `true` takes "
        f"{nothing.wall_seconds * 1e3:.1f} (target under 10 ms: "
        f"{verdict(example.wall_seconds < 0.01)})"
    )


def report_memory(folder: Path) -> None:
    board, saved, out = folder / "board.pbm", folder / "saved.pbm", folder / "out.pbm"
    run([VIVACE, "soup", f"{SIDE}x{SIDE}", "--seed", "cli", "-o", board])
    allowed = 1.25 * SIDE**2 / 8 / 2**20 + 64
    job: Command = [VIVACE, "run", board, "--edges", "wrap", "-o", out]
    cases: dict[str, tuple[int, Command]] = {
        "plain": (1, []),
        "with a checkpoint": (32, ["--checkpoint", saved]),
        "resumed": (64, ["--checkpoint", saved]),
    }
    for name, (generations, options) in cases.items():
        peak = run([*job, "-n", generations, *options]).peak_mib
        unbroken: Command = [VIVACE, "info", board, "--edges", "wrap", "-n", generations, "--json"]
        written: Command = [VIVACE, "info", out, "--json"]
        digests = {json.loads(run(side).stdout)["digest"] for side in (unbroken, written)}
        require(len(digests) == 1, f"{SIDE}^2, {name}")
        print(
            f"{SIDE}^2 to generation {generations}, {name}: {peak:.0f} MiB "
            f"(target at most {allowed:.0f}: {verdict(peak <= allowed)})"
        )


if __name__ == "__main__":
    report_start_up()
    with tempfile.TemporaryDirectory() as temporary:
        report_memory(Path(temporary))
