"""`vivace objects`."""

import json
from collections import Counter


def test_the_ash_of_the_r_pentomino(vivace):
    ash = vivace("run", "r-pentomino", "-n", 1103).stdout
    found = [
        json.loads(line) for line in vivace("objects", "--json", input=ash).stdout.splitlines()
    ]
    names = Counter(one["name"] for one in found)
    # As the Life Lexicon lists them.
    assert names == Counter(block=8, glider=6, beehive=4, blinker=4, boat=1, loaf=1, ship=1)


def test_every_key_is_always_there(vivace):
    lines = vivace("objects", "--json", "bo$2bo$3o20$b2o$2o$bo!").stdout.splitlines()
    glider, pentomino = map(json.loads, lines)
    assert glider == {
        "apgcode": "xq4_153",
        "name": "glider",
        "kind": "spaceship",
        "period": 4,
        "dx": 1,
        "dy": 1,
        "bounds": {"x": 0, "y": 0, "width": 3, "height": 3},
        "population": 5,
    }
    assert pentomino == dict.fromkeys(glider) | {
        "kind": "unknown",
        "bounds": {"x": 0, "y": 22, "width": 3, "height": 3},
        "population": 5,
    }


def test_a_line_for_people(vivace):
    assert vivace("objects", "2o8b3o$2o20$3o$o!").stdout.splitlines() == [
        "2 x 2 at (0, 0): block, xs4_33",
        "3 x 1 at (10, 0): blinker, period 2, xp2_7",
        "3 x 2 at (0, 21): unknown, population 4",
    ]


def test_too_many_cells_are_refused_at_once(vivace):
    done = vivace("objects", "gosper-gun", "--memory", "1K", status=1)
    assert "--memory" in done.stderr
