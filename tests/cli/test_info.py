"""`vivace info`."""

import csv
import json
from pathlib import Path

import pytest
from boards import only_on_posix

BOARD = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]"


def test_json_has_the_documented_fields(vivace):
    Path("board.json").write_text(BOARD)
    info = vivace.info("board.json", "-n", 1, "--engine", "dense")
    assert info.pop("seconds") >= 0
    assert info.pop("digest") == vivace.info("[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]")["digest"]
    assert info == {
        "format": "json",
        "rule": "B3/S23:P3,4",
        "generation": 1,
        "population": 5,
        "bounds": {"x": 0, "y": 1, "width": 3, "height": 3},
        "grid": {"width": 3, "height": 4},
        "source": "board.json",
        "engine": "dense",
    }


def test_what_does_not_exist_is_null(vivace):
    assert vivace.info("[[0]]")["bounds"] is None
    assert vivace.info("glider")["grid"] is None
    assert vivace.info("glider", "--rule", "B3/S23:T9,0")["grid"] == {"width": 9, "height": None}
    assert vivace.info("[]")["grid"] == {"width": 0, "height": 0}


@pytest.mark.parametrize(
    ("typed", "count"),
    [("010", 10), ("1,000", 1000), ("1e6", 10**6), ("2^100", 2**100), ("10^30", 10**30)],
)
def test_counts_are_exact(vivace, typed, count):
    info = vivace.info("glider", "-n", typed)
    assert (info["generation"], info["population"]) == (count, 5)


def test_the_table(vivace):
    lines = vivace("info", "r-pentomino", "--until", 1103).stdout.splitlines()
    table = dict(line.split(maxsplit=1) for line in lines)
    assert (table["generation"], table["population"], table["grid"]) == ("1103", "116", "unbounded")
    assert table["bounds"].startswith("501 x 525 at ")


def test_a_bad_source_does_not_stop_the_others(vivace):
    done = vivace("info", "--json", "glider", "absent.rle", "acorn", status=1)
    assert [json.loads(line)["source"] for line in done.stdout.splitlines()] == ["glider", "acorn"]
    assert done.stderr.startswith("absent.rle: no such file")


@only_on_posix
def test_a_file_name_stays_text(vivace):
    name = 'a"\\\x1b[2J\n\u009b\u00e9.json'
    Path(name).write_text(BOARD)
    assert vivace.info(name)["source"] == name
    for output in (vivace("info", name).stdout, vivace("info", name, "--json").stdout):
        assert not {"\x1b", "\u009b"} & set(output)
    assert "\x1b" not in vivace.error("info", name + "x")


def test_every_runs_from_the_first_generation_to_the_last(vivace):
    assert vivace("info", "[[0,0,0],[1,1,1],[0,0,0]]", "-n", 7, "--every", 3).stdout == (
        "generation,population,x,y,width,height\n"
        "0,3,0,1,3,1\n3,3,1,0,1,3\n6,3,0,1,3,1\n7,3,1,0,1,3\n"
    )


def test_every_counts_from_the_pattern_s_own_generation(vivace):
    text = "#CXRLE Pos=4,-2 Gen=10\nx = 1, y = 1\no!\n"
    lines = vivace("info", "--until", 14, "--every", 2, input=text).stdout.splitlines()
    assert lines[1:] == ["10,1,4,-2,1,1", "12,0,,,,", "14,0,,,,"]


def test_every_as_json_agrees_with_csv(vivace):
    command = ["info", "r-pentomino", "-n", 9, "--every", 1]
    rows = list(csv.DictReader(vivace(*command).stdout.splitlines()))
    lines = [json.loads(line) for line in vivace(*command, "--json").stdout.splitlines()]
    populations = [5, 6, 7, 9, 8, 9, 12, 11, 18, 11]
    assert [int(row["population"]) for row in rows] == populations
    assert [line["population"] for line in lines] == populations


def test_every_streams(vivace):
    process = vivace.start("info", "glider", "-n", "1e18", "--every", 4)
    lines = [process.stdout.readline() for _ in range(3)]
    assert lines[2].startswith("4,5,")


@only_on_posix
@pytest.mark.parametrize("command", ["info", "identify"])
def test_takes_a_whole_collection(vivace, command):
    names = [f"{number}.rle" for number in range(5000)]
    for name in names:
        Path(name).write_text("bo$2bo$3o!")
    lines = vivace(command, *names, "--json").stdout.splitlines()
    assert [json.loads(line)["source"] for line in lines] == names
