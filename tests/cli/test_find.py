import json
from pathlib import Path


def test_the_gliders_of_the_r_pentomino(vivace):
    ash = vivace("run", "r-pentomino", "-n", 1103).stdout
    lines = vivace("find", "glider", "--json", input=ash).stdout.splitlines()
    assert len(lines) == 6
    assert json.loads(lines[0]).keys() == {"bounds", "orientation", "phase"}
    assert vivace("find", "block", "--count", input=ash).stdout == "8\n"

    vivace("find", "glider", "-", "--replace", "[[0]]", "-o", "still.rle", input=ash)
    assert vivace.info("still.rle")["population"] == 116 - 6 * 5


def test_a_match_in_words_and_none(vivace):
    Path("one.rle").write_text("x = 6, y = 3\no3b2o$o3b2o$o!")
    assert vivace("find", "blinker", "one.rle").stdout == "1 x 3 at (0, 0), rotate_90, phase 0\n"
    done = vivace("find", "glider", "one.rle")
    assert (done.stdout, done.stderr) == ("", "note: no match\n")


def test_bad_usage(vivace):
    assert "is missing" in vivace.error("find", status=2)
    assert "unexpected 'tub'" in vivace.error("find", "block", "glider", "tub", status=2)
    assert "add --replace" in vivace.error("find", "block", "glider", "-o", "x.rle", status=2)


def test_a_rule_file_beside_the_haystack_wins_over_a_built_in_name(vivace):
    Path("ash").mkdir()
    table = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n2,0,0,0,0,0\n"
    Path("ash/Coral.rule").write_text(f"@RULE Coral\n@TABLE\n{table}")
    Path("ash/one.rle").write_text("x = 2, y = 2\n2o$2o!")
    done = vivace("find", "block", "ash/one.rle", "--rule", "Coral", "--replace", "[[1]]")
    assert "@RULE Coral" in done.stdout
