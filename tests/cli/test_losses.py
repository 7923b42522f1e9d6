"""Saving over a source loses nothing, and no pattern runs under another rule than it names."""

import csv
import gzip
import json
from pathlib import Path

import pytest
from boards import UNDER_WINE, only_on_linux, only_on_posix

MORE_CASES = Path(__file__).parents[1] / "format/more-cases"
MARKED = "x = 5, y = 1, rule = LifeHistory\nACA.D!\n"
TWO_BOARDS = "[[0,1,0],[0,1,0],[0,1,0]]\n[[1,1,0],[1,0,0],[0,0,0]]\n"


def more_cases():
    with (MORE_CASES / "expected.tsv").open() as table:
        return [pytest.param(row, id=row["file"]) for row in csv.DictReader(table, delimiter="\t")]


@pytest.mark.parametrize("case", more_cases())
def test_a_case_runs_under_its_own_rule(vivace, case):
    words = (MORE_CASES / case["file"], *case["args"].split(), "-n", case["generations"])
    if case["outcome"] == "refused":
        assert case["file"] in vivace.error("info", *words)
    else:
        assert vivace.info(*words)["population"] == int(case["population"])


@pytest.mark.parametrize(
    ("name", "text", "lost"),
    [
        ("a.json", TWO_BOARDS, "other patterns"),
        ("a.rle", "x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n", "other patterns"),
        ("a.pbm", "P1 1 1 1\nP1 2 1 11\n", "other patterns"),
        ("a.rle", "x = 3, y = 1\n3o!\nFound in 1970.\n", "'Found in 1970.' on line 3"),
        ("a.txt", "Look:\n```\n3o!\n```\n", "'Look:'"),
        ("a.rle", "x = 1, y = 1\no!\n@RULE Spare\n@TABLE\n", "Spare"),
        ("a.lif", "#Life 1.05\n#D a blinker\n#P 0 0\n***\n", "comments"),
        ("a.json", '{"board": [[1,1,1]], "by": "me"}', "board"),
        ("a.json", "[[1,1,1], # top\n [0,0,0]]", "top"),
        ("a.csv", "x,y\n5,5\n6,5\n7,5\n", "coordinates"),
        ("a.json", "[[5,5],[6,5],[7,5]]", "coordinates"),
        ("a.rle", "x = 3, y = 1\noxo!\n", "'x' marks"),
        ("a.cells", "O.X\n.O.\n", "its marks"),
        ("a.csv", "a,b,c\n1,1,1\n", "'a,b,c'"),
        ("a.csv", "x = 3, y = 1, rule = B36/S23\n3o!", "B36/S23"),
        ("a.cells", "#CXRLE Gen=9\nx = 3, y = 1\n3o!", "generation"),
    ],
)
def test_saving_over_a_source_says_what_would_be_lost(vivace, name, text, lost):
    Path(name).write_text(text)
    done = vivace("run", name, "-o", name, status=1)
    assert "would lose" in done.stderr
    assert lost in done.stderr.splitlines()[-1]
    assert Path(name).read_text() == text
    vivace("run", name, "-o", "other.rle")


@pytest.mark.parametrize("text", ["{}\nx = 3, y = 1\n3o!\n", "x = 3, y = 1\n{}\n3o!\n"])
@pytest.mark.parametrize("line", ["#R -22 -57", "#P 10 10"])
def test_old_programs_lines_are_kept(vivace, line, text):
    Path("a.rle").write_text(text.format(line) + "CB 1,1,1,1\n")
    vivace("run", "a.rle", "-o", "a.rle")
    assert f"#C {line}\n#C CB 1,1,1,1\n" in Path("a.rle").read_text()


@pytest.mark.parametrize(("what", "new"), [("w.rle", "beehive"), ("block", "w.rle")])
def test_find_keeps_its_other_patterns(vivace, what, new):
    Path("w.rle").write_text("2o$2o!")
    assert "would lose" in vivace.error("find", what, "block", "--replace", new, "-o", "w.rle")
    assert Path("w.rle").read_text() == "2o$2o!"


def test_info_describes_every_pattern(vivace):
    lines = vivace("info", "--pick", "all", "--json", input="[[1,1]]\n[[1,0]]\n").stdout
    assert [json.loads(line)["population"] for line in lines.splitlines()] == [2, 1]
    assert "--json" in vivace.error("info", "glider", "--pick", "all", "--every", 1, status=2)


def test_refusals_name_the_rule_that_flattens_marks(vivace):
    Path("m.rle").write_text(MARKED)
    assert "--rule to B3/S23" in vivace.error("run", "m.rle", "-n", 0, "--to", "cells")
    job = ("run", "m.rle", "--checkpoint", "saved")
    vivace(*job, "--rule", "B3/S23")
    assert "--rule to B3/S23," in vivace.error(*job)


def test_a_source_is_known_by_any_name(vivace):
    source = Path("a.json.gz")
    source.write_bytes(content := gzip.compress(TWO_BOARDS.encode()))
    Path("soft.json").symlink_to(source)
    Path("hard.json").hardlink_to(source)
    for target in ("soft.json", "hard.json", source.absolute()):
        for words in (
            ["run"],
            ["run", "--every", 1],
            ["parent"],
            ["find", "o!", "--replace", "o!"],
        ):
            assert "would lose" in vivace(*words, source, "-o", target, status=1).stderr
    if not UNDER_WINE:  # Where a file that Linux has opened has no name.
        with source.open() as stdin:
            assert "would lose" in vivace("run", "-o", source, stdin=stdin, status=1).stderr
    assert source.read_bytes() == content


@pytest.mark.parametrize("extension", ["json", "csv", "npy", "pbm", "rle", "mc", "cells", "lif"])
def test_pick_all_runs_every_pattern_in_place(vivace, extension):
    name = f"boards.{extension}"
    vivace("run", TWO_BOARDS, "--pick", "all", "-n", 0, "-o", name)
    vivace("run", name, "--pick", "all", "-o", name)
    assert vivace("run", name, "--pick", "all", "-n", 0, "--to", "json").stdout.split() == [
        "[[0,0,0],[1,1,1],[0,0,0]]",
        "[[1,1,0],[1,1,0],[0,0,0]]",
    ]


def test_pick_all_is_refused_where_one_pattern_is_needed(vivace):
    assert "--pick" in vivace.error("parent", TWO_BOARDS, "--pick", "all", status=2)
    assert "--pick" in vivace.error("run", "o!", "--pick", "all", "--checkpoint", "c", status=2)
    assert vivace("identify", TWO_BOARDS, "--pick", "all").stdout.count("\n") == 2


def test_marks_are_kept_but_questions_are_about_the_live_cells(vivace):
    source = Path("marked.rle")
    source.write_text(MARKED)
    vivace("run", source, "-n", 0, "-o", source)
    assert source.read_text() == MARKED
    assert vivace.json("identify", "--json", source)["name"] == "blinker"
    assert "blinker" in vivace("objects", source).stdout
    assert vivace("find", "blinker", source, "--count").stdout == "1\n"
    assert "rule = B3/S23" in vivace("parent", source).stdout
    assert "marks of LifeHistory" in vivace.error("parent", source, "-o", source)
    assert "7 states" in vivace.error("parent", source, "--keep-states")
    vivace("run", source, "-n", 0, "--rule", "Life", "-o", source)
    assert source.read_text() == "x = 3, y = 1, rule = B3/S23\n3o!\n"


def test_a_near_miss_goes_beside_the_source(vivace):
    soup = vivace("soup", "64x64", "--seed", "a").stdout
    vivace("run", "-n", 3, "-o", "m.pbm", input=soup)  # So it cannot be proved to have no parent.
    before = Path("m.pbm").read_bytes()
    done = vivace("parent", "m.pbm", "-n", 3, "--time-limit", 1, "-o", "m.pbm", status=4)
    assert Path("m.pbm").read_bytes() == before
    assert Path("m-2.pbm").exists() == ("m-2.pbm" in done.stderr)


@only_on_linux
def test_a_search_keeps_its_finds_when_stdout_fails(vivace):
    with Path("/dev/full").open("w") as full:
        vivace("search", "--size", "3x3", "--period", 2, "-o", "a.rle", stdout=full, status=1)
    assert vivace.info("a.rle")["population"] == 3


@pytest.mark.parametrize("name", ["x.svg", "x.npz", "x.JPG", "x.mp4", "x.mcl.gz"])
def test_the_extension_of_another_format_is_refused(vivace, name):
    assert ".rle" in vivace.error("run", "glider", "-o", name, status=2)
    assert not Path(name).exists()


def test_a_replacement_keeps_its_rule(vivace):
    other = "x = 2, y = 2, rule = B36/S23\n2o$2o!"
    assert "B36/S23" in vivace.error("find", "block", "block", "--replace", other)


def test_a_series_too_large_for_one_array_is_refused(vivace):
    assert "too large" in vivace.error("run", "glider", "-n", "1e5", "--every", 1, "--to", "npy")


TABLE = "@RULE Foo\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n"


def test_a_checkpoint_is_not_resumed_under_an_edited_rule_file(vivace):
    job = ["run", "glider", "--rule", "./Foo.rule", "--checkpoint", "saved.mc", "-n"]
    Path("Foo.rule").write_text(TABLE)
    vivace(*job, 2)
    Path("Foo.rule").write_text(TABLE.replace("010001", "011001"))
    assert "its rule file was different" in vivace.error(*job, 4)
    Path("Foo.rule").write_text(TABLE + "# Only a comment is new.\n")
    assert "resuming from generation 2" in vivace(*job, 4).stderr


@only_on_posix
@pytest.mark.parametrize("suffix", ["", ":T9,9"])
def test_a_colon_in_a_rule_files_name_is_no_grid(vivace, suffix):
    Path("a:b.rule").write_text(TABLE)
    described = vivace.info("glider", "--rule", f"./a:b.rule{suffix}")
    assert (described["states"], described["grid"] is None) == (3, not suffix)


def test_a_rule_file_and_a_shrunken_bitmap_are_not_replaced(vivace):
    Path("Foo.rule").write_text(TABLE)
    assert "rule file" in vivace.error("run", "glider", "-o", "Foo.rule", "--to", "rle", status=2)
    vivace("soup", "64x64", "--seed", 1, "-o", "s.pbm")
    assert "the image itself" in vivace.error("run", "s.pbm", "--width", 8, "-o", "s.pbm")
    assert Path("Foo.rule").read_text() == TABLE
    assert Path("s.pbm").stat().st_size > 64 * 64 // 8


def test_a_random_checkpoint_as_a_source_tells_its_chances(vivace):
    vivace("run", "[[1,1],[1,0]]", "--noise", 0.5, "--seed", 7, "--checkpoint", "saved.pbm")
    assert "--noise 0.5 --seed 7" in vivace("info", "saved.pbm").stderr
