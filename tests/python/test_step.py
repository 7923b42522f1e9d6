import array
import copy
from pathlib import Path

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from oracle import later, random_cells

import vivace

DTYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "longlong", ">i2", ">u8"]
DTYPES += ["f2", "f4", "f8", ">f4"]
LAYOUTS = {
    "rows": lambda a: a,
    "columns": lambda a: a.swapaxes(-1, -2),
    "reversed": lambda a: a[..., ::-1, ::-1],
    "window": lambda a: a[..., 2:-3, 1:-5],
    "gaps": lambda a: a[..., ::2, ::-3],
    "one row": lambda a: a[..., 4:5, :],
    "one column": lambda a: a[..., 4:5],
}


def test_the_classic_examples():
    board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
    rows = list(board)
    assert vivace.step(board) is None
    assert board == [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    assert all(a is b for a, b in zip(board, rows, strict=True))
    board = [[1, 1], [1, 0]]
    vivace.step(board)
    assert board == [[1, 1], [1, 1]]


@pytest.mark.parametrize("cell", [int, bool, float, np.int64, np.bool_, np.float32])
def test_lists_of_any_whole_cells(cell):
    start = random_cells(9, 70)
    board = [[cell(value) for value in row] for row in start]
    vivace.step(board, 3, edges="wrap")
    assert board == later(start, 3, wrap=True).tolist()
    assert type(board[0][0]) is type(np.array(cell(0)).item())


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [(37, 131), (5, 12, 17), (2, 3, 12, 17)])
def test_arrays_change_in_place_and_nowhere_else(dtype, layout, shape):
    whole = random_cells(*shape).astype(dtype)
    expected = whole.copy()
    LAYOUTS[layout](expected)[...] = later(LAYOUTS[layout](whole), 2)
    vivace.step(LAYOUTS[layout](whole), 2)
    assert np.array_equal(whole, expected)


def test_unaligned_cells_and_fields_of_records():
    records = np.zeros((20, 30), [("tag", "u1"), ("cell", "i4")])
    records["tag"] = 7
    records["cell"] = start = random_cells(20, 30)
    vivace.step(records["cell"])
    assert np.array_equal(records["cell"], later(start))
    assert (records["tag"] == 7).all()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [(37, 131), (600, 12, 17)])
@pytest.mark.parametrize("generations", [1, 2])
def test_any_byte_but_zero_is_true(layout, shape, generations):
    """Pillow's 1-bit images have 255."""
    start = random_cells(*shape)
    noise = np.random.default_rng(1).integers(1, 256, shape, np.uint8)
    board = LAYOUTS[layout]((start * noise).view(bool))
    start = LAYOUTS[layout](start)
    if board.ndim == 2:
        assert np.array_equal(vivace.Pattern(board).to_numpy(), start)
    vivace.step(board, generations)
    assert np.array_equal(board.view(np.uint8), later(start, generations))


def test_other_buffers():
    cells = array.array("i", [0, 0, 0, 1, 1, 1, 0, 0, 0])
    vivace.step(memoryview(cells).cast("B").cast("i", (3, 3)))
    assert cells.tolist() == [0, 1, 0] * 3


class Tensor:
    """It has DLPack and nothing else."""

    def __init__(self, cells, device=1):
        self.__dlpack__ = cells.__dlpack__
        self.__dlpack_device__ = lambda: (device, 0)


@pytest.mark.parametrize("dtype", ["?", "i8", "f2", "f4"])
def test_tensors_change_in_place(dtype):
    start = random_cells(3, 2, 9, 11).astype(dtype)
    cells, out = start.copy(), np.full((2, 3, 11, 9), 7, dtype).transpose(1, 0, 3, 2)
    frames = vivace.trajectory(Tensor(cells), 1)
    assert frames.dtype == dtype
    assert np.array_equal(frames, np.stack([start, later(start)], 2))
    vivace.step(Tensor(read_only(start)), out=Tensor(out))
    vivace.step(Tensor(cells), rule=["Life"] * 6)
    assert np.array_equal(cells, later(start))
    assert np.array_equal(out, cells)
    assert vivace.Pattern(Tensor(cells[0, 0])) == vivace.Pattern(cells[0, 0])
    for tensor, words in (Tensor(start), "read-only"), (Tensor(cells, device=2), "not on the CPU"):
        with pytest.raises(vivace.Error, match=words):
            vivace.step(tensor)


def test_rule_edges_and_threads():
    start = random_cells(300, 200)
    board = start.copy()
    vivace.step(board, generations=np.int64(20), rule="HighLife", edges="wrap", threads=2)
    assert np.array_equal(board, later(start, 20, wrap=True, born=(3, 6)))


def test_counts_of_any_size():
    board = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]
    vivace.step(board, 10**30 + 1)
    assert board == [[0, 1, 0]] * 3


@pytest.mark.parametrize("shape", [(16, 20), (1, 16, 20), (700, 8, 9), (2, 130, 200)])
@pytest.mark.parametrize("wrap", [False, True])
def test_population_series(shape, wrap):
    boards = random_cells(*shape)
    states = [boards.copy()]
    for _ in range(12):
        states.append(later(states[-1], wrap=wrap))
    series = vivace.step(boards, 12, edges="wrap" if wrap else "dead", populations=True)
    assert series.dtype == np.int64
    assert np.array_equal(series, np.stack([state.sum((-1, -2)) for state in states], -1))
    assert np.array_equal(boards, states[-1])


def test_a_stack_whose_boards_are_interleaved():
    boards = np.moveaxis(random_cells(10, 11, 70), -1, 0)[::-1]
    expected = later(boards, 5)
    vivace.step(boards, 5)
    assert np.array_equal(boards, expected)


def test_a_stack_of_lists():
    start = random_cells(2, 3, 5, 6)
    boards = start.tolist()
    series = vivace.step(boards, populations=True)
    assert boards == later(start).tolist()
    assert series[..., 1].tolist() == later(start).sum((2, 3)).tolist()


@pytest.mark.parametrize(
    "board",
    [[], [[]], [[], []], *(np.zeros(s, int) for s in [(0, 3), (3, 0), (0, 4, 4), (2, 0, 4)])],
)
def test_empty_boards(board):
    shape = np.shape(board)
    vivace.step(board)
    assert np.array_equal(vivace.step(board, 2, populations=True), np.zeros((*shape[:-2], 3)))
    assert np.shape(board) == shape
    with pytest.raises(vivace.Error, match="edges"):
        vivace.step(board, edges="round")


def ending_in(value, dtype, shape=(40, 90)):
    cells = random_cells(*shape).astype(dtype)
    cells.flat[-1] = value
    return cells


def read_only(cells):
    cells.flags.writeable = False
    return cells


@pytest.mark.parametrize(
    ("board", "error", "words"),
    [
        (read_only(random_cells(4, 4)), vivace.Error, "read-only"),
        (read_only(random_cells(4, 4).astype(">i4")), vivace.Error, "read-only"),
        (np.ones((4, 4), complex), TypeError, "complex"),
        (ending_in(0.5, "f4"), vivace.Error, r"board\[39\]\[89\] holds 0.5,"),
        *(
            (ending_in(bad, "f8"), vivace.Error, f"holds {bad}")
            for bad in (2, -1, 257, np.nan, np.inf)
        ),
        (np.ones((4, 4), object), TypeError, "object"),
        (np.ones((4, 4), "m8[s]"), TypeError, "timedelta"),
        (np.ones(4, int), vivace.Error, r"shape is \(4,\)"),
        (np.ma.masked_equal(random_cells(4, 4), 0), vivace.Error, "masked"),
        (ending_in(2, "u1"), vivace.Error, r"\[39\]\[89\]\) holds 2,"),
        (ending_in(-1, "i1"), vivace.Error, "holds -1,"),
        (ending_in(256, "i2"), vivace.Error, "holds 256,"),
        (ending_in(256, ">i2"), vivace.Error, "holds 256,"),
        (ending_in(2**63, "u8"), vivace.Error, f"holds {2**63},"),
        (ending_in(2, "u1", (600, 4, 4)), vivace.Error, "board 600 .*holds 2,"),
        ([[1, 1], [1, 2]], vivace.Error, r"board\[1\]\[1\] holds 2,"),
        ([[1, 1], [1, 2**64]], vivace.Error, r"board\[1\]\[1\] holds"),
        ([[1, 1], [1, 0.5]], vivace.Error, r"board\[1\]\[1\] holds 0.5"),
        ([[1, 1], [1, "1"]], TypeError, r"board\[1\]\[1\] is '1'"),
        ([[1, 1], [1]], vivace.Error, r"board\[1\] has 1 cells, but board\[0\] has 2"),
        ([[1, 1, 1]] * 3, vivace.Error, r"board\[1\] is the same list as board\[0\]"),
        ([[1, 1], (1, 0)], TypeError, r"board\[1\] is tuple"),
        (([1, 1], [1, 0]), TypeError, "not tuple"),
        ([np.ones(3, int)], TypeError, "numpy.stack"),
        ([1, 0, 1], TypeError, "list of rows"),
        ("glider", TypeError, "not str"),
        (vivace.Pattern(), TypeError, "advanced"),
    ],
)
def test_a_bad_board_is_refused_untouched(board, error, words):
    before = copy.deepcopy(board)
    with pytest.raises(error, match=words):
        vivace.step(board)
    np.testing.assert_equal(board, before)


@pytest.mark.parametrize(
    ("shape", "strides"), [((3, 3), (0, 1)), ((3, 3), (2, 1)), ((2, 3, 3), (0, 3, 1))]
)
@pytest.mark.parametrize("dtype", ["u1", "f4"])
def test_cells_that_share_memory_are_refused(shape, strides, dtype):
    memory = np.ones(9, dtype)
    with pytest.raises(vivace.Error, match="overlap"):
        vivace.step(as_strided(memory, shape, [stride * memory.itemsize for stride in strides]))
    assert memory.all()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"generations": -1}, vivace.Error, "backwards"),
        ({"generations": -1, "populations": True}, vivace.Error, "backwards"),
        ({"generations": 1e6}, TypeError, r"10\*\*6"),
        ({"generations": 10**30, "populations": True}, MemoryError, "do not fit"),
        ({"rule": "B9"}, vivace.Error, "B9"),
        ({"rule": "B03/S23"}, vivace.Error, "B0"),
        ({"rule": 3}, TypeError, "rule must be a str"),
        ({"edges": "warp"}, vivace.Error, "wrap"),
        ({"threads": -1}, vivace.Error, "threads"),
        ({"progress": True}, TypeError, "progress"),
    ],
)
def test_bad_options_are_refused(options, error, words):
    board = [[1, 1], [1, 0]]
    with pytest.raises(error, match=words):
        vivace.step(board, **options)
    assert board == [[1, 1], [1, 0]]


def brians_brain(cells):
    born = later(cells == 1, born=(2,), survives=()) & (cells == 0)
    return np.where(cells == 1, 2, born)


@pytest.mark.parametrize("dtype", ["u1", "i1", "i8", ">i2", "f4"])
@pytest.mark.parametrize("shape", [(20, 70), (2, 9, 110), (600, 9, 11)])
def test_integer_states(dtype, shape):
    start = (random_cells(*shape) + random_cells(*shape, seed=1)).astype(dtype)
    frames = [start, brians_brain(start), brians_brain(brians_brain(start))]
    assert np.array_equal(vivace.trajectory(start, 2, rule="/2/3"), np.stack(frames, -3))
    lists = start.tolist()
    vivace.step(lists, rule="/2/3")
    assert lists == frames[1].tolist()
    board = np.asfortranarray(start)
    series = vivace.step(board, 2, rule="/2/3", populations=True)
    assert np.array_equal(board, frames[2])
    assert np.array_equal(series[..., 2], (board != 0).sum((-1, -2)))


def test_states_must_suit_the_rule_and_the_array():
    with pytest.raises(vivace.Error, match="holds 3, but a cell must be from 0 to 2"):
        vivace.step([[0, 3]], rule="/2/3")
    with pytest.raises(vivace.Error, match=r"board 2 .* holds 2, but a cell must be 0 or 1"):
        vivace.step(np.full((2, 3, 3), 2), rule=["/2/3", "Life"])
    with pytest.raises(vivace.Error, match="holds -100"):
        vivace.step(np.full((3, 3), -100, np.int8), rule="/2/200", out=np.ones((3, 3), int))
    with pytest.raises(vivace.Error, match="bools hold only 2"):
        vivace.step(np.ones((3, 3), bool), rule="/2/3")
    assert vivace.trajectory(np.ones((1, 1), bool), 2, rule="/2/3").ravel().tolist() == [1, 2, 0]


def test_a_pattern_takes_and_gives_states():
    cells = [[0, 1, 2], [3, 0, 1]]
    for matrix in cells, np.array(cells, "i2"), np.array(cells, float):
        pattern = vivace.Pattern(matrix, rule="345/2/4")
        assert pattern.to_list() == pattern.to_numpy().tolist() == cells
        with pytest.raises(vivace.Error, match="must be from 0 to 2"):
            vivace.Pattern(matrix, rule="/2/3")


@pytest.mark.parametrize("width", [1, 4, 13, 32])
def test_a_tall_thin_board_through_a_file(width):
    start = random_cells(5000, width)
    vivace.Pattern(start).advanced(2).save("thin.pbm")
    raster = np.packbits(later(start, 2), axis=1).tobytes()
    assert Path("thin.pbm").read_bytes().endswith(f"{width} 5000\n".encode() + raster)
    assert np.array_equal(vivace.read("thin.pbm").to_numpy(), later(start, 2))


@pytest.mark.parametrize("shape", [(2**20, 1), (2, 2**20 + 1)])
def test_one_generation_of_a_few_long_lines(shape):
    board = random_cells(*shape)
    expected = later(board, wrap=True)
    vivace.step(board, edges="wrap")
    assert np.array_equal(board, expected)
