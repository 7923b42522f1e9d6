"""Two ranks against one, a rank's memory, and the terms of the model in docs/performance.md."""

import filecmp
import json
import tempfile
from pathlib import Path

from harness import BIN, VIVACE, Command, against_target, require, run

SIDE = 16384
GENERATIONS = 1024
ROUNDS = 3
MPIRUN = """mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca osc sm
    --mca mpi_yield_when_idle 1 --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo"""


def on_ranks(ranks: int, arguments: Command, transport: str = "vader") -> Command:
    launcher = [*MPIRUN.split(), "--mca", "btl", f"self,{transport}"]
    return [*launcher, "-n", ranks, BIN / "vivace-mpi", *arguments]


def soup(folder: Path, width: int, height: int) -> Path:
    file = folder / f"{width}x{height}.pbm"
    run([VIVACE, "soup", f"{width}x{height}", "--seed", "mpi", "-o", file])
    return file


def seconds_advancing(board: Path, generations: int, edges: str, sides: list[str]) -> list[float]:
    """The best time of each side, by turns. A side is one rank, or two over some transport."""
    job: Command = ["info", board, "-n", generations, "--edges", edges, "--json"]
    expected = json.loads(run([VIVACE, *job, "--engine", "dense"]).stdout)["digest"]
    best = [float("inf")] * len(sides)
    for _ in range(ROUNDS):
        for index, side in enumerate(sides):
            ranks, transport = (1, "vader") if side == "one" else (2, side)
            info = json.loads(run(on_ranks(ranks, [*job, "--threads", 1], transport)).stdout)
            require(info["digest"] == expected, f"{board.name} on {ranks} ranks over {transport}")
            best[index] = min(best[index], info["seconds"])
    return best


def report_scaling(folder: Path) -> None:
    board = soup(folder, SIDE, SIDE)
    for edges in ("dead", "wrap"):
        one, shared, tcp = seconds_advancing(board, GENERATIONS, edges, ["one", "vader", "tcp"])
        print(
            f"{SIDE}^2, {edges} edges: one rank {SIDE**2 * GENERATIONS / one:.3g} cells/s; two "
            f"ranks {against_target(one / shared, 1.7)}, and over TCP {one / tcp:.3g}x"
        )


def report_model(folder: Path) -> None:
    """A round of a tiny board is all latency, and two heights of band give the other terms."""
    rounds, depth = 2000, 16
    times = seconds_advancing(soup(folder, 128, 64), rounds * depth, "wrap", ["vader", "tcp"])
    shared, tcp = (seconds / rounds * 1e6 for seconds in times)
    print(f"model: L = {shared:.0f} us a round over shared memory, {tcp:.0f} us over TCP")

    width, generations, heights = 10**6, 128, (250, 1000)
    low, high = (
        seconds_advancing(soup(folder, width, 2 * rows), generations, "wrap", ["tcp"])[0]
        / generations
        for rows in heights
    )
    per_row = (high - low) / (heights[1] - heights[0])
    print(
        f"model: bands of 10^6 x {heights} take {low * 1e3:.3g} and {high * 1e3:.3g} ms a "
        f"generation over TCP, so v = {width / per_row:.3g} cells/s and "
        f"c = {low / per_row - heights[0]:.0f} rows"
    )


def report_memory(folder: Path) -> None:
    """The peak of the largest process, which is a rank."""

    def peak_mib(width: int, height: int) -> float:
        board = soup(folder, width, height)
        job: Command = ["run", board, "-n", 64, "--edges", "wrap", "-o"]
        peak = run(on_ranks(2, [*job, folder / "shared.pbm"])).peak_mib
        run([VIVACE, *job, folder / "alone.pbm"])
        same = filecmp.cmp(folder / "shared.pbm", folder / "alone.pbm", shallow=False)
        require(same, f"the file of {width} x {height} cells")
        return peak

    for width, height in [(65536, 65536), (10**6, 2000)]:
        share, peak = width * height / 8 / 2**20 / 2, peak_mib(width, height)
        verdict = "met" if peak <= 1.25 * share + 64 else "MISSED"
        print(
            f"a rank of {width} x {height}: {peak:.0f} MiB for a share of {share:.0f} MiB "
            f"(target 1.25x plus 64 MiB: {verdict})"
        )


def main() -> None:
    if not (BIN / "vivace-mpi").exists():
        print("skipped: vivace-mpi is not built")
        return
    with tempfile.TemporaryDirectory() as folder:
        report_scaling(Path(folder))
        report_memory(Path(folder))
        report_model(Path(folder))


if __name__ == "__main__":
    main()
