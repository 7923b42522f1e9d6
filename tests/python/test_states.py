"""Patterns with more than two states."""

import pickle
from pathlib import Path

import pytest

import vivace

SPREAD = """@RULE Spread
@TABLE
n_states:5
neighborhood:oneDimensional
symmetries:none
var a={1,2,3,4}
0,a,0,a
"""


def spreading():
    return vivace.Pattern().replace(rule=SPREAD).with_cells([(0, 0)], state=4)


def far_apart():
    wires = vivace.Pattern().replace(rule="WireWorld")
    return wires.with_cells([(10**30, 1)], state=2).with_cells([(0, -5)], state=3)


def test_states_are_set_read_and_run():
    pattern = spreading().with_cells([(7, 1)], state=2).advanced(2)

    assert (pattern.rule, pattern.states, pattern.population) == ("Spread", 5, 6)
    assert [pattern.state(x, 0) for x in range(4)] == [4, 4, 4, 0]
    assert pattern.cells(state=2) == [(7, 1), (8, 1), (9, 1)]
    assert len(pattern.cells()) == 6
    assert pattern.with_cells([(0, 0)]).state(0, 0) == 1


def test_a_state_that_the_rule_lacks_is_refused():
    with pytest.raises(vivace.Error, match="from 0 to 4"):
        spreading().with_cells([(0, 0)], state=5)
    with pytest.raises(vivace.Error, match="cells in state 4"):
        spreading().replace(rule="WireWorld")


def test_pickles_hold_the_states_and_the_rule_file():
    stored = pickle.loads((Path(__file__).parent / "stored/states/1.pickle").read_bytes())
    patterns = [spreading().replace(size=(9, 3), edges="wrap"), far_apart()]

    assert stored == patterns
    assert pickle.loads(pickle.dumps(patterns)) == patterns
