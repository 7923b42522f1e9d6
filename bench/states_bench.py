"""Rules with more states or a longer range, beside bgolly's best algorithm and step for each."""

import json
import random
import re
import tempfile
from pathlib import Path
from statistics import geometric_mean

from harness import GOLLY_PATTERNS, VIVACE, Run, against_target, race, require

GENERATIONS, RANGE, TABLE, VON_NEUMANN = "Generations", "Larger than Life", "RuleLoader", "JvN"
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"

# A file of Golly's, or a soup's side, seed and rule; bgolly's algorithm, the generations and its
# step; the population then. On a board, Golly runs Star Wars fastest in this spelling.
Source = str | tuple[int, int, str]
Row = tuple[Source, str, int, int, int]
BOARD: Row = ((512, 1, "R1,C4,M0,S3..5,B2..2,NM:T512,512"), RANGE, 2000, 2000, 16_749)
RANGES: list[Row] = [
    ((1024, 3, f"{BOSCO}:T1024,1024"), RANGE, 1500, 1500, 4_556),
    ((1024, 4, "R50,C0,M1,S2500..5100,B2000..3800,NM:T1024,1024"), RANGE, 1000, 1000, 362_703),
]
PLANE: list[Row] = [
    ((512, 2, "/2/3"), GENERATIONS, 768, 128, 130_284),
    ("Generations/Delta.rle", GENERATIONS, 3584, 256, 32_859),
    ("WireWorld/primes.mc", TABLE, 2**22, 2**20, 62_037),
    ("Self-Rep/JvN/N-compressed-replicator.rle", VON_NEUMANN, 2**23, 2**20, 31_406),
    ("Loops/Langtons-Loops.rle", TABLE, 2**30, 2**30, 8_090_317_991_244_028),
    ("Loops/Evoloop.rle", TABLE, 12288, 2048, 162_686),
    ("Loops/Evoloop-finite.rle", TABLE, 8192, 2048, 334_724),
    ("Loops/Byl-Loop.rle", TABLE, 2**30, 2**28, 47_961_530_214_214_357),
    ("Loops/Chou-Reggia-Loop-1.rle", TABLE, 2**30, 2**28, 12_652_088_249_306_445),
    ("Loops/Chou-Reggia-Loop-2.rle", TABLE, 2**30, 2**28, 40_992_762_728_002_265),
    ("Loops/Perrier-Loop.rle", TABLE, 2**30, 2**28, 753_903_992),
    ("Loops/SDSR-Loop.rle", TABLE, 4096, 1024, 34_295),
    ("Loops/Tempesti-Loop.rle", TABLE, 2**16, 2**14, 23_110_873),
    ("Self-Rep/Codd/Goucher-replicator.mc.gz", TABLE, 2**16, 2**14, 5_736_275),
    ("Self-Rep/JvN/Boustrophedon-replicator.rle", VON_NEUMANN, 1024, 256, 16_080),
    ("Self-Rep/JvN/Hutton-replicator.rle", VON_NEUMANN, 49152, 2**14, 19_190),
    ("Self-Rep/JvN/NP-replicator.rle.gz", VON_NEUMANN, 2**21, 2**19, 66_371),
    ("Self-Rep/JvN/codon5-auto-retract.rle", VON_NEUMANN, 2**21, 2**19, 28_197),
    ("Self-Rep/JvN/small-JvN-self-replicator.rle", VON_NEUMANN, 4096, 1024, 24_977),
    ("Self-Rep/JvN/sphinx.mc.gz", VON_NEUMANN, 2**16, 2**14, 130_865),
    ("Turmites/Perfectionist.rle", TABLE, 2**20, 2**16, 26_124),
    ("Self-Rep/Devore/Devore-rep.rle", TABLE, 2**24, 2**22, 130_530),
    ((384, 6, "LifeHistory"), TABLE, 8192, 8192, 400_923),
]


def file_of(source: Source, folder: Path) -> Path:
    if isinstance(source, str):
        return GOLLY_PATTERNS / source
    side, seed, rule = source
    bits = "".join(f"{byte:08b}" for byte in random.Random(seed).randbytes(side * side // 8))
    rows = "$".join(re.findall(f".{{{side}}}", bits)).replace("0", "b").replace("1", "o")
    file = folder / f"soup{seed}.rle"
    file.write_text(f"x = {side}, y = {side}, rule = {rule}\n" + rows.replace("$", "$\n") + "!\n")
    return file


def info(file: Path, generations: int) -> list[str | Path | int]:
    options = ["--keep-states", "--json", "--threads", "1", "--memory", "4G"]
    return [VIVACE, "info", file, "-n", generations, *options]


def race_row(row: Row, folder: Path) -> tuple[Run, Run]:
    source, algorithm, generations, step, population = row
    file, name = file_of(source, folder), source if isinstance(source, str) else source[2]
    options = ["-M", "4096", "-s", f"{GOLLY_PATTERNS.parent}/Rules/", "-a", algorithm]
    golly = ["bgolly", *options, "-m", str(generations), "-i", str(step), str(file)]
    peer, ours = race([golly, info(file, generations)], rounds=2)
    require(peer.stdout.split()[-1] == f"{population:,}", f"bgolly on {name}")
    require(json.loads(ours.stdout)["population"] == population, name)
    print(
        f"{name:48}{peer.cpu_seconds:6.2f} s {peer.peak_mib:4.0f} MiB"
        f"{ours.cpu_seconds:7.3f} s {ours.peak_mib:4.0f} MiB{speedup((peer, ours)):7.1f}x",
        flush=True,
    )
    return peer, ours


def speedup(runs: tuple[Run, Run]) -> float:
    return runs[0].cpu_seconds / runs[1].cpu_seconds


def cost_by_range(folder: Path) -> None:
    """Under these rules no cell of a soup rests: each goes round the three states."""
    side, generations, costs = 2048, 90, []
    chance, file = random.Random(7), folder / "busy.rle"
    rows = "$\n".join("".join(chance.choices(".AB", k=side)) for _ in range(side))
    for reach in (5, 20, 100, 500):
        rule = f"R{reach},C3,M1,S0..0,B1..{(2 * reach + 1) ** 2},NM:T{side},{side}"
        file.write_text(f"x = {side}, y = {side}, rule = {rule}\n{rows}!\n")
        sides = [[*info(file, count), "--engine", "blocks"] for count in (3, 3 + generations)]
        loaded, done = race(sides, rounds=2)
        require(json.loads(done.stdout)["population"] == rows.count("A") + rows.count("B"), rule)
        costs.append((done.cpu_seconds - loaded.cpu_seconds) / generations / side**2)
        print(f"range {reach:3}: {costs[-1] * 1e9:.3f} ns a cell")
    print(f"range 500 over range 5, with 8,281 times the neighbours: {costs[-1] / costs[0]:.2f}x")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"{'pattern':48}{'bgolly':>17}{'one thread':>18}{'ratio':>8}")
        board = race_row(BOARD, folder)
        ranges = [race_row(row, folder) for row in RANGES]
        plane = [race_row(row, folder) for row in PLANE]
        cost_by_range(folder)
    print("Generations on a board:", against_target(speedup(board), 40))
    print("range rules, worst row:", against_target(min(map(speedup, ranges)), 5))
    print("the plane, geometric mean:", against_target(geometric_mean(map(speedup, plane)), 3))
    print("the plane, worst row:", against_target(min(map(speedup, plane)), 1.2))
    memory = min(peer.peak_mib / ours.peak_mib for peer, ours in plane)
    print("the plane, bgolly's memory over ours, worst row:", against_target(memory, 1))


if __name__ == "__main__":
    main()
