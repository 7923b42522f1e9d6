import copy
import gzip
import io
import os
import pickle
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from oracle import later, random_cells

import vivace

GLIDER = vivace.parse("glider")


def test_a_matrix_is_a_board():
    cells = random_cells(30, 70)
    board = vivace.Pattern(cells)
    assert (board.size, board.grid, board.rule) == ((70, 30), "P70,30", "B3/S23")
    assert board.population == cells.sum()
    assert sorted(board.cells()) == [tuple(place) for place in np.argwhere(cells.T)]
    assert np.array_equal(board.advanced(9).to_numpy(), later(cells, 9))
    assert board.to_list() == cells.tolist()
    assert np.array_equal(np.asarray(board, bool), cells)
    assert board.generation == 0


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        list,
        lambda a: tuple(map(tuple, a.tolist())),
        lambda a: [row.astype(int) for row in a],
        lambda a: a.astype(float),
        lambda a: a.astype(float).tolist(),
        lambda a: a.astype(">i4"),
        lambda a: np.broadcast_to(a[0], a.shape),
        lambda a: [a[0].tolist()] * len(a),
    ],
)
def test_any_matrix_can_be_read(form):
    matrix = form(random_cells(5, 6))
    assert np.array_equal(vivace.Pattern(matrix).to_numpy(), np.array(matrix))


@pytest.mark.parametrize(
    ("matrix", "error"),
    [
        ([[0, 2]], vivace.Error),
        (np.array([[0, 2]]), vivace.Error),
        (np.array([[0, 0.5]]), vivace.Error),
        (np.array([[0, np.nan]]), vivace.Error),
        (np.zeros((2, 2, 2), int), vivace.Error),
        ([[0, 0.5]], vivace.Error),
        ([{0, 1}], TypeError),
        ("glider", TypeError),
        (5, TypeError),
    ],
)
def test_what_is_no_matrix(matrix, error):
    with pytest.raises(error):
        vivace.Pattern(matrix)


def test_empty_patterns():
    assert (vivace.Pattern().bounds, vivace.Pattern().grid) == (None, None)
    assert vivace.Pattern().to_numpy().shape == (0, 0)
    assert vivace.Pattern([[], []]).to_list() == [[], []]
    assert vivace.Pattern(np.zeros((0, 3), int)).to_numpy().shape == (0, 3)


def test_the_matrix_of_an_unbounded_pattern():
    far = GLIDER.translated(-(10**20), 7)
    assert far.to_list() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert far.to_list((-(10**20) + 1, 6, 3, 3)) == [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    apart = far | GLIDER
    assert sorted(apart.cells()) == sorted(far.cells() + GLIDER.cells())
    for expand in apart.to_numpy, apart.to_list:
        with pytest.raises(MemoryError, match="area="):
            expand()


@pytest.mark.parametrize("bits", [0, 62, 63, 64, 65, 127, 128, 1000, 20_000])
def test_ints_of_any_size(bits):
    for number in 2**bits - 1, 2**bits, 2**bits + 1, 3 ** (bits * 2 // 3):
        moved = GLIDER.translated(number, -number).replace(generation=number)
        assert moved.bounds == (number, -number, 3, 3)
        assert moved.generation == number
        assert (number + 1, -number) in moved
        assert (number, -number) not in moved
        assert len(repr(moved)) < 100


def test_far_ahead():
    # The gun has 36 cells, and adds a glider every 30 generations.
    gun = vivace.parse("gosper-gun").advanced(30 * 10**28)
    assert (gun.population, gun.generation) == (36 + 5 * 10**28, 30 * 10**28)
    with pytest.raises(vivace.MemoryLimitError):
        gun.cells()


def test_operations_agree_with_numpy():
    a, b = random_cells(9, 13, seed=1), random_cells(9, 13, seed=2)
    p, q = vivace.Pattern(a), vivace.Pattern(b)
    for pattern, expected in [
        (p | q, a | b),
        (p & q, a & b),
        (p - q, a & ~b),
        (p.rotated(), np.rot90(a, -1)),
        (p.rotated(-5), np.rot90(a)),
        (p.flipped_x(), a[:, ::-1]),
        (p.flipped_y(), a[::-1]),
        (p.cropped((2, 1, 5, 4)), np.pad(a[1:5, 2:7], [(1, 4), (2, 6)])),
        (p.with_cells(q.cells()), a | b),
        (p.with_cells(np.argwhere(b.T), alive=False), a & ~b),
        (p, a),
    ]:
        assert np.array_equal(pattern.to_numpy(), expected)
    with pytest.raises(TypeError):
        p | 1


def test_replace():
    torus = GLIDER.replace(rule="HighLife", size=(8, 6), edges="wrap", comments="one\ntwo")
    assert (torus.rule, torus.grid, torus.bounds) == ("B36/S23", "T8,6", (2, 1, 3, 3))
    assert torus.comments == ("one", "two")
    assert torus.replace(edges="none").size is None
    with pytest.raises(vivace.Error, match=r"^edges: .* width and height with size="):
        GLIDER.replace(edges="wrap")


def test_equality_and_hashing():
    blinker = vivace.parse("blinker")
    assert len({blinker.advanced(n) for n in range(6)}) == 2
    assert blinker != blinker.replace(rule="B36/S23")
    assert blinker != blinker.replace(size=(3, 1))
    assert blinker != "blinker"


@pytest.mark.parametrize(
    "pattern",
    [
        vivace.Pattern(),
        vivace.Pattern([[], []]),
        vivace.Pattern([[], []]).replace(edges="wrap"),
        vivace.Pattern([[0, 0]]),
        vivace.Pattern(random_cells(33, 65)).replace(rule="B2-a/S12:K65*,33", generation=2**70),
        GLIDER.replace(rule="B03/S23:T9,0", comments=["żółw", "", " CXRLE Pos=1,1"]).advanced(),
        GLIDER.translated(-(10**40), 3),
        vivace.parse("gosper-gun").advanced(10**30),
    ],
    ids=repr,
)
def test_pickling_and_copying(pattern):
    protocols = range(pickle.HIGHEST_PROTOCOL + 1)
    twins = [pickle.loads(pickle.dumps(pattern, protocol)) for protocol in protocols]
    for twin in *twins, copy.copy(pattern), copy.deepcopy(pattern):
        assert twin == pattern
        assert (twin.generation, twin.comments) == (pattern.generation, pattern.comments)


def test_a_pickled_board_takes_a_bit_for_each_cell():
    assert len(pickle.dumps(vivace.soup(1024))) < 1024**2 / 8 + 300


# Only on Linux may a name be no text.
ODD_NAME = os.fsdecode(b"\xff.rle") if sys.platform == "linux" else "ÿ.rle"


@pytest.mark.parametrize("name", ["a.rle", Path("a.mc.gz"), b"a.pbm", ODD_NAME])
def test_saving_and_reading(name):
    board = vivace.soup(20, 9, seed=1, edges="wrap").advanced(3)
    board.save(name)
    assert vivace.read(name) == board
    assert vivace.read(name).generation == 3


def test_formats():
    GLIDER.save("glider.txt.gz", format="cells")
    assert gzip.decompress(Path("glider.txt.gz").read_bytes()).endswith(b".O.\n..O\nOOO\n")
    assert GLIDER.to_string().endswith("bo$2bo$3o!\n")
    assert vivace.parse(b"0,1\n1,1\n", format="csv").to_list() == [[0, 1], [1, 1]]


def test_notes_are_warnings_at_the_users_line():
    text = GLIDER.to_string() + "\nx = 3, y = 1\n3o!\n"
    with pytest.warns(vivace.FormatWarning, match="first of") as caught:
        assert vivace.parse(text) == GLIDER
        assert GLIDER.count(text) == 1
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert "pick=" in str(caught[0].message)
    assert vivace.parse(text, pick=2).population == 3
    with pytest.warns(vivace.FormatWarning, match="rule"):
        GLIDER.replace(rule="B36/S23").save("glider.csv")


def test_file_errors():
    with pytest.raises(FileNotFoundError):
        vivace.read("missing.rle")
    with pytest.raises(FileNotFoundError):
        GLIDER.save("missing/glider.rle")
    with pytest.raises(vivace.Error, match="render"):
        GLIDER.save("glider.png")
    with pytest.raises(vivace.Error, match="format"):
        GLIDER.save("glider.rle", format="apgcode")
    Path("bad.csv").write_text("0,1\n0,1\n1\n")
    with pytest.raises(vivace.Error, match=r"^bad\.csv:3"):
        vivace.read("bad.csv")
    with pytest.raises(vivace.Error, match=r"use vivace\.read"):
        vivace.parse("bad.csv")
    assert os.listdir() == ["bad.csv"]


@pytest.mark.parametrize(
    ("kind", "options"), [("png", {}), ("svg", {}), ("gif", {"frames": 3, "hold": 2})]
)
def test_a_file_object_gets_what_a_file_does(kind, options):
    GLIDER.render(f"named.{kind}", **options)
    with open(f"opened.{kind}", "wb") as file:
        GLIDER.render(file, **options)
    stream = io.BytesIO()
    GLIDER.render(stream, format="svg" if kind == "svg" else None, **options)
    expected = Path(f"named.{kind}").read_bytes()
    assert stream.getvalue() == Path(f"opened.{kind}").read_bytes() == expected
    with pytest.raises(TypeError, match="binary file object"):
        GLIDER.render(io.StringIO(), format=kind)


def test_pictures():
    png = GLIDER.to_png(scale=4, area=(0, 0, 5, 3), theme="light")
    assert struct.unpack(">II", png[16:24]) == (20, 12)
    GLIDER.render("glider.png", scale=4, area=(0, 0, 5, 3), theme="light")
    assert Path("glider.png").read_bytes() == png
    GLIDER.render(Path("glider.gif"), frames=4)
    assert Path("glider.gif").read_bytes().startswith(b"GIF89a")
    for shown in (
        GLIDER,
        vivace.Pattern(),
        vivace.Universe(GLIDER),
        GLIDER | GLIDER.translated(10**30, 0),
    ):
        assert shown._repr_png_().startswith(b"\x89PNG")
