"""Rules with more states, through the commands."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

DRIFT = """@RULE Drift
@TABLE
n_states:3
neighborhood:oneDimensional
symmetries:none
var a={0,1,2}
var b={a}
var c={a}
a,b,c,b
"""


def test_a_soup_under_a_table_has_all_its_states_and_its_symmetry(vivace):
    options = ["soup", "40x30", "--seed", "s", "--symmetry", "D2", "--to", "json"]
    plain = vivace.json(*options)
    ants = vivace.json(*options, "--rule", "Langtons-Ant")

    assert {state for row in ants for state in row} == set(range(10))
    assert [[min(state, 1) for state in row] for row in ants] == plain
    assert ants == [row[::-1] for row in ants]
    assert vivace.json(*options, "--rule", "Star Wars") == plain


def test_a_checkpoint_carries_the_states_and_the_rule_file(vivace):
    Path("Drift.rule").write_text(DRIFT)
    Path("start.rle").write_text("x = 2, y = 1, rule = Drift\nBA!")
    vivace("run", "start.rle", "-n", 10, "--checkpoint", "saved", "-o", "out.rle")
    Path("Drift.rule").unlink()

    later = vivace.info("saved", "--until", 25)
    assert (later["rule"], later["states"], later["bounds"]["x"]) == ("Drift", 3, 25)
    assert "\nBA!" in vivace("run", "saved", "--to", "rle").stdout


@pytest.mark.skipif(not shutil.which("bgolly"), reason="needs bgolly")
@pytest.mark.parametrize(
    ("rule", "algorithm"),
    [
        ("JvN29", "JvN"),
        ("Nobili32", "JvN"),
        ("Hutton32", "JvN"),
        ("Langtons-Ant", "RuleLoader"),
        ("Tempesti", "RuleLoader"),
        ("R3,C5,M0,S4..9,B5..7,NC", "Larger than Life"),
    ],
)
def test_bgolly_agrees_on_a_soup(vivace, rule, algorithm):
    options = ["--rule", rule, "--density", 0.7, "--edges", "none"]
    vivace("soup", "200x200", "--seed", "s", *options, "-o", "soup.rle")
    golly = ["bgolly", "-s", "/usr/share/golly/Rules/", "-a", algorithm, "-m", "4"]
    subprocess.run([*golly, "-o", "golly.rle", "soup.rle"], check=True, capture_output=True)

    def body(*arguments):
        return re.sub("(?m)^#.*\n", "", vivace("run", *arguments).stdout)

    assert body("soup.rle", "-n", 4) == body("golly.rle", "-n", 0)
