"""Random rules of every kind on every grid, through the real program and through Golly's."""

import base64
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs the golly package")

HENSEL_LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"]
GRIDS = [
    "",
    ":P{w},{h}",
    ":T{w},{h}",
    ":T{w}+{shift},{h}",
    ":T{w},{h}-{shift}",
    ":K{w}*,{h}",
    ":K{w},{h}*",
    ":K{w}*+1,{h}",
    ":K{w},{h}*+1",
    ":C{w},{h}",
    ":S{w}",
    ":T{w},0",
    ":P0,{h}",
]


def counts(rng, lowest, highest, lettered=False):
    text = ""
    for count in range(lowest, highest + 1):
        if rng.random() < 0.45:
            letters = HENSEL_LETTERS[min(count, 8 - count)] if lettered else ""
            chosen = "".join(rng.sample(letters, rng.randrange(len(letters)))) if letters else ""
            text += f"{count}{rng.choice(['', '-']) if chosen else ''}{chosen}"
    return text


def map_rule(rng, entries):
    # Entry 0 stays clear: B0 is a kind of its own.
    table = rng.getrandbits(entries - 1).to_bytes(entries // 8, "big")
    return "MAP" + base64.b64encode(table).decode()


RULES = {
    "life": lambda rng: "B3/S23",
    "totalistic": lambda rng: f"{counts(rng, 0, 8)}/{counts(rng, 1, 8)}",
    "b0": lambda rng: f"B0{counts(rng, 1, 8)}/S{counts(rng, 0, 8)}",
    "von-neumann": lambda rng: f"B{counts(rng, 0, 4)}/S{counts(rng, 0, 4)}V",
    "hexagonal": lambda rng: f"B{counts(rng, 0, 6)}/S{counts(rng, 0, 6)}H",
    "hensel": lambda rng: f"B{counts(rng, 0, 8, True)}/S{counts(rng, 0, 8, True)}",
    "map": lambda rng: map_rule(rng, rng.choice([512, 128, 32])),
    "wolfram": lambda rng: f"W{2 * rng.randrange(1, 128)}",
}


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


@pytest.mark.parametrize("kind", RULES)
def test_random_rules_on_every_grid(vivace, kind):
    rng = random.Random(kind)
    for grid in GRIDS:
        width = rng.randint(4, 30)
        height = width if "S" in grid else rng.randint(4, 30)
        rule = RULES[kind](rng) + grid.format(w=width, h=height, shift=rng.randint(1, 3))
        rows = "$\n".join("".join(rng.choices("bo", k=width)) for _ in range(height))
        Path("start.rle").write_text(f"x = {width}, y = {height}, rule = {rule}\n{rows}!\n")
        generations = rng.randint(1, 30)

        golly = ["bgolly", "-m", str(generations), "-o", "golly.rle", "start.rle"]
        subprocess.run(golly, check=True, capture_output=True)
        golly_rule, golly_shape = rule_and_shape(Path("golly.rle").read_text())
        for engine in ("auto", "sparse"):
            ours = vivace("run", "start.rle", "-n", generations, "--engine", engine).stdout
            our_rule, our_shape = rule_and_shape(ours)
            assert our_shape == golly_shape, (rule, generations, engine)
        # Golly echoes a MAP as it was given.
        assert kind == "map" or our_rule == golly_rule
