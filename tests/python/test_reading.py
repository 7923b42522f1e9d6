"""Options that apply as a pattern is made, and NumPy's files against NumPy itself."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import vivace


def test_rule_and_edges_are_taken_where_a_pattern_is_made():
    torus = vivace.Pattern([[1, 1, 1, 0], [0, 0, 0, 0]], rule="B36/S23", edges="wrap")
    assert (torus.rule, torus.grid, torus.population) == ("B36/S23", "T4,2", 3)
    assert vivace.parse("OOO.\n....", rule="B36/S23", edges="wrap") == torus
    assert vivace.Pattern(rule="B2/S").rule == "B2/S"
    assert vivace.parse("[[1]]", edges="none") == vivace.parse("o!")
    with pytest.raises(vivace.Error, match="no edges yet"):
        vivace.parse("glider", edges="wrap")


@pytest.mark.parametrize("dtype", ["?", "u1", ">i2", "<i8", "<f2", ">f4", "<f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy_files_agree_with_numpy(tmp_path, dtype, order):
    stack = np.random.default_rng(1).integers(0, 2, (3, 5, 70)).astype(dtype, order=order)
    np.save(tmp_path / "stack.npy", stack)
    vivace.read(tmp_path / "stack.npy", pick=2).save(tmp_path / "board.npy")
    assert np.array_equal(np.load(tmp_path / "board.npy"), stack[1])


def test_saving_loses_nothing():
    Path("two.json").write_text("[[1,1,1]]\n[[0,1,0]]\n")
    later = vivace.read("two.json", pick=1).advanced(1)
    with pytest.raises(vivace.Error, match="would lose its other patterns"):
        later.save("two.json")
    with pytest.raises(vivace.Error, match="not saved as"):
        later.save("x.npz")
    with pytest.raises(vivace.Error, match="binary"):
        later.to_string("npy")


def test_marks_are_kept_but_questions_are_about_the_live_cells():
    text = "x = 5, y = 1, rule = LifeHistory\nACA.D!\n"
    marked = pickle.loads(pickle.dumps(vivace.parse(text)))
    assert marked.to_string() == text
    assert marked.identify().name == "blinker"
    assert marked.replace(rule="Life") == vivace.parse(text, keep_states=False)
    assert vivace.parse(text, keep_states=False) == vivace.parse("3o!")
    with pytest.raises(vivace.Error, match="7 states"):
        vivace.parse(text, keep_states=True).parent()


def test_an_image_is_read_with_its_options():
    ramp = b"P3 4 2 255 " + b"0 0 0  90 90 90  200 200 200  255 255 255 " * 2
    assert vivace.parse(ramp).to_list() == [[1, 1, 0, 0]] * 2
    assert vivace.parse(ramp, threshold=50).to_list() == [[1, 0, 0, 0]] * 2
    assert vivace.parse(ramp, width=2, invert=True).to_list() == [[0, 1]]
    assert vivace.parse(b"P2 8 8 2 " + b"1 " * 64, dither=True).population == 32
    with pytest.raises(vivace.Error, match="threshold: nan is no level"):
        vivace.parse(ramp, threshold=float("nan"))


def test_an_image_is_not_drawn_over():
    vivace.Pattern([[1, 0], [0, 0]]).render("a.png", scale=1)
    Path("b.pgm").write_text("P2 1 1 9 5")
    board = vivace.read("a.png", invert=True)
    assert board.to_list() == [[1, 0], [0, 0]]
    with pytest.raises(vivace.Error, match="would lose"):
        board.render("a.png")
    with pytest.raises(vivace.Error, match="would lose"):
        vivace.read("b.pgm").save("b.pgm", format="rle")
