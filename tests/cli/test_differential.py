"""Random jobs on every engine, against the reference engine and against Golly's program.

`./dev soak SECONDS SEED` runs the last test for longer, on other jobs.
"""

import itertools
import math
import os
import random
import re
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from random_rules import GRIDS, RULES

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs the golly package")


def rule_and_shape(rle):
    """The rule, and the live cells counted from the corner of their bounds."""
    header, *body = [line for line in rle.splitlines() if not line.startswith("#")]
    cells, x, y = set(), 0, 0
    for digits, tag in re.findall(r"(\d*)([bo$])", "".join(body)):
        count = int(digits or 1)
        if tag == "o":
            cells |= {(x + i, y) for i in range(count)}
        x, y = (0, y + count) if tag == "$" else (x + count, y)
    left = min((x for x, _ in cells), default=0)
    top = min((y for _, y in cells), default=0)
    return header.split("rule = ")[1], {(x - left, y - top) for x, y in cells}


def golly_result(generations):
    golly = ["bgolly", "-q", "-q", "-m", str(generations), "-o", "golly.rle", "start.rle"]
    subprocess.run(golly, check=True, capture_output=True)
    return rule_and_shape(Path("golly.rle").read_text())


def write_soup(rng, width, height, rule, density=0.5):
    weights = [1 - density, density]
    rows = "$\n".join("".join(rng.choices("bo", weights, k=width)) for _ in range(height))
    Path("start.rle").write_text(f"x = {width}, y = {height}, rule = {rule}\n{rows}!\n")


@pytest.mark.parametrize("kind", RULES)
def test_random_rules_on_every_grid(vivace, kind):
    rng = random.Random(kind)
    for grid in GRIDS:
        width = rng.randint(4, 30)
        height = width if "S" in grid else rng.randint(4, 30)
        rule = RULES[kind](rng) + grid.format(w=width, h=height, shift=rng.randint(1, 3))
        write_soup(rng, width, height, rule)
        generations = rng.randint(1, 30)

        golly_rule, golly_shape = golly_result(generations)
        for engine in ("auto", "sparse"):
            ours = vivace("run", "start.rle", "-n", generations, "--engine", engine).stdout
            our_rule, our_shape = rule_and_shape(ours)
            assert our_shape == golly_shape, (rule, generations, engine)
        # Golly echoes a MAP as it was given.
        assert kind == "map" or our_rule == golly_rule


@dataclass
class Job:
    rule: str
    generations: int
    engines: list[str]


def any_size(rng, low, high):
    """Each order of magnitude is as likely as the next."""
    return round(math.exp(rng.uniform(math.log(low), math.log(max(low, high)))))


def write_job(rng):
    """A soup that fills its grid, or has room to spread to the edges."""
    kind = rng.choice(["life"] * 5 + list(RULES))
    grid = rng.choice([""] * 5 + GRIDS)
    width = any_size(rng, 4, 1500)
    height = width if "S" in grid else any_size(rng, 4, 1500)
    rule = RULES[kind](rng) + grid.format(w=width, h=height, shift=rng.randint(1, 3))
    soup = [rng.choice([side, any_size(rng, 4, min(side, 300))]) for side in (width, height)]
    write_soup(rng, *soup, rule, rng.choice([0.1, 0.3, 0.5, 0.8]))

    is_board = grid and "0" not in grid
    longest = 50_000 if kind == "life" or is_board else 300  # Other rules mostly explode.
    if grid and not is_board:
        longest = min(longest, 2_000)  # bgolly's time and memory on a tube grow with the square.
    generations = any_size(rng, 1, min(longest, 1e9 / (width * height)))
    engines = ["auto", "sparse"] + (["dense"] if is_board else [] if grid else ["hash"])
    spread = 0 if is_board else 2 * generations
    if (width + spread) * (height + spread) * generations < 2e7:
        engines.append("reference")
    return Job(rule, generations, engines)


def instruction_sets(vivace):
    """Those that the program says this machine has. Each must run."""
    refusal = vivace.error("run", "[[1]]", env=os.environ | {"VIVACE_SIMD": "none"})
    names = refusal.split("use one of ")[1].split(", ")
    for name in names:
        vivace("run", "[[1]]", env=os.environ | {"VIVACE_SIMD": name})
    return names


def check_job(vivace, seed, simd_names):
    rng = random.Random(seed)
    job = write_job(rng)

    def run(source, generations, engine, output):
        options = ["--engine", engine, "--threads", rng.randint(1, 3), "-o", output]
        options += rng.choice([[], ["--memory", "48M"]])
        simd = {"VIVACE_SIMD": rng.choice(simd_names)}
        vivace("run", source, "-n", generations, *options, env=os.environ | simd)
        return Path(output).read_text()

    results = [run("start.rle", job.generations, engine, "end.rle") for engine in job.engines]
    pause, saved = rng.randint(0, job.generations), rng.choice(["pause.rle", "pause.mc"])
    run("start.rle", pause, rng.choice(job.engines), saved)
    results.append(run(saved, job.generations - pause, rng.choice(job.engines), "end.rle"))
    assert len(set(results)) == 1, f"the engines differ on {seed}: {job}"
    agrees = rule_and_shape(results[0])[1] == golly_result(job.generations)[1]
    assert agrees, f"bgolly differs on {seed}: {job}"


def test_random_jobs_on_every_engine(vivace):
    deadline = time.monotonic() + float(os.environ.get("VIVACE_SOAK_SECONDS", "0"))
    seed = os.environ.get("VIVACE_SOAK_SEED", "289")
    simd_names = instruction_sets(vivace)
    for number in itertools.count():
        if number >= 25 and time.monotonic() > deadline:
            break
        check_job(vivace, f"{seed}.{number}", simd_names)
    print(f"{number} jobs agreed")
