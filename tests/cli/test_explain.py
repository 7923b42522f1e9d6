import json
import os
import pty

import pytest
from boards import only_on_posix, random_matrix, read_until, stepped

EXAMPLE = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]"


def test_the_exercises_example(vivace):
    assert vivace("explain", EXAMPLE).stdout.startswith(
        "board    neighbours    fate     two-bit    next\n"
        "0 1 0    1 1 2         . u .    0 1 0      0 0 0\n"
        "0 0 1    3 5 3         B . S    2 0 3      1 0 1\n"
        "1 1 1    1 3 2         u S S    1 3 3      0 1 1\n"
        "0 0 0    2 3 2         . B .    0 2 0      0 1 0\n\n"
        "u underpopulation  a live cell with fewer than two live neighbours dies\n"
        "S survives         a live cell with two or three live neighbours lives on\n"
        "o overpopulation   a live cell with more than three live neighbours dies\n"
        "B born             a dead cell with exactly three live neighbours comes alive\n"
    )


@pytest.mark.parametrize("size", [(9, 7), (1, 5), (2, 1)])
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_the_matrices_follow_the_rule_and_the_edges(vivace, size, edges):
    board, wrap = random_matrix(*size), edges == "wrap"
    lesson = vivace.json(
        "explain", json.dumps(board), "--json", "--edges", edges, "--rule", "B36/S23"
    )
    later = stepped(board, wrap=wrap, birth=(3, 6))
    having = [stepped(board, wrap=wrap, birth=(count,), survival=(count,)) for count in range(9)]
    for y, row in enumerate(board):
        for x, cell in enumerate(row):
            count = [marks[y][x] for marks in having].index(1)
            code = cell + 2 * later[y][x]
            dies = "underpopulation" if count < 2 else "overpopulation"
            fate = ["stays dead", dies, "born", "survives"][code]
            given = [lesson[key][y][x] for key in ("neighbours", "two_bit", "fates")]
            assert given == [count, code, fate]


@pytest.mark.parametrize("rule", ["B2-a/S12", "B2/S34H", "B13/S1V", "B3/S23:K9*,7", "B3/S23:C9,7"])
def test_it_agrees_with_run_under_any_two_state_rule_and_grid(vivace, rule):
    job = [json.dumps(random_matrix(9, 7)), "--rule", rule]
    lesson = vivace.json("explain", *job, "--json")
    assert lesson["next"] == vivace.json("run", *job, "--to", "json")
    assert max(map(max, lesson["neighbours"])) <= {"H": 6, "V": 4}.get(rule[-1], 8)


def test_on_the_plane_it_covers_the_cells_that_may_be_born(vivace):
    lesson = vivace.json("explain", "-", "--json", input="x = 3, y = 1\n3o!")
    assert (lesson["x"], lesson["y"]) == (-1, -1)
    assert lesson["two_bit"] == [[0, 0, 2, 0, 0], [0, 1, 3, 1, 0], [0, 0, 2, 0, 0]]


def test_one_cell_of_a_board_too_large_to_read(vivace):
    assert "--cell" in vivace.error("explain", json.dumps(random_matrix(60, 60)))
    far = ["explain", "glider", "-n", 4 * 10**30, "--cell", f"{10**30},{10**30 + 1}"]
    assert "is dead with 3 live neighbours, so it is born" in " ".join(vivace(*far).stdout.split())
    assert vivace.json("explain", EXAMPLE, "--cell", "2,1", "--json")["fates"] == [["survives"]]
    assert "not within" in vivace.error("explain", EXAMPLE, "--cell", "3,0")
    assert "X,Y" in vivace.error("explain", EXAMPLE, "--cell", "3", status=2)
    assert "Generations" in vivace.error("explain", "glider", "--rule", "345/2/4")


@only_on_posix
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_it_is_in_colour_on_a_terminal(vivace, no_colour):
    screen, terminal = pty.openpty()
    setting = os.environ | {"TERM": "xterm", "NO_COLOR": no_colour}
    vivace("explain", EXAMPLE, stdout=terminal, env=setting)
    assert ("\x1b[" in read_until(screen, "next board")) == (not no_colour)
    os.close(screen)
    os.close(terminal)
