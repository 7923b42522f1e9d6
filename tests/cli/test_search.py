"""`vivace parent` and `vivace search`."""

import json
import re
import signal
from pathlib import Path

import pytest
from boards import wait_until_busy


def test_a_matrix_gets_a_matrix(vivace):
    board = [[0, 0, 0, 0], [1, 0, 1, 0], [0, 1, 1, 0], [0, 1, 0, 0]]
    parent = vivace("parent", json.dumps(board), "-n", 2).stdout
    assert vivace.json("run", "-n", 2, input=parent) == board


def test_the_two_kinds_of_none(vivace):
    assert "within a margin of 0" in vivace.error("parent", "xs1_1", "--margin", 0, status=3)
    assert "at all" in vivace.error("parent", "[[1]]", "-o", "none.json", status=3)
    assert not Path("none.json").exists()


def test_a_time_limit_gives_the_nearest_miss(vivace):
    vivace("soup", 25, "--seed", "b", "--edges", "wrap", "-o", "soup.rle")
    target = vivace.json("run", "soup.rle", "-n", 9, "--to", "json")
    job = ["-n", 9, "--edges", "wrap"]
    done = vivace("parent", *job, "--time-limit", 0.2, input=json.dumps(target), status=4)
    reached = vivace.json("run", *job, input=done.stdout)
    wrong = sum(a != b for a, b in zip(sum(reached, []), sum(target, []), strict=True))  # noqa: RUF017
    assert f"has {wrong} wrong cells" in done.stderr


def test_the_glider_is_found_described_and_written(vivace):
    job = ["search", "--size", "4x4", "--period", 4, "--move", "-1,1"]
    assert (
        vivace(*job).stdout == vivace("identify", input=vivace(*job, "--to", "rle").stdout).stdout
    )
    found = vivace.json(*job, "--json", "--count", "all", "-o", "found.rle")
    assert (found["apgcode"], found["dx"], found["dy"]) == ("xq4_153", -1, 1)
    assert Path("found.rle").read_text() == found["rle"]


def test_the_smallest_ship_of_period_three(vivace):
    job = ["--size", "16x6", "--period", 3, "--move", "0,1", "--max-population", 25]
    assert vivace.json("search", *job, "--json", "--threads", 1)["min_population"] == 25


def test_several_objects_are_written_side_by_side(vivace):
    lines = vivace("search", "--size", 4, "--period", 2, "--count", 9, "-o", "all.rle").stdout
    written = vivace("objects", "all.rle").stdout
    assert sorted(re.findall(r"xp2_\w+", written)) == sorted(re.findall(r"xp2_\w+", lines))
    assert lines.count("\n") == 4


def test_search_endings(vivace):
    assert "no such object" in vivace.error("search", "--size", 4, "--period", 3, status=3)
    assert "may be more" in vivace.error(
        "search", "--size", 12, "--period", 19, "--time-limit", 0.1, status=4
    )
    assert "3000000 unknown cells" in vivace.error("search", "--size", 1000, "--period", 3)
    assert "--move" in vivace.error("search", "--size", 4, "--period", 4, "--move", 1, status=2)


@pytest.mark.parametrize("job", ["search --size 12 --period 19", "parent gosper-gun -n 6"])
def test_ctrl_c(vivace, job):
    process = vivace.start(*job.split())
    wait_until_busy(process)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) in (130, -signal.SIGINT)
