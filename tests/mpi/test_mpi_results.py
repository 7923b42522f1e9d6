"""Any number of ranks gives what one process gives."""

import json
from pathlib import Path

import pytest


def without_timing(lines):
    return [json.loads(line) | {"engine": "", "seconds": 0} for line in lines.splitlines()]


@pytest.mark.parametrize(
    ("ranks", "transport", "size", "options"),
    [
        (1, "vader", (130, 70), "--edges wrap"),
        (2, "vader", (1031, 517), "--edges wrap --threads 2"),
        (3, "vader", (1031, 517), "--rule B017/S1"),
        (5, "vader", (515, 203), "--edges wrap --rule B2-a/S12"),
        (1, "tcp", (63, 40), ""),
        (2, "tcp", (40_000, 70), ""),  # Halos too large to be sent eagerly.
        (3, "tcp", (65, 100), "--edges wrap --rule B36/S23"),
        (5, "tcp", (200, 7), "--edges wrap --rule B34/S34"),  # Two ranks are idle.
        (5, "vader", (200, 3), "--edges wrap --rule B34/S34"),  # More ranks than rows.
        (2, "vader", (30, 20), "--size 99x77 --edges wrap"),
    ],
)
def test_run_writes_the_same_file(cluster, ranks, transport, size, options):
    job = ["run", cluster.board(*size), "-n", 101, *options.split()]
    cluster.alone(*job, "-o", "alone.pbm")
    assert cluster(ranks, *job, "-o", "board.pbm", transport=transport) == ("", "")
    assert Path("board.pbm").read_bytes() == Path("alone.pbm").read_bytes()
    assert sorted(file.name for file in Path().iterdir()) == ["alone.pbm", "board.pbm"]


@pytest.mark.parametrize(("ranks", "edges"), [(2, "wrap"), (3, "dead"), (5, "wrap")])
def test_info_on_boards_of_many_shapes(cluster, ranks, edges):
    sizes = [(1, 1), (1, 11), (9, 2), (7, 4), (64, 5), (65, 10), (129, 33), (300, 170), (70, 999)]
    boards = [Path(cluster.board(w, h)).rename(f"{w}x{h}.pbm") for w, h in sizes]
    sources = [*boards, "[]", "[[0,0],[0,0],[0,0],[0,0]]", "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]"]
    job = ["info", *sources, "--edges", edges, "-n", 75, "--every", 37, "--json"]
    expected = cluster.alone(*job, "--engine", "reference")
    assert without_timing(cluster(ranks, *job)[0]) == without_timing(expected)


def test_a_small_pattern_is_scattered_and_gathered(cluster):
    job = ["run", "gosper-gun", "--size", "70x40", "--edges", "wrap", "-n", 300, "--every", 170]
    assert cluster(3, *job)[0] == cluster.alone(*job)


def test_a_long_path_through_a_link_keeps_the_link_and_the_permissions(cluster):
    folder = Path("deep: " * 40, "deeper" * 40)
    folder.mkdir(parents=True)
    board = Path(cluster.board(70, 9)).rename(folder / "board.pbm")
    board.chmod(0o600)
    link = folder / "link.pbm"
    link.symlink_to("board.pbm")
    cluster.alone("run", board, "-o", "alone.pbm")
    cluster(2, "run", link, "-o", link)
    assert board.read_bytes() == Path("alone.pbm").read_bytes()
    assert board.stat().st_mode & 0o777 == 0o600


def test_stdin(cluster):
    output, _ = cluster(2, "run", stdin="[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]")
    assert json.loads(output) == [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    ("ranks", "options"), [(3, "1000x333 --density 0.3"), (5, "131x131 --symmetry d8")]
)
def test_soup(cluster, ranks, options):
    job = ["soup", *options.split(), "--seed", "k"]
    cluster.alone(*job, "-o", "alone.pbm")
    cluster(ranks, *job, "-o", "shared.pbm")
    assert Path("shared.pbm").read_bytes() == Path("alone.pbm").read_bytes()


@pytest.mark.parametrize(("ranks", "transport", "soups"), [(3, "tcp", 500), (5, "vader", 3)])
def test_census(cluster, ranks, transport, soups):
    job = ["census", "--soups", soups, "--seed", "k", "--json"]
    job += ["--first", 5, "--size", 9, "--density", 0.4, "--symmetry", "D2_x"]
    job += ["--samples", 3, "--longest", 3, "--rule", "B36/S23"]
    timing = {"seconds": 0}
    output, _ = cluster(ranks, *job, transport=transport)
    assert json.loads(output) | timing == json.loads(cluster.alone(*job)) | timing
