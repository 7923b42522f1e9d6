"""Files as each release wrote them, which every later one must open. Never rewrite one."""

import shutil
from pathlib import Path

import pytest

JOBS = {
    "plane.mc": ("run acorn -n 5206", "generation 100"),
    "board.pbm": ("run glider --size 16x12 --edges wrap -n 99", "generation 10"),
    "census.txt": ("census --seed stored --soups 50 --json", "20"),
    "census-generations.txt": (
        "census --rule 123/3/4H --seed s --first 12 --soups 20 --samples 10 --json",
        "after 20 soups",
    ),
    "census-hexagonal.txt": (
        "census --rule B2/S34H --seed stored --soups 60 --samples 10 --json",
        "after 40 soups",
    ),
    "census-lists.txt": (
        "census --seed g --first 12525 --soups 12 --samples 10 --longest 2 --json",
        "after 8 soups",
    ),
}
FOLDER = Path(__file__).parent / "stored"
STORED = sorted(file for file in FOLDER.glob("*/*") if file.name in JOBS)


@pytest.mark.parametrize("file", STORED, ids=lambda file: f"{file.parent.name}-{file.name}")
def test_a_stored_checkpoint_resumes(vivace, file):
    job, resumed_at = JOBS[file.name]
    shutil.copy(file, "saved")
    resumed = vivace(*job.split(), "--checkpoint", "saved")
    assert resumed_at in resumed.stderr
    assert resumed.stdout == vivace(*job.split()).stdout


def stored_patterns():
    """patterns.txt has `==> NAME`, then what the release itself made of that file."""
    for record in sorted(FOLDER.glob("*/patterns.txt")):
        for entry in record.read_text().split("==> ")[1:]:
            name, _, next_generation = entry.partition("\n")
            file = record.with_suffix("") / name
            yield pytest.param(file, next_generation, id=f"{record.parent.name}-{name}")


@pytest.mark.parametrize(("file", "next_generation"), stored_patterns())
def test_a_stored_pattern_opens_whole(vivace, file, next_generation):
    assert vivace("run", file, "--to", "rle").stdout == next_generation
