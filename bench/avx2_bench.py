"""A laptop's vectors, and rules other than Life, against the latest release. One thread."""

import json
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean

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
from hash_bench import ROWS as HASH_ROWS
from plane_workloads import Workload, write_soup
from sparse_bench import workloads as sparse_workloads

SHORT_RULES = ["B3/S2-i34q", "B2-a/S12", "B2n3/S23-q"]
INTRICATE_RULES = ["B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", "B2ek3-ajny4ajqr5a/S02ack3ackny4aq5y"]
LIFE_LIKE_RULES = ["B36/S23", "B3678/S34678", "B368/S245"]


def gain(name: str, job: Command, key: str = "digest", rounds: int = 5) -> float:
    """Times a whole command in both programs, whose results must agree in `key`."""
    programs = (released_programs() / "vivace", VIVACE)
    then, now = race([[program, *job, "--threads", 1, "--json"] for program in programs], rounds)
    require(json.loads(then.stdout)[key] == json.loads(now.stdout)[key], name)
    ratio = then.wall_seconds / now.wall_seconds
    print(f"  {name:52}{then.wall_seconds:7.3f} s {now.wall_seconds:7.3f} s {ratio:6.2f}x")
    return ratio


def on_board(folder: Path, rule: str, side: int = 1024, generations: int = 10_000) -> float:
    board = folder / "board.pbm"
    run([VIVACE, "soup", side, "--seed", "race", "--edges", "wrap", "--rule", rule, "-o", board])
    job: Command = ["info", board, "-n", generations, "--engine", "dense"]
    return gain(f"{rule}, {side} x {side}, {generations:,}", job)


def on_plane(engine: str, workloads: Iterable[Workload], rounds: int) -> float:
    options: Command = ["--engine", engine, "--memory", "4G"]
    return geometric_mean(
        gain(work.name, ["info", work.path, "-n", work.generations, *options], rounds=rounds)
        for work in workloads
    )


def report(name: str, ratio: float, target: float) -> None:
    print(f"{name}: {against_target(ratio, target)}", flush=True)


def measure(folder: Path, is_avx2: bool) -> None:
    def target(with_avx2: float) -> float:
        return with_avx2 if is_avx2 else NO_SLOWER

    for name, rules, wanted in [
        ("short isotropic rules", SHORT_RULES, target(3.5)),
        ("intricate isotropic rules", INTRICATE_RULES, target(1.8)),
        ("hexagonal rules", ["B2/S34H", "B245/S3H"], target(6)),
        ("von Neumann rules", ["B13/S012V", "B2/S013V"], target(10)),
        ("Life-like rules", LIFE_LIKE_RULES, 1.25 if is_avx2 else 1.6),
    ]:
        report(f"{name}, the worst", min(on_board(folder, rule) for rule in rules), wanted)
    short_jobs = [
        on_board(folder, rule, 256, generations)
        for rule in (LIFE_LIKE_RULES[0], INTRICATE_RULES[0])
        for generations in (10, 100, 300, 1000, 3000)
    ]
    report("short jobs, the worst", min(short_jobs), NO_SLOWER)

    rule: Command = ["--rule", SHORT_RULES[0]]
    soup = write_soup(folder, 1024)
    name = "a short isotropic rule on the plane"
    report(name, gain(name, ["info", soup, "-n", 10_000, *rule]), target(1.6))
    census: Command = ["census", "--seed", "bench", "--soups"]
    report("its census", gain("a census", [*census, 5_000, *rule], "objects", 3), target(1.6))
    report("Life's census", gain("a census", [*census, 10_000], "objects", 3), NO_SLOWER)

    report("Life, 256 x 256", on_board(folder, "B3/S23", 256, 500_000), target(1.25))
    report("Life, 4096 x 4096", on_board(folder, "B3/S23", 4096, 2_000), NO_SLOWER)
    report("sparse, geometric mean", on_plane("sparse", sparse_workloads(folder), 5), target(1.35))
    jumps = [Workload(golly_pattern(name), 2**exponent) for name, exponent, _ in HASH_ROWS]
    report("HashLife, geometric mean", on_plane("hash", jumps, 3), target(1.3))


def main() -> None:
    flags = Path("/proc/cpuinfo").read_text().split()
    with tempfile.TemporaryDirectory() as folder:
        if "avx512bw" in flags:
            print("With AVX-512; the release, then this tree")
            measure(Path(folder), is_avx2=False)
        if "avx2" in flags:
            print("With AVX2; the release, then this tree")
            os.environ["VIVACE_SIMD"] = "avx2"
            measure(Path(folder), is_avx2=True)


if __name__ == "__main__":
    main()
