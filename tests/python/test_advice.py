"""Advice names only the keywords of the function that was called, and following it works."""

import json
from pathlib import Path

import pytest

import vivace

ON_READING = json.loads((Path(__file__).parents[1] / "support/advice.json").read_text())


@pytest.mark.parametrize("case", ON_READING, ids=lambda case: f"{case['option']}={case['value']}")
def test_advice_on_reading_works(case):
    Path("kept").mkdir()
    Path("kept/Zqzqzqzq.rule").write_text(
        "@RULE Zqzqzqzq\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n1000000000\n"
    )
    with pytest.raises(vivace.Error, match=rf"; .*\b{case['option']}="):
        vivace.parse(case["text"])
    value = (9, 9) if case["option"] == "size" else case["value"]
    assert vivace.parse(case["text"], **{case["option"]: value}).population > 0


def test_a_method_may_advise_its_constructors_keywords():
    glider = vivace.parse("glider", rule="R1,C3,M0,S1..2,B0..1,NM")
    with pytest.raises(vivace.Error, match=r"height with size=$"):
        glider.advanced(1)
    assert glider.replace(size=(9, 9)).advanced(1).generation == 1


def test_an_iterator_advises_the_keywords_of_its_maker():
    with pytest.raises(vivace.MemoryLimitError, match="raise memory="):
        next(vivace.search(12, 4, memory=1000))


def test_a_function_is_not_advised_a_keyword_that_it_lacks():
    for call in (lambda **k: vivace.census(1, **k), lambda **k: vivace.step([[1]], **k)):
        with pytest.raises(vivace.Error, match=r"; write a rule like B36/S23$"):
            call(rule="Zqzqzqzq")
    Path("s.go").write_text("package main")
    with pytest.raises(vivace.Error, match=r"Java or JavaScript$"):
        vivace.check("s.go")
