"""Options that bear on how a source is read, and the fixes that errors suggest."""

import json
from pathlib import Path

CASES = Path(__file__).parent.parent / "format/cases"


def test_a_picture_of_the_size_asked_for_stays_where_it_is(vivace):
    picture = CASES / "picture_own_size.txt"
    assert vivace.info(picture, "--size", "6x4", "-n", 1)["population"] == 2
    assert vivace.info(picture, "--size", "8x6", "-n", 1)["population"] == 3
    assert vivace.info(picture, "--edges", "wrap")["rule"] == "B3/S23:T6,4"
    assert "--size" in vivace.error("info", "-", "--edges", "wrap", input=".O\nOOO\n", status=2)


def test_a_pattern_too_large_for_its_grid_opens_as_the_error_says(vivace):
    source = "x = 9, y = 1, rule = B3/S23:T4,4\n9o!"
    error = vivace.error("info", source)
    assert "--size" in error
    assert "--edges" in error
    assert vivace.info(source, "--size", "9x9")["rule"] == "B3/S23:P9,9"
    assert vivace.info(source, "--edges", "none")["population"] == 9


def test_positions_open_as_the_error_says(vivace):
    source = "Two cells\n0 1\n1 2\n"
    assert "positions" in vivace.error("info", source)
    assert vivace.info(source, "--from", "positions")["population"] == 2


def test_a_board_goes_through_npy(vivace):
    vivace("run", "[[0,1,0],[0,1,0],[0,1,0]]", "-n", 1, "-o", "board.npy")
    assert vivace.json("run", "board.npy", "-n", 0, "--to", "json") == [[0] * 3, [1] * 3, [0] * 3]


def test_direction_overrides_are_escaped_in_json(vivace):
    name = "a\u202eb.rle"
    Path(name).write_text("o!")
    output = vivace("info", "--json", name).stdout
    assert output.isascii()
    assert json.loads(output)["source"] == name


TINY_RULE = """@RULE Tiny
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:permute
1,0,0,0,0,2
"""


def test_a_rule_file_travels_with_what_is_written(vivace):
    Path("rules").mkdir()
    Path("rules/Tiny.rule").write_text(TINY_RULE)
    for name in ("a.rle", "a.mc"):
        vivace("run", "[[1,0,2]]", "--rule", "Tiny", "--rules", "rules", "-o", name)
        assert vivace.json("run", name, "-n", 0, "--to", "json") == [[2, 0, 2]]
    assert "no folder" in vivace.error("info", "a.rle", "--rules", "missing", status=2)


def test_a_checkpoint_keeps_the_states_of_life_history(vivace):
    command = ("run", "x = 3, y = 1, rule = LifeHistory\n3A!", "--keep-states")
    vivace(*command, "--checkpoint", "ck", "-n", 1)
    assert ".B$3A$.B!" in vivace(*command, "--checkpoint", "ck", "-n", 2).stdout


def test_states_are_not_written_in_a_source_format_that_lacks_them(vivace):
    assert "rule = /2/3" in vivace("run", "!\nOO\n", "--rule", "/2/3").stdout


def test_every_name_that_identify_prints_is_read_back(vivace):
    for code in ("xs6_356", "xs4_252", "xs8_6996"):
        name = vivace.json("identify", "--json", code)["name"]
        assert vivace.json("identify", "--json", name)["apgcode"] == code
