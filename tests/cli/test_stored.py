"""Checkpoints as each release wrote them, which every later one must resume. Never rewrite one."""

import shutil
from pathlib import Path

import pytest

RELEASES = sorted(
    folder for folder in (Path(__file__).parent / "stored").iterdir() if folder.is_dir()
)


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.parametrize(
    ("name", "job", "resumed_at"),
    [
        ("plane.mc", "run acorn -n 5206", "generation 100"),
        ("board.pbm", "run glider --size 16x12 --edges wrap -n 99", "generation 10"),
        ("census.txt", "census --seed stored --soups 50 --json", "20"),
    ],
)
def test_a_stored_checkpoint_resumes(vivace, release, name, job, resumed_at):
    shutil.copy(release / name, "saved")
    resumed = vivace(*job.split(), "--checkpoint", "saved")
    assert resumed_at in resumed.stderr
    assert resumed.stdout == vivace(*job.split()).stdout
