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

    traits = ["min_rule", "max_rule", "mod", "volatility", "symmetry"]
    later_traits = dict.fromkeys(traits if release.stem == "0.1" else [])
    assert stored["identity"] == dataclasses.replace(glider.identify(), **later_traits)
    assert stored["census"] == vivace.census(3, seed="stored")


def test_the_results_that_release_0_2_added_open_whole():
    stored = pickle.loads((Path(__file__).parent / "stored/0.2.pickle").read_bytes())
    glider = vivace.parse("glider")
    pair = glider | vivace.parse("block").translated(-9, 2)

    assert stored["objects"] == pair.objects()
    assert stored["matches"] == pair.find(glider)
    assert stored["hunt"] == vivace.census(3, seed="stored", symmetry="D4_+1", samples=3, longest=2)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda file: file.parent.name)
def test_a_released_script(script):
    output = subprocess.check_output([sys.executable, script], text=True)
    assert output == script.with_suffix(".txt").read_text()
