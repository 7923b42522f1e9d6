"""`identify` on a huge period and on many ships, and `objects` on many gliders."""

import json
import random
import tempfile
from pathlib import Path

from harness import VIVACE, Command, golly_pattern, race, require

DEMONOID = "demonoid-c512-hashlife-friendly.mc.gz"
GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def within(value: float, target: float, unit: str = "x") -> str:
    verdict = "met" if value <= target else "MISSED"
    return f"{value:#.3g}{unit} (target at most {target:g}{unit}: {verdict})"


def report_demonoid() -> None:
    ship = golly_pattern(DEMONOID)
    options: Command = [ship, "--json", "--threads", 1]
    identify, period = race(
        [[VIVACE, "identify", *options, "--limit", "1e9"], [VIVACE, "info", *options, "-n", 2**21]],
        rounds=2,
    )
    answer = json.loads(identify.stdout)
    require((answer["period"], answer["speed"]) == (2**21, "c/512 diagonal"), "the Demonoid")
    ratio = identify.wall_seconds / period.wall_seconds
    print(f"identify on the c/512 Demonoid, over running one period: {within(ratio, 5)}")

    [objects] = race([[VIVACE, "objects", ship, "--json"]])
    found = [json.loads(line) for line in objects.stdout.splitlines()]
    cells = json.loads(period.stdout)["population"]
    gliders = sum(one["name"] == "glider" for one in found)
    require(sum(one["population"] for one in found) == cells and gliders > 21_000, "its objects")
    print(f"objects on its {gliders:,} gliders: {within(objects.wall_seconds, 1, ' s')}")


def write_gliders(file: Path, count: int) -> None:
    """Each flies away from the centre, from a place of its own on a coarse grid."""
    chance = random.Random(count)
    side = 10 * int(count**0.5)
    lines = ["#Life 1.06"]
    for place in chance.sample(range(side * side), count):
        x, y = (100 * (part + 1) + chance.randrange(50) for part in divmod(place, side))
        east, south = chance.choice([-1, 1]), chance.choice([-1, 1])
        lines += [f"{east * (x + dx)} {south * (y + dy)}" for dx, dy in GLIDER]
    file.write_text("\n".join(lines))


def report_gliders(folder: Path) -> None:
    counts = (3000, 30_000)
    for count in counts:
        write_gliders(folder / f"{count}.lif", count)
    few, many = race(
        [
            [VIVACE, "identify", folder / f"{count}.lif", "--json", "--threads", 1]
            for count in counts
        ]
    )
    for count, done in zip(counts, (few, many), strict=True):
        require(json.loads(done.stdout)["objects"] == {"xq4_153": count}, f"{count} gliders")
    ratio = many.wall_seconds / few.wall_seconds
    print(f"identify on 30,000 far-apart gliders, over 3,000: {within(ratio, 15)}")


if __name__ == "__main__":
    report_demonoid()
    with tempfile.TemporaryDirectory() as temporary:
        report_gliders(Path(temporary))
