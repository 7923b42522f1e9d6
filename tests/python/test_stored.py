"""Each release's pickles must open, and its script print the same. Never rewrite one."""

import dataclasses
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import vivace

RELEASES = sorted((Path(__file__).parent / "stored").glob("*.pickle"))
SCRIPTS = sorted((Path(__file__).parents[1] / "released").glob("*/script.py"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda file: file.stem)
def test_stored_pickles_open_whole(release):
    stored = pickle.loads(release.read_bytes())
    glider = vivace.parse("glider")

    assert stored["board"] == vivace.soup(70, 9, seed="stored", edges="wrap", rule="B36/S23")
    assert stored["far"] == glider.translated(10**30, 10**30) | glider
    assert stored["noted"].comments == vivace.parse("#C a note\nbo$2bo$3o!").comments
    assert stored["noted"].generation == 8

    universe = stored["universe"]
    assert (universe.engine, universe.generation) == ("hash", 4)
    universe.advance(4)
    assert universe.snapshot() == glider.translated(2, 2)

    later_traits = dict.fromkeys(["min_rule", "max_rule", "mod", "volatility", "symmetry"])
    assert stored["identity"] == dataclasses.replace(glider.identify(), **later_traits)
    assert stored["census"] == vivace.census(3, seed="stored")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda file: file.parent.name)
def test_a_released_script(script):
    output = subprocess.check_output([sys.executable, script], text=True)
    assert output == script.with_suffix(".txt").read_text()
