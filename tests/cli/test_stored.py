"""Checkpoints as each release wrote them, which every later one must resume. Never rewrite one."""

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
STORED = sorted(
    file for file in (Path(__file__).parent / "stored").glob("*/*") if file.name in JOBS
)


@pytest.mark.parametrize("file", STORED, ids=lambda file: f"{file.parent.name}-{file.name}")
def test_a_stored_checkpoint_resumes(vivace, file):
    job, resumed_at = JOBS[file.name]
    shutil.copy(file, "saved")
    resumed = vivace(*job.split(), "--checkpoint", "saved")
    assert resumed_at in resumed.stderr
    assert resumed.stdout == vivace(*job.split()).stdout
