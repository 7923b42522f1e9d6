"""The whole program: its start-up, and boards that fill its memory or overflow it."""

import filecmp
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


def report_start_up_beside_bgolly(folder: Path) -> None:
    glider = folder / "glider.rle"
    glider.write_text("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
    sides: list[Command] = [[VIVACE, "info", glider], ["bgolly", "-m", 0, glider]]
    ours, theirs = race(sides, rounds=200)
    require("population  5" in ours.stdout and "0: 5" in theirs.stdout, "the glider")
    ratio = ours.wall_seconds / theirs.wall_seconds
    print(
        f"info on a glider: {ours.wall_seconds * 1e3:.2f} ms, {ratio:.2f}x as long as bgolly "
        f"(target at most 1.2x: {verdict(ratio <= 1.2)})"
    )


def report_larger_than_memory(folder: Path) -> None:
    side, mib = 32768, 32
    board, streamed, held = folder / "large.pbm", folder / "streamed.pbm", folder / "held.pbm"
    run([VIVACE, "soup", side, "--seed", "cli", "-o", board])
    for edges in ("dead", "wrap"):
        job: Command = [VIVACE, "run", board, "-n", 100, "--edges", edges, "-o"]
        on_disk, in_memory = race([[*job, streamed, "--memory", f"{mib}M"], [*job, held]], rounds=2)
        require(filecmp.cmp(streamed, held, shallow=False), f"the streamed board, {edges}")
        ratio = on_disk.wall_seconds / in_memory.wall_seconds
        print(
            f"{side}^2 in a quarter of its size ({mib} MiB, peak {on_disk.peak_mib:.0f}), {edges} "
            f"edges, 100 generations: {ratio:.2f}x as long as in memory "
            f"(target at most 2x: {verdict(ratio <= 2)})"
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
        report_start_up_beside_bgolly(Path(temporary))
        report_larger_than_memory(Path(temporary))
        report_memory(Path(temporary))
