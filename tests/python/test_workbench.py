import pickle

import pytest

import vivace

GLIDER = vivace.parse("glider")
BLOCK = vivace.parse("block")


def test_patterns_behave_as_sets():
    a, b = set(GLIDER.cells()), set(BLOCK.cells())
    assert set((GLIDER ^ BLOCK).cells()) == a ^ b
    assert GLIDER & BLOCK <= BLOCK
    assert GLIDER | BLOCK >= BLOCK
    assert not GLIDER <= BLOCK
    assert GLIDER.isdisjoint(BLOCK.translated(3, 0))
    assert not GLIDER.isdisjoint(BLOCK)
    row = vivace.union(GLIDER.translated(5 * i, 0) for i in range(40))
    assert row == GLIDER.tiled(40, 1, 5, 0)
    assert pickle.loads(pickle.dumps(row | BLOCK)) == row | BLOCK
    assert vivace.union([]) == vivace.Pattern()
    assert len({GLIDER.advanced(n).rotated(n // 3).canonical() for n in range(12)}) == 2
    with pytest.raises(TypeError, match="each item must be a Pattern"):
        vivace.union([GLIDER, "block"])


def test_find_counts_its_python_objects_against_the_memory():
    fleet = GLIDER.tiled(200, 200, 8, 8)
    with pytest.raises(vivace.MemoryLimitError, match="a list of 40,000 matches"):
        fleet.find(GLIDER, memory="16M")
    assert fleet.count(GLIDER, memory="16M") == 40_000


def test_find_and_replace():
    source = GLIDER.advanced(1).translated(20, 0) | BLOCK
    (match,) = source.find(GLIDER)
    assert (match.bounds, match.orientation, match.phase) == ((20, 1, 3, 3), "identity", 1)
    assert source.count("glider") == 1
    assert source.replaced(GLIDER, BLOCK) == BLOCK.tiled(2, 1, 20, 0)


def test_parent():
    assert GLIDER.parent(2).advanced(2) == GLIDER
    assert vivace.Pattern([[1]]).parent() is None
    with pytest.raises(vivace.MarginError, match="margin of 0"):
        vivace.parse("o!").parent(margin=0)

    target = vivace.soup(25, seed="b", edges="wrap").advanced(9)
    with pytest.raises(TimeoutError) as raised:
        target.parent(9, time_limit=0.1)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.nearest.advanced(9) ^ target).population == error.wrong_cells


def test_search():
    assert {found.identify().name for found in vivace.search(3, 1)} == {
        "block",
        "tub",
        "boat",
        "ship",
    }
    with pytest.raises(vivace.Error, match="symmetry"):
        vivace.search(4, 1, symmetry="D3")
    with pytest.raises(vivace.TimeLimitError):
        next(vivace.search(12, 19, time_limit=0.05))
    with pytest.raises(ZeroDivisionError):
        next(vivace.search(12, 19, progress=lambda done, total: 1 / 0))
