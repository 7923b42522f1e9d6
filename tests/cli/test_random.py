"""`--synchrony`, `--noise` and `--seed`."""

import re
from pathlib import Path

import pytest
from boards import write_random_pbm
from PIL import Image
from test_view import Viewer

CHANCES = ["--synchrony", 0.9, "--noise", 1e-3, "--edges", "wrap"]


@pytest.fixture
def board(vivace):
    return write_random_pbm("board.pbm", 130, 70)


def seed_in(done):
    return re.search(r"the seed is (\d+)", done.stderr)[1]


def test_a_seed_gives_the_same_cells_in_one_run_or_several(vivace, board):
    def digest(source, *options):
        return vivace.info(source, *CHANCES, *options)["digest"]

    first = vivace("run", board, *CHANCES, "-n", 20, "-o", "half.rle")
    seed = ["--seed", seed_in(first)]
    whole = digest(board, "-n", 50, *seed)
    assert digest("half.rle", "-n", 30, *seed) == whole
    assert digest(board, "-n", 50) != whole
    named = [digest(board, "-n", 5, "--seed", text) for text in ("a", "a", "b")]
    assert named[0] == named[1] != named[2]
    assert not vivace("run", board, *CHANCES, *seed, "-o", "quiet.rle").stderr


def test_a_refused_run_reports_no_seed(vivace, board):
    for command in ["run"], ["info"], ["render", "-o", "a.gif"], ["view", "--no-open"]:
        assert "need a bounded board" in vivace.error(*command, "glider", *CHANCES[:4])
    assert "hash engine cannot" in vivace.error("run", board, *CHANCES, "--engine", "hash")


def test_a_file_that_cannot_continue_the_run_is_said_to_be_so(vivace, board):
    done = vivace("run", board, *CHANCES[:4], "--seed", 1, "-o", "half.cells")
    assert "cells does not record the generation" in done.stderr
    assert not vivace("run", board, "-o", "plain.cells").stderr


def test_a_checkpoint_keeps_the_chances_and_the_seed(vivace, board):
    saving = ["run", board, "--checkpoint", "saved", "-o", "out.pbm"]
    seed = seed_in(vivace(*saving, *CHANCES, "-n", 20))
    for other in [*CHANCES, "--seed", 1], [*CHANCES[2:], "--seed", seed], CHANCES[4:]:
        refusal = vivace.error(*saving, *other, "-n", 50)
        assert f"another job, with synchrony 0.9, noise 0.001 and seed {seed};" in refusal
    assert seed_in(vivace(*saving, *CHANCES, "-n", 50)) == seed
    unbroken = vivace.info(board, *CHANCES, "-n", 50, "--seed", seed)
    assert vivace.info("out.pbm")["digest"] == unbroken["digest"]

    Path("saved").unlink()
    vivace(*saving, *CHANCES[4:])
    assert "without random updates" in vivace.error(*saving, *CHANCES, "-n", 50)


def test_a_film_under_chance_neither_loops_nor_ends_early(vivace):
    job = ["render", "block", "--size", "8x8", "--noise", 0.002, "--seed", 1, "--scale", 1]
    vivace(*job, "-o", "free.gif")
    vivace(*job, "--frames", 100, "-o", "counted.gif")
    assert Image.open("free.gif").n_frames > 5
    assert Path("free.gif").read_bytes() == Path("counted.gif").read_bytes()


def test_the_viewer_goes_back_through_the_cells_that_it_showed(vivace, board):
    viewer = Viewer(vivace.start("view", board, *CHANCES, "--seed", 7, "--no-open"))

    def chances():
        return viewer.fields("frame", x=0, y=0, width=1, height=1, level=0)["about"]["chances"]

    fifth, tenth = viewer.state(advance=5), viewer.state(advance=5)
    rows = vivace.json("run", board, *CHANCES, "--seed", 7, "-n", 10, "--to", "json")
    assert tenth[1] == {(x, y) for x in range(32) for y in range(32) if rows[y][x]}
    viewer.call("chances", synchrony=0, noise=0)
    assert viewer.state(advance=5) == (15, tenth[1])
    assert b"cannot take random updates" in viewer.call("identify", status=400)
    viewer.call("goto", generation=5)
    assert viewer.state() == fifth
    assert chances() == {"synchrony": 0.9, "noise": 0.001, "seed": "7"}
    viewer.call("chances", synchrony=0.5, noise=0)
    viewer.call("rewind")
    assert chances()["synchrony"] == 0.5

    viewer.call("open", "x = 1, y = 1, rule = /2/3\nA!", name="more states")
    assert chances() is None
    assert b"two-state" in viewer.call("chances", synchrony=0.5, noise=0, status=400)
    viewer.call("undo")
    assert chances()["synchrony"] == 0.5


@pytest.mark.parametrize(
    ("options", "words", "status"),
    [
        ("run glider", "bounded board (a size); give a width and height with --size", 1),
        ("run glider --size 9x9 --engine sparse", "the sparse engine cannot take", 1),
        ("info glider --size 9x9 -n 1 --rule 345/2/4", "only two-state rules", 1),
        ("run glider --size 9x9 --synchrony 1.1", "from 0 to 1", 2),
        ("identify glider", "--noise", 2),
    ],
)
def test_whatever_cannot_take_them_says_so(vivace, options, words, status):
    assert words in vivace.error(*options.split(), "--noise", 0.1, "--seed", 1, status=status)


def test_a_board_larger_than_the_memory_says_so(vivace):
    write_random_pbm("large.pbm", 8192, 4096)
    job = ["run", "large.pbm", "--memory", "2M", "--noise", 0.1, "--seed", 1, "-o", "out.pbm"]
    assert "larger than the memory cannot take random updates" in vivace.error(*job)
