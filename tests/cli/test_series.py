"""`run --every` and `info --doubling`."""

import json
from pathlib import Path

import pytest
from boards import random_matrix, stepped


@pytest.mark.parametrize(("last", "written"), [(7, [0, 3, 6, 7]), (6, [0, 3, 6]), (0, [0])])
def test_json_takes_a_line_each(vivace, last, written):
    board = random_matrix(9, 7)
    lines = vivace("run", json.dumps(board), "-n", last, "--every", 3).stdout.splitlines()
    assert [json.loads(line) for line in lines] == [stepped(board, n) for n in written]


@pytest.mark.parametrize("format_", ["rle", "cells", "csv", "pbm", "mc", "life106"])
def test_a_file_holds_each_in_turn(vivace, format_):
    job = ["run", "glider", "--size", "8x8", "--to", format_]
    vivace(*job, "-n", 4, "--every", 2, "-o", "series")
    each = [vivace(*job, "-n", n, text=False).stdout for n in (0, 2, 4)]
    assert Path("series").read_bytes() == (b"\n" if format_ in {"cells", "csv"} else b"").join(each)


def test_npy_is_one_array(vivace):
    board = random_matrix(9, 7)
    vivace("run", json.dumps(board), "-n", 2, "--every", 1, "-o", "series.npy")
    header, _, cells = Path("series.npy").read_bytes()[10:].partition(b"\n")
    assert b"(3, 7, 9)" in header
    assert list(cells) == [cell for n in range(3) for row in stepped(board, n) for cell in row]


def test_a_reader_gets_each_generation_at_once(vivace):
    process = vivace.start(
        "run", "[[1,1],[1,0]]", "-n", "1e15", "--every", "1e14", "--engine", "dense"
    )
    assert json.loads(process.stdout.readline()) == [[1, 1], [1, 0]]


def test_doubling_counts_from_the_first_generation(vivace):
    later = vivace("run", "r-pentomino", "-n", 3).stdout
    rows = vivace("info", "-n", 20, "--doubling", input=later).stdout.splitlines()
    all_rows = vivace("info", "r-pentomino", "-n", 23, "--every", 1).stdout.splitlines()
    assert rows == [all_rows[0], *(all_rows[1 + 3 + n] for n in (0, 1, 2, 4, 8, 16, 20))]


@pytest.mark.parametrize(
    "line",
    [
        "info glider --every 2 --doubling",
        "info glider acorn --doubling",
        "run glider --every 0",
        "run glider --every 2 --checkpoint saved",
    ],
)
def test_bad_usage(vivace, line):
    assert vivace.error(*line.split(), status=2).startswith(("--every: ", "--doubling: "))
