"""`census`, with the options that docs/census.md describes."""

import pickle

import pytest

import vivace


def test_samples_and_lifespans_lead_back_to_their_soups():
    soups = {"density": 0.4, "symmetry": "D2_+2"}
    found = vivace.census(20, seed="p", first=3, size=(9, 7), samples=2, longest=20, **soups)
    assert sorted(soup for soup, _ in found.longest) == list(range(3, 23))
    makers = {}
    for number, settles_at in sorted(found.longest):
        identity = vivace.soup(9, 7, seed=f"p{number}", **soups).identify()
        assert identity.settles_at == settles_at
        for apgcode in identity.objects:
            makers.setdefault(apgcode, []).append(number)
    assert found.samples == {apgcode: numbers[:2] for apgcode, numbers in makers.items()}
    assert pickle.loads(pickle.dumps(found)) == found


def test_growth_and_haul(tmp_path):
    found = vivace.census(12, seed="bench", first=100, rule="HighLife", haul=tmp_path / "log.txt")
    assert (found.growth, found.samples["zz_REPLICATOR"]) == ({"zz_REPLICATOR": 1}, [103])
    assert found == vivace.census(12, seed="bench", first=100, rule="HighLife")
    lines = (tmp_path / "log.txt").read_text().splitlines()
    assert {"@RULE b36s23", "zz_REPLICATOR 1", "zz_REPLICATOR 103"} <= set(lines)


def test_a_soup_under_a_table_has_all_its_states():
    board = vivace.soup(30, seed="s", rule="WireWorld")
    assert {board.state(x, y) for x in range(30) for y in range(30)} == {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"symmetry": "D3"}, "D8_1"), ({"samples": 0}, "samples"), ({"size": 5000}, "1024x1024")],
)
def test_refusals(options, message):
    with pytest.raises(vivace.Error, match=message):
        vivace.census(1, **options)


def test_a_time_limit_gives_the_soups_so_far():
    found = vivace.census(seed="t", time_limit=0.05)
    assert found == vivace.census(found.soups, seed="t")
    with pytest.raises(TypeError, match="time_limit"):
        vivace.census()
    far = vivace.parse("glider") | vivace.parse("block").translated(10**15, 10**15)
    assert far.identify(10**18, time_limit=0.05).evidence.startswith("nothing is certain by")


def test_kinds_and_explosions():
    found = vivace.census(20, seed="t")
    glider = found.kinds["xq4_153"], found.periods["xq4_153"], found.speeds["xq4_153"]
    assert glider == ("spaceship", 4, "c/4 diagonal")
    assert not found.explosive
    assert vivace.census(2, rule="B2/S").explosive
