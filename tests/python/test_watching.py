"""`step(out=)`, a rule for each board, `trajectory` and `step_rows`."""

import itertools

import numpy as np
import pytest
from oracle import later, random_cells

import vivace

SHAPES = [(20, 70), (3, 9, 11), (600, 6, 7)]


@pytest.mark.parametrize("shape", SHAPES)
def test_out_gets_the_result_in_any_layout(shape):
    board = random_cells(*shape)
    board.flags.writeable = False
    for out in np.full(shape, 9), np.ones(shape, bool, order="F"), np.ones(shape, ">i2")[::-1]:
        assert vivace.step(board, 3, out=out) is None
        assert np.array_equal(out, later(board, 3))
    lists = np.full(shape, None).tolist()
    series = vivace.step(board.tolist(), out=lists, populations=True)
    assert lists == later(board).tolist()
    assert np.array_equal(series[..., 1], later(board).sum((-1, -2)))


def test_out_may_overlap_the_board():
    frames = random_cells(40, 8, 8)
    expected = later(frames[:-1])
    vivace.step(frames[:-1], out=frames[1:])
    assert np.array_equal(frames[1:], expected)


@pytest.mark.parametrize(
    ("out", "error", "words"),
    [
        (np.ones((3, 2), int), vivace.Error, r"shape of out is \(3, 2\)"),
        (np.ones((2, 3), complex), TypeError, "complex"),
        (np.broadcast_to(1, (2, 3)), vivace.Error, "read-only"),
        ([[1, 1, 1]] * 2, vivace.Error, r"out\[1\] is the same list"),
    ],
)
def test_a_bad_out_is_refused(out, error, words):
    with pytest.raises(error, match=words):
        vivace.step(random_cells(2, 3), out=out)
    assert np.all(np.array(out) == 1)


@pytest.mark.parametrize("count", [3, 600])
def test_a_rule_for_each_board(count):
    births = [(3,), (3, 6), (2, 8)] * (count // 3)
    rules = [f"B{''.join(map(str, born))}/S23" for born in births]
    boards = random_cells(count, 6, 9)
    expected = [later(board, 4, born=born) for board, born in zip(boards, births, strict=True)]
    assert np.array_equal(vivace.trajectory(boards, 4, rule=np.array(rules))[:, -1], expected)
    vivace.step(boards, 4, rule=rules)
    assert np.array_equal(boards, expected)


def test_bad_lists_of_rules():
    with pytest.raises(vivace.Error, match="1 rules for 2 boards"):
        vivace.step(random_cells(2, 3, 3), rule=["Life"])
    with pytest.raises(vivace.Error, match="B0"):
        vivace.step(random_cells(2, 3, 3), rule=["Life", "B0/S8"])
    with pytest.raises(TypeError, match="only a stack"):
        vivace.step(random_cells(3, 3), rule=["Life"])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("generations", "every"), [(0, 1), (5, 1), (7, 3), (2, 10**30)])
def test_a_trajectory_has_every_kth_generation(shape, generations, every):
    board = random_cells(*shape).astype(bool)
    frames = vivace.trajectory(board, generations, every=every, edges="wrap")
    expected = [later(board, n, wrap=True) for n in range(0, generations + 1, every)]
    assert frames.dtype == bool
    assert np.array_equal(frames, np.stack(expected, -3))
    assert np.array_equal(board, expected[0])


@pytest.mark.parametrize("side", [30, 32])
def test_a_long_trajectory_of_a_stack(side):
    boards = random_cells(200, side, side)
    frames = vivace.trajectory(boards, 80)
    assert np.array_equal(frames[:, 0], boards)
    assert np.array_equal(frames[::33, 1:], later(frames[::33, :-1]))


def test_trajectories_at_the_limits():
    blinker = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    frames = vivace.trajectory(blinker, 2 * 10**30 + 2, every=10**30 + 1)
    assert frames.tolist() == [blinker, [[0, 1, 0]] * 3, blinker]
    assert vivace.trajectory([], 2).shape == (3, 0, 0)
    assert vivace.trajectory(np.zeros((0, 4, 5), int), 2).shape == (0, 3, 4, 5)
    with pytest.raises(vivace.MemoryLimitError, match="fewer generations"):
        vivace.trajectory(blinker, 10**30)
    with pytest.raises(vivace.Error, match="at least 1"):
        vivace.trajectory(blinker, 3, every=0)


@pytest.mark.parametrize("generations", [0, 1, 4, 40])
def test_rows_come_out_as_they_went_in(generations):
    board = random_cells(30, 70)
    rows = vivace.step_rows(iter(board.tolist()), generations)
    assert list(rows) == later(board, generations).tolist()
    arrays = list(vivace.step_rows(board.astype(">i4"), generations, edges="wrap"))
    assert arrays[0].dtype == ">i4"
    assert np.array_equal(arrays, later(board, generations, wrap=True))


def test_a_board_with_no_end_is_read_only_as_far_as_needed():
    taken = itertools.count()
    rows = vivace.step_rows((False, True, False) for _ in taken)
    assert list(itertools.islice(rows, 2)) == [[False] * 3, [True] * 3]
    assert next(taken) == 3


def test_odd_and_bad_rows():
    assert list(vivace.step_rows([])) == []
    assert list(vivace.step_rows([[], []])) == [[], []]
    with pytest.raises(vivace.Error, match="give a list"):
        vivace.step_rows(iter([[1]]), edges="wrap")
    with pytest.raises(vivace.Error, match=r"board\[1\]\) has 1 cells"):
        list(vivace.step_rows([[1, 1], [1]]))
    with pytest.raises(vivace.Error, match=r"board\[1\]\[0\]\)? holds 2"):
        list(vivace.step_rows(np.array([[1], [2]])))
