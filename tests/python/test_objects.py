"""`Pattern.objects`, and the traits that `identify` gives."""

import pickle

import pytest

import vivace


def test_objects_have_their_place_and_cells():
    glider = vivace.parse("glider").translated(10**30, 0)
    pentomino = vivace.parse("r-pentomino").translated(10**30, 50)
    ship, rest = (glider | pentomino).objects()
    assert (ship.name, ship.kind, ship.apgcode) == ("glider", "spaceship", "xq4_153")
    assert (ship.period, ship.dx, ship.dy, ship.bounds) == (4, 1, 1, (10**30, 0, 3, 3))
    assert (rest.kind, rest.apgcode, rest.period) == ("unknown", None, None)
    assert (ship.pattern, rest.pattern) == (glider, pentomino)
    assert "heading southeast" in str(ship)
    assert pickle.loads(pickle.dumps(ship)) == ship


def test_objects_heed_their_limits():
    pulsar = vivace.parse("pulsar")
    assert [one.kind for one in pulsar.objects(limit=2)] == ["unknown"]
    with pytest.raises(MemoryError):
        pulsar.objects(memory=1000)


def test_traits():
    blinker = vivace.parse("blinker").identify()
    assert (blinker.min_rule, blinker.max_rule) == ("B3i/S2i", "B2-a345678/S01c2345678")
    assert (blinker.mod, blinker.volatility, blinker.symmetry) == (1, 0.8, "D4_+1")
    assert vivace.parse("diehard").identify().min_rule is None
