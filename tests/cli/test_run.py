"""`vivace run`: sources, options and output."""

import gzip
import json
from pathlib import Path

import pytest
from boards import UNDER_WINE, only_on_posix, random_matrix, stepped

EXAMPLE = Path(__file__).parents[2] / "examples/board.json"
BOARD = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]"
NEXT = [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]


def test_the_example_as_a_file_a_literal_and_stdin(vivace):
    assert vivace.json("run", EXAMPLE) == NEXT
    assert vivace.json("run", BOARD) == NEXT
    assert vivace.json("run", input=BOARD) == NEXT
    assert vivace.json("run", "-", input="[[1,1],[1,0]]") == [[1, 1], [1, 1]]
    assert vivace("run", EXAMPLE).stderr == ""


@pytest.mark.parametrize("engine", ["auto", "reference", "dense"])
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_options_reach_the_engine(vivace, engine, edges):
    board = random_matrix(67, 9)
    options = ["-n", 5, "--rule", "B36/S23", "--edges", edges, "--engine", engine, "--threads", 2]
    expected = stepped(board, 5, wrap=edges == "wrap", birth=(3, 6))
    assert vivace.json("run", json.dumps(board), *options) == expected


@pytest.mark.parametrize("board", ["[]", "[[0]]", "[[0,0,0]]", "[[0],[0]]"])
def test_the_smallest_boards_keep_their_shape(vivace, board):
    assert vivace.json("run", board) == json.loads(board)


def test_a_file_wins_over_a_built_in_name_but_a_folder_does_not(vivace):
    Path("glider").write_text("[[1,1],[1,1]]")
    Path("acorn").mkdir()
    assert vivace.info("glider")["population"] == 4
    assert vivace.info("acorn")["population"] == 7


def test_other_spellings_of_a_source(vivace):
    Path("-odd").write_text(BOARD)
    assert vivace.json("run", "--", "-odd") == NEXT
    assert vivace.info("Gosper_Gun")["population"] == 36
    assert vivace.info("xq4_153")["population"] == 5
    assert vivace.info("bo$2bo$3o!")["population"] == 5


def test_pick_takes_another_pattern(vivace):
    text = "x = 3, y = 1\n3o!\n\nx = 2, y = 2\n2o$2o!\n"
    first = vivace("info", "--json", input=text)
    assert json.loads(first.stdout)["population"] == 3
    assert first.stderr.startswith("note: ")
    assert vivace.info("--pick", 2, input=text)["population"] == 4


def test_from_overrides_sniffing(vivace):
    assert vivace.info("--from", "csv", input="1 1\n1 0\n")["format"] == "csv"
    vivace.error("info", "--from", "mc", input=BOARD)


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        (BOARD, ["-o", "out.rle", "--to", "csv"], "csv"),
        (BOARD, ["-o", "out.rle"], "rle"),
        (BOARD, ["-o", "out.mc.gz"], "mc"),
        (BOARD, ["-o", "out"], "json"),
        ("xq4_153", ["-o", "out"], "rle"),
        ("glider", ["-o", "out.csv"], "csv"),
    ],
)
def test_the_output_format(vivace, source, options, expected):
    assert vivace("run", source, *options).stdout == ""
    assert vivace.info(options[1])["format"] == expected


def test_gz_compresses(vivace):
    vivace("run", BOARD, "-o", "out.json.gz")
    assert json.loads(gzip.decompress(Path("out.json.gz").read_bytes())) == NEXT


def test_the_output_may_be_the_input(vivace):
    Path("board.json").write_text(BOARD)
    vivace("run", "board.json", "-o", "board.json")
    assert json.loads(Path("board.json").read_text()) == NEXT
    assert [file.name for file in Path().iterdir()] == ["board.json"]


@pytest.mark.parametrize("format_", ["pbm", "rle", "mc"])
def test_a_run_continues_through_a_pipe(vivace, format_):
    board = random_matrix(13, 7)
    options = ["--rule", "B36/S23", "--edges", "wrap", "-n", 2, "--to", format_]
    half = vivace("run", json.dumps(board), *options, text=False).stdout
    whole = vivace.json("run", "--until", 5, "--to", "json", input=half, text=False)
    assert whole == stepped(board, 5, wrap=True, birth=(3, 6))


def test_a_lost_rule_is_noted(vivace):
    done = vivace("run", BOARD, "--rule", "B36/S23")
    assert done.stderr.startswith("note: ")
    assert "B36/S23" in done.stderr


@pytest.mark.parametrize(
    ("source", "size", "x", "y"),
    [
        ("glider", "6x8", 1, 2),
        ("glider", "3x3", 0, 0),
        ("[[0,0,0],[0,0,1]]", "6x5", 3, 2),  # The board is centred, not its one live cell,
        ("[[0,0,0,0,1]]", "3x3", 1, 1),  # unless it does not fit.
        ("glider", "1e6x1e6", 499_998, 499_998),
    ],
)
def test_size_centres_rounding_up_and_left(vivace, source, size, x, y):
    bounds = vivace.info(source, "--size", size)["bounds"]
    assert (bounds["x"], bounds["y"]) == (x, y)


@pytest.mark.parametrize(
    ("source", "options", "rule"),
    [
        (BOARD, ["--rule", "b36s23"], "B36/S23:P3,4"),
        (BOARD, ["--edges", "wrap"], "B3/S23:T3,4"),
        (BOARD, ["--edges", "none"], "B3/S23"),
        (BOARD, ["--rule", "B3/S23:K30*,20"], "B3/S23:K30*,20"),
        ("x = 1, y = 1, rule = B3/S23:T5,5\no!", ["--size", "7x9"], "B3/S23:P7,9"),
        ("x = 1, y = 1, rule = B3/S23:T5,0\no!", ["--edges", "dead"], "B3/S23:P5,0"),
        ("glider", ["--size", "7x9", "--edges", "wrap"], "B3/S23:T7,9"),
    ],
)
def test_rule_and_grid(vivace, source, options, rule):
    assert vivace.info(source, *options)["rule"] == rule


def test_a_result_too_wide_for_its_format_is_saved_as_macrocell(vivace):
    Path("out.rle").write_text("old")
    Path("out.mc").write_text("another")
    message = vivace.error("run", "gosper-gun", "-n", "3e12", "-o", "out.rle")
    assert message.startswith("out.rle: ")
    assert message.endswith("saved in out-2.mc")
    assert (Path("out.rle").read_text(), Path("out.mc").read_text()) == ("old", "another")
    assert vivace.info("out-2.mc")["population"] == 36 + 5 * 10**11  # A glider every 30.


def test_rle_that_the_shell_may_have_mangled_gets_a_note(vivace):
    assert "single quotes" in vivace("run", "boboo!").stderr
    assert vivace("run", "bo$2bo$3o!").stderr == ""


def test_an_extension_that_misleads_is_refused_or_noted(vivace):
    assert "render" in vivace.error("run", "glider", "-o", "A.PNG", status=2)
    assert "holds rle" in vivace("run", "glider", "-o", "out.dat").stderr
    assert vivace("run", "glider", "-o", "out.txt").stderr == ""


def test_a_matrix_refuses_b0(vivace):
    assert "B0" in vivace.error("info", "[[0,1],[1,1]]", "--rule", "B0/S8")


@only_on_posix
def test_a_result_too_large_for_a_named_descriptor_gets_its_own_error(vivace):
    with Path("out").open("w") as out:
        message = vivace.error("run", "gosper-gun", "-n", "1e12", "-o", "/dev/fd/1", stdout=out)
    assert "too large for rle" in message


def test_names_are_looked_up_in_vivace_path_after_files_and_built_ins(vivace, monkeypatch):
    Path("mine/deep").mkdir(parents=True)
    for name in ("mine/deep/Three_Cells.rle", "mine/glider.rle"):
        Path(name).write_text("3o!")
    monkeypatch.setenv("VIVACE_PATH", "absent;;mine" if UNDER_WINE else "absent::mine")
    for name in ("three-cells", "Three_Cells.rle", "deep/Three_Cells.rle"):
        assert vivace.info(name)["population"] == 3
    assert "mine/deep/Three_Cells.rle" in vivace("info", "three-cells").stderr.replace("\\", "/")
    assert vivace.info("glider")["population"] == 5
    Path("three-cells").write_text("4o!")
    assert vivace.info("three-cells")["population"] == 4
