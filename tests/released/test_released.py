"""What was written against a release still works: its commands, and a C++ program.

Each folder holds a release's commands and programs, with what that release printed. Change one only
by an upgrade step of the changelog. tests/python/test_stored.py runs the Python script.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

BIN = Path(os.environ.get("VIVACE_BIN", Path(__file__).parents[2] / "build/release/bin")).resolve()
RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/commands.txt"))
# These depend on the machine.
UNSTABLE_FIELDS = {"seconds", "engine", "soups_per_second"}


def recorded_commands():
    """commands.txt has `$ COMMAND`, then its standard output, then `[status N]`."""
    for release in RELEASES:
        for entry in ("\n" + (release / "commands.txt").read_text()).split("\n$ ")[1:]:
            command, *output = entry.rstrip("\n").split("\n")
            yield pytest.param(command, output, id=f"{release.name} {command}")


def keeps_fields(now, then):
    """A JSON object may gain fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        kept = then.keys() - UNSTABLE_FIELDS
        return then.keys() <= now.keys() and all(keeps_fields(now[k], then[k]) for k in kept)
    if isinstance(then, list) and isinstance(now, list):
        return len(now) == len(then) and all(map(keeps_fields, now, then))
    return type(now) is type(then) and now == then


@pytest.mark.parametrize(("command", "recorded"), recorded_commands())
def test_a_released_command(command, recorded, tmp_path):
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    lines = [*done.stdout.splitlines(), f"[status {done.returncode}]"]
    assert len(lines) == len(recorded), done.stdout + done.stderr
    for now, then in zip(lines, recorded, strict=True):
        is_object = then.startswith("{") and now.startswith("{")
        assert now == then or (is_object and keeps_fields(json.loads(now), json.loads(then)))


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_released_program(release, tmp_path):
    output = subprocess.check_output(BIN / f"released-{release.name}", cwd=tmp_path, text=True)
    assert output == (release / "program.txt").read_text()
