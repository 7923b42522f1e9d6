import pickle

import numpy as np
import pytest
from oracle import later, random_cells

import vivace


@pytest.mark.parametrize("engine", ["reference", "dense", "sparse", "hash"])
def test_every_engine_can_be_chosen(engine):
    cells = np.pad(random_cells(20, 20), 12)
    start = vivace.Pattern(cells).replace(edges="none" if engine in ("sparse", "hash") else "dead")
    universe = vivace.Universe(start, engine=engine, threads=1, memory="256M")
    universe.advance()
    snapshot = universe.snapshot()
    universe.advance(9)
    expected = later(cells, 10)
    assert (universe.engine, universe.generation) == (engine, 10)
    assert (universe.population, universe.bounds) == (
        expected.sum(),
        vivace.Pattern(expected).bounds,
    )
    assert np.array_equal(universe.view((0, 0, 44, 40)), expected[:40] * 255)
    assert np.array_equal(snapshot.to_numpy((0, 0, 44, 44)), later(cells))
    twin = pickle.loads(pickle.dumps(universe))
    assert (twin.engine, twin.generation, twin.snapshot()) == (engine, 10, universe.snapshot())


def test_bad_options():
    glider = vivace.parse("glider")
    with pytest.raises(TypeError, match=r"vivace\.parse"):
        vivace.Universe("glider")
    with pytest.raises(vivace.Error, match=r"engine.*hash"):
        vivace.Universe(glider, engine="hashlife")
    with pytest.raises(vivace.Error, match="gpu"):
        vivace.Universe(glider, device=0)
    with pytest.raises(vivace.MemoryLimitError):
        vivace.soup(100_000, memory="1M")


def test_identify():
    glider = vivace.parse("glider").identify()
    assert (glider.kind, glider.period, glider.dx, glider.dy) == ("spaceship", 4, 1, 1)
    assert (glider.apgcode, glider.settles_at) == ("xq4_153", None)
    assert "c/4 diagonal" in str(glider)
    pentomino = vivace.parse("r-pentomino")
    settled = pentomino.identify()
    assert (settled.kind, settled.settles_at) == ("settles", 1103)
    assert (settled.objects["xs4_33"], settled.objects["xq4_153"]) == (8, 6)
    assert pickle.loads(pickle.dumps(settled)) == settled
    assert pentomino.identify(limit=100).kind == "unknown"


def test_soups():
    assert vivace.soup(16, seed=7) == vivace.soup(16, 16, seed="7")
    assert vivace.soup(16) != vivace.soup(16)
    assert vivace.soup(300, 200, seed="a", density=0.1).population == pytest.approx(6000, abs=400)
    mirrored = vivace.soup(9, 4, seed="a", symmetry="D2", rule="B36/S23")
    assert (mirrored.flipped_x(), mirrored.size, mirrored.rule) == (mirrored, (9, 4), "B36/S23")


def test_a_census_counts_what_its_soups_settle_into():
    result = vivace.census(3, seed="test", first=5, threads=2)
    expected = {}
    for number in 5, 6, 7:
        ash = vivace.soup(16, seed=f"test{number}", edges="none").identify().objects
        for apgcode, count in ash.items():
            expected[apgcode] = expected.get(apgcode, 0) + count
    assert (result.soups, result.unsettled, result.objects) == (3, 0, expected)
    assert result.first_soups.keys() == expected.keys()


def test_an_envelope_is_the_union_of_the_generations():
    acorn = vivace.parse("acorn")
    expected = acorn
    for generation in range(1, 201):
        expected |= acorn.advanced(generation)
    assert acorn.envelope(200) == expected
    assert acorn.envelope(0) == acorn
    with pytest.raises(vivace.Error, match="backwards"):
        acorn.envelope(-1)
